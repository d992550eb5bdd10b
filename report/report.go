// Package report defines the results of an analysis as plain data, and their JSON form.
//
// Every output format is drawn from these values, so the formats cannot
// disagree. Sizes are in bytes. Lists are in a total order, and never null.
package report

import "time"

// SchemaVersion is the version of the JSON form that this release writes.
const SchemaVersion = 1

// A Report describes one data set: a dump, or the dumps of its shards.
type Report struct {
	SchemaVersion int `json:"schema_version"`
	// Complete is false after a partial read, or if commands in an append-only file were left out.
	Complete bool     `json:"complete"`
	Sources  []Source `json:"sources"`
	Totals   Stats    `json:"totals"`
	// KeyspaceTableBytes is the memory of the tables that index the keys. No key's figures include it.
	KeyspaceTableBytes int64 `json:"keyspace_table_bytes"`

	Types     []TypeStats     `json:"types"`     // most memory first
	Encodings []EncodingStats `json:"encodings"` // most memory first
	Databases []DatabaseStats `json:"databases"` // by number
	Families  []Family        `json:"families"`  // most memory first; every key is in exactly one
	Prefixes  Prefix          `json:"prefixes"`
	Top       Top             `json:"top"`

	// Owners add up to the totals, most memory first. Only a report made with a policy has them.
	Owners []OwnerStats `json:"owners,omitempty"`

	Histograms Histograms `json:"histograms"`
	// Expiry is nil in a report that was saved without it.
	Expiry *Expiry `json:"expiry,omitempty"`
	// StreamGroups are the consumer groups that are furthest behind, the worst first.
	StreamGroups []GroupBacklog `json:"stream_groups"`
	// Slots and HashTags hold the heaviest few. They are empty unless the data set is known to be sharded.
	Slots    []SlotStats    `json:"slots"`
	HashTags []HashTagStats `json:"hash_tags"`

	// Advice is nil unless the values were looked into, as by rdblens advise. The savings come first, and then the questions.
	Advice []Advice `json:"advice,omitzero"`
	// Queues come with Advice, the longest first.
	Queues []Queue `json:"queues,omitzero"`
	// Relief is nil unless there is Advice on all keys, and the Capacity is more than 70% used.
	Relief *Relief `json:"relief,omitempty"`

	// ProjectedShards is how the keys would fall on a cluster of a size that was asked for.
	ProjectedShards []ProjectedShard `json:"projected_shards,omitempty"`

	// Eviction is nil unless the sources have a limit and a policy, and every key is counted.
	Eviction *Eviction `json:"eviction,omitempty"`

	// Capacity, Insights and Splits follow from the other fields. Capacity is nil unless a source has a limit.
	Capacity *Capacity  `json:"capacity,omitempty"`
	Insights []Insight  `json:"insights,omitempty"` // the most pressing first
	Splits   []KeySplit `json:"splits,omitempty"`

	Baseline     *Baseline    `json:"baseline,omitempty"`
	GoneFamilies []GoneFamily `json:"gone_families,omitempty"` // since the Baseline, most memory first

	// AsBundled is the same report under the bundled allocator, if Debian's was inferred from this dump.
	// It is what gets compared with reports that were not made so.
	AsBundled *Report `json:"as_bundled,omitempty"`

	Warnings []Warning `json:"warnings"`
	Settings Settings  `json:"settings"`
}

// A Source is one dump. Its Stats cover the keys selected from it.
type Source struct {
	Name string `json:"name"`
	// Input is what to name in a command to read this dump again, if that is not Name: its folder or archive, or - for a pipe.
	Input string `json:"input,omitempty"`
	// Replay is nil unless the source is an append-only file. The other fields are then those of the dump that it comes to.
	Replay        *Replay    `json:"replay,omitempty"`
	Server        string     `json:"server"`
	ServerVersion string     `json:"server_version"` // empty before Redis 3.2
	RDBVersion    int        `json:"rdb_version"`
	SavedAt       *time.Time `json:"saved_at"`    // null before Redis 3.2
	UsedMemory    *int64     `json:"used_memory"` // of the whole server as it saved; null before Redis 3.2
	Checksum      Checksum   `json:"checksum"`
	Complete      bool       `json:"complete"`
	Cluster       bool       `json:"cluster"`
	ReplicationID string     `json:"replication_id,omitempty"`
	// The server's limit and its policy are zero unless they were given. No dump holds them.
	MaxMemoryBytes  int64          `json:"maxmemory_bytes,omitempty"`
	MaxMemoryPolicy EvictionPolicy `json:"maxmemory_policy,omitempty"`
	// RDBBytes is the uncompressed length of the dump: its keys' DumpBytes, and the records about itself.
	RDBBytes int64 `json:"rdb_bytes"`
	// CommandBytes counts the append-only commands that follow the dump, and that the report leaves out. The program replays them instead.
	CommandBytes int64 `json:"command_bytes"`

	MemoryModel        string `json:"memory_model"`          // the server whose memory is modelled, such as "redis-7.2"
	MemoryModelChecked bool   `json:"memory_model_measured"` // that model was measured against a real server
	KeyspaceTableBytes int64  `json:"keyspace_table_bytes"`
	Stats
	BeyondKeys
}

// A Replay says how much of an append-only file was read.
type Replay struct {
	Writes int64    `json:"writes"`         // since its base
	Stop   []string `json:"stop,omitempty"` // the flags that ended it early, such as --before-flush
}

// BeyondKeys is what a dump tells of the memory that its server used beyond the keys of a fresh load.
type BeyondKeys struct {
	Scripts           int64 `json:"scripts"` // cached Lua scripts, which only servers before Redis 7.0 save
	FunctionLibraries int64 `json:"function_libraries"`
	ScriptMemoryBytes int64 `json:"script_memory_bytes"` // of both, estimated
	// StreamSlackBytes and TableSlackBytes add up to the LiveSlackBytes of the families.
	StreamSlackBytes int64 `json:"stream_slack_bytes"` // reserved in the last nodes of streams
	TableSlackBytes  int64 `json:"table_slack_bytes"`  // of values that were tables, and load packed
	// The module values that have a model. The others count as their length, which is rough.
	ModelledModuleKeys  int64 `json:"modelled_module_keys,omitempty"`
	ModelledModuleBytes int64 `json:"modelled_module_bytes,omitempty"`
	// UnmeasuredModules are those of their types whose model follows the module's source alone.
	UnmeasuredModules []string `json:"unmeasured_modules,omitempty"`
	// Modules are the type names under which modules saved data that is in no key.
	Modules       []string      `json:"modules,omitempty"`
	SearchIndexes []SearchIndex `json:"search_indexes,omitempty"`
	// FitsDebian says that the server used about as much beyond all this as Debian's allocator would add.
	FitsDebian bool `json:"fits_debian,omitempty"`
}

// A SearchIndex takes memory that no dump tells, since a server builds it from the keys as it loads them.
type SearchIndex struct {
	Name string `json:"name"`
	// Prefixes are those of the keys that it covers, spelled as in a Pattern. With none, it covers every key.
	Prefixes []string `json:"prefixes"`
}

// A Checksum is the outcome of verifying a dump.
type Checksum string

// The outcomes.
const (
	ChecksumOK         Checksum = "ok"
	ChecksumAbsent     Checksum = "absent"     // the server wrote none
	ChecksumUnverified Checksum = "unverified" // a partial read did not confirm it
)

// A Baseline is an earlier state of the data set. Each Family's Before belongs to it.
type Baseline struct {
	Name    string     `json:"name"`
	SavedAt *time.Time `json:"saved_at"`
	Totals  Stats      `json:"totals"`
}

// A Warning is something to know before trusting the figures. It holds no key name.
type Warning struct {
	Code    string `json:"code"`
	Source  string `json:"source,omitempty"`
	Message string `json:"message"`
	// Command is a line to run, with which the Message ends.
	Command string `json:"command,omitempty"`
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
	Pattern string `json:"pattern"`
	Keys    int64  `json:"keys"`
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

// Settings are the choices that shaped a report. Reports merge only if these agree.
type Settings struct {
	Top       int      `json:"top"`
	Separator string   `json:"separator"`
	Depth     int      `json:"depth"` // segments kept in a family's pattern; 0 for all
	Groups    []string `json:"groups"`
	// PolicyFile is where the Groups were read from, if all were.
	PolicyFile string    `json:"policy_file,omitempty"`
	Big        BigLimits `json:"big"`
	// Server is the server that was asked for in place of each dump's own.
	Server string `json:"server"`
	// ServerConfig lists the settings taken from a server's configuration, as "name value".
	ServerConfig []string `json:"server_config"`
	// ServerConfigFile is where they were read from.
	ServerConfigFile string `json:"server_config_file,omitempty"`
	// ServerConfigChanges are those of them that make keys cost other than by default.
	ServerConfigChanges []string `json:"server_config_changes,omitempty"`
	// Allocator is "debian", or empty for the one that servers bundle.
	Allocator string `json:"allocator,omitempty"`
	// AllocatorInferred says that no flag chose it, but the memory that the server used.
	AllocatorInferred bool `json:"allocator_inferred,omitempty"`
	// Filters lists the selection as command-line flags, quoted for a shell. If it is empty, every key counts.
	Filters  []string `json:"filters"`
	Redacted bool     `json:"redacted"`
	// Masked says that tokens and addresses in names are hidden. Redacted hides those and more.
	Masked bool `json:"masked,omitempty"`
}

// BigLimits are the sizes above which a key is big. Bytes are value bytes.
type BigLimits struct {
	StringBytes     int64 `json:"string_bytes"`
	Elements        int64 `json:"elements"`
	CollectionBytes int64 `json:"collection_bytes"`
}

// DefaultBigLimits returns 10 KiB for a string, and 5,000 elements or 1 MiB for a collection.
func DefaultBigLimits() BigLimits {
	return BigLimits{StringBytes: 10 << 10, Elements: 5000, CollectionBytes: 1 << 20}
}
