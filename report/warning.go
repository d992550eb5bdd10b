package report

// A Warning is something to know before trusting the figures. It holds no key name.
type Warning struct {
	Code    string `json:"code" redact:"safe"`
	Source  string `json:"source,omitempty" redact:"safe"`
	Message string `json:"message" redact:"safe"`
	// Command is a line to run, with which the Message ends.
	Command string `json:"command,omitempty" redact:"safe"`
	// Unsearched is set with the code [WarningUnsearched].
	Unsearched *Unsearched `json:"unsearched,omitempty"`
}

// Unsearched counts the keys whose values a search could not look into.
type Unsearched struct {
	Keys     int64         `json:"keys"`
	Families []FamilyCount `json:"families"` // those with the most, most first
}

// A FamilyCount is a number of keys in one family.
type FamilyCount struct {
	Pattern Pattern `json:"pattern"`
	Keys    int64   `json:"keys"`
}

// The codes of warnings. A later release may add more.
const (
	WarningPartial      = "partial"       // a read stopped at damage
	WarningAppendOnly   = "append-only"   // what the replay of a log assumed or dropped
	WarningFlushed      = "flushed"       // a log has a FLUSHALL or FLUSHDB
	WarningFormat       = "format"        // the dump is odd, or newer than rdblens
	WarningSlotImport   = "slot-import"   // another node also holds some keys
	WarningMemoryModel  = "memory-model"  // the memory figures are less sure than usual
	WarningReplica      = "replica"       // two sources hold the same keys
	WarningMissingShard = "missing-shard" // something in the folder is named like a shard, but is no dump
	WarningNoIdleTimes  = "no-idle-times" // keys were selected by idle time, and the dump has none
	WarningUnsearched   = "unsearched"    // a search could not look into some values
	WarningAbsurdTTL    = "absurd-ttl"
	WarningTopShortened = "top-shortened" // the rankings are shorter than was asked, since the names are long

	WarningClusterDatabases = "cluster-databases" // a projected cluster has no place for the keys outside database 0
)
