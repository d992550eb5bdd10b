package parser

import "time"

// An Entry describes one key and the size of its value.
//
// It is borrowed: the Entry and its Key are overwritten by the next call to Next.
type Entry struct {
	DB     int
	Key    []byte
	Type   Type
	Layout Layout

	ModuleVersion uint16 // of the encoding of a module value, as the module numbers it
	Module        string // the nine-character type name of a module value, or [PathHashName]

	Expires   bool
	ExpiresAt int64 // Unix milliseconds, if Expires
	Idle      int64 // seconds since last use, or -1; saved only under an LRU policy
	Frequency int   // the logarithmic LFU counter, or -1; saved only under an LFU policy

	// FieldTTLs marks a hash stored in a form that has room for an expiry per field.
	FieldTTLs bool
	// Templated marks a hash that shares the names of its fields with others, as from Redis 8.10.
	Templated bool
	// NoEvict marks a key that BLESS has exempted from eviction, as after Redis 8.10.
	NoEvict bool
	// Idempotent marks a stream that remembers IDs of producers, with which XADD IDMP refuses repeats.
	Idempotent bool

	// Elements is 1 for a string or module value; otherwise it counts items,
	// members, fields or live stream entries.
	Elements int64
	// ValueBytes is what a client would read. An integer counts as its decimal
	// text, a score as 8 bytes, and a module value as its length in the dump, had nothing been compressed.
	ValueBytes int64
	// LargestElement is the most that one element adds to ValueBytes.
	LargestElement int64
	// PackedBytes is the expanded size of the value's ziplists, listpacks, intset or zipmap.
	PackedBytes int64

	// IsInt marks a string that is the canonical decimal form of Int.
	IsInt bool
	Int   int64

	// NextIndex is where ARINSERT would add to an array.
	NextIndex uint64

	Offset    int64 // where the key's record starts in the uncompressed dump
	DumpBytes int64 // the length of that record, with its expiry, idle time and metadata
}

// TypeName returns what the TYPE command replies for the key.
func (e *Entry) TypeName() string {
	if e.Type == Module {
		return e.Module
	}
	return e.Type.String()
}

// A Type is the logical type of a value.
type Type uint8

// The types of value. Their numbers never change, so a new type goes last.
const (
	String Type = iota
	List
	Set
	ZSet
	Hash
	Stream
	Array
	Module

	// TypeCount is the number of types. It grows when one is added.
	TypeCount = iota
)

func (t Type) String() string {
	return [TypeCount]string{"string", "list", "set", "zset", "hash", "stream", "array", "module"}[t]
}

// A Layout is how the dump stores a value, or one node of it. A server may
// choose another encoding as it loads the value.
type Layout uint8

// The layouts. A list stored as a Quicklist and a stream stored as Nodes are sequences of packed nodes.
const (
	Plain Layout = iota // element by element
	Zipmap
	Ziplist
	Listpack
	Intset
	Quicklist
	Nodes
)

func (l Layout) String() string {
	return [...]string{"plain", "zipmap", "ziplist", "listpack", "intset", "quicklist", "nodes"}[l]
}

// Info is what a dump says of itself. Fields that it does not state are zero.
type Info struct {
	Version int  // the RDB version in the header
	Valkey  bool // the header says VALKEY, which gives some bytes other meanings

	Server        string // "redis", "valkey", "keydb" or "dragonfly"
	ServerVersion string
	Bits          int       // 32 or 64
	SavedAt       time.Time // the start of the save, in UTC
	UsedMemory    int64     // bytes that the whole server had allocated
	ReplicationID string    // the same for a primary and its replicas
	AOFBase       bool      // written as the start of an append-only file
	Cluster       bool      // has per-slot records; cluster dumps before Redis 7.4 and Valkey 8 have none
	Importing     bool      // a Valkey slot import was under way, so another node also holds some keys

	// The rest is final only once Next has returned io.EOF.

	Scripts      int64 // cached Lua scripts, which only servers before Redis 7.0 save
	ScriptBytes  int64 // the length of their source
	Libraries    int64 // of functions
	LibraryBytes int64 // the length of their source

	Templates      int64 // of hashes
	TemplateFields int64
	TemplateBytes  int64 // the length of those fields' names

	Modules []string // the type names under which modules saved data of their own, outside any key
	Indexes []Index  // the first thousand

	Verified bool  // a checksum was present, and matched
	Bytes    int64 // the dump's length, from its header to its checksum
	// CommandBytes counts the append-only commands that follow the dump. They are not replayed.
	CommandBytes int64
	// Warnings are oddities that did not stop the read, as sentences without key names.
	Warnings []string
}
