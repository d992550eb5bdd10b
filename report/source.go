package report

import "time"

// A Source is one dump. Its Stats cover the keys selected from it.
type Source struct {
	Name string `json:"name" redact:"safe"`
	// Input is what to name in a command to read this dump again, if that is not Name: its folder or archive, or - for a pipe.
	Input string `json:"input,omitempty" redact:"safe"`
	// Replay is nil unless the source is an append-only file. The other fields are then those of the dump that it comes to.
	Replay        *Replay    `json:"replay,omitempty"`
	Server        string     `json:"server" redact:"safe"`
	ServerVersion string     `json:"server_version" redact:"safe"` // empty before Redis 3.2
	RDBVersion    int        `json:"rdb_version"`
	SavedAt       *time.Time `json:"saved_at"`    // null before Redis 3.2
	UsedMemory    *int64     `json:"used_memory"` // of the whole server as it saved; null before Redis 3.2
	Checksum      Checksum   `json:"checksum"`
	Complete      bool       `json:"complete"`
	Cluster       bool       `json:"cluster"`
	ReplicationID string     `json:"replication_id,omitempty" redact:"safe"`
	// The server's limit and its policy are zero unless they were given. No dump holds them.
	MaxMemoryBytes  int64          `json:"maxmemory_bytes,omitempty"`
	MaxMemoryPolicy EvictionPolicy `json:"maxmemory_policy,omitempty"`
	// RDBBytes is the uncompressed length of the dump: its keys' DumpBytes, and the records about itself.
	RDBBytes int64 `json:"rdb_bytes"`
	// CommandBytes counts the append-only commands that follow the dump, and that the report leaves out. The program replays them instead.
	CommandBytes int64 `json:"command_bytes"`

	MemoryModel        string `json:"memory_model" redact:"safe"` // the server whose memory is modelled, such as "redis-7.2"
	MemoryModelChecked bool   `json:"memory_model_measured"`      // that model was measured against a real server
	KeyspaceTableBytes int64  `json:"keyspace_table_bytes"`
	Stats
	BeyondKeys
}

// A Replay says how much of an append-only file was read.
type Replay struct {
	Writes int64    `json:"writes"`                       // since its base
	Stop   []string `json:"stop,omitempty" redact:"safe"` // the flags that ended it early, such as --before-flush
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
	RoughModuleKeys     int64 `json:"rough_module_keys,omitempty"` // the others
	// UnmeasuredModules are those of their types whose model follows the module's source alone.
	UnmeasuredModules []string `json:"unmeasured_modules,omitempty" redact:"safe"`
	// Modules are the type names under which modules saved data that is in no key.
	Modules       []string      `json:"modules,omitempty" redact:"safe"`
	SearchIndexes []SearchIndex `json:"search_indexes,omitempty"`
	// FitsDebian says that the server used about as much beyond all this as Debian's allocator would add.
	FitsDebian bool `json:"fits_debian,omitempty"`
}

// A SearchIndex takes memory that no dump tells, since a server builds it from the keys as it loads them.
type SearchIndex struct {
	Name Part `json:"name"`
	// Prefixes are those of the keys that it covers. With none, it covers every key.
	Prefixes []Pattern `json:"prefixes"`
}

// A Checksum is the outcome of verifying a dump.
type Checksum string

// The outcomes.
const (
	ChecksumOK         Checksum = "ok"
	ChecksumAbsent     Checksum = "absent"     // the server wrote none
	ChecksumUnverified Checksum = "unverified" // a partial read did not confirm it
)
