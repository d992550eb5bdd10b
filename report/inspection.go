package report

import (
	"encoding/json"
	"math"
	"strconv"
	"time"
)

// MaxExcerptBytes is where an Excerpt cuts its text.
const MaxExcerptBytes = 256

// A Lookup holds what was found under one name.
type Lookup struct {
	SchemaVersion int `json:"schema_version"`
	// Keys has one for each database and dump that holds the name, in input order.
	Keys []Inspection `json:"keys"`
	Big  BigLimits    `json:"big_limits"`
}

// An Inspection describes the inside of one key. Its row has the whole name.
type Inspection struct {
	Key
	SavedAt *time.Time `json:"saved_at"`
	Clock   time.Time  `json:"-"` // what TTLs are judged against

	// EncodingNote says which limit of packing the key is over, if that is why it is a table.
	EncodingNote string `json:"encoding_note,omitempty"`
	// UsageNote says what sets MemoryUsage apart from MemoryBytes, if they differ widely.
	UsageNote string `json:"memory_usage_note,omitempty"`
	// LiveSlackBytes is what the running server probably held beyond MemoryBytes.
	LiveSlackBytes int64 `json:"live_slack_bytes,omitempty"`
	// Rough marks a module's value that has no model, and counts as its length.
	Rough bool `json:"memory_rough,omitempty"`
	// Unmeasured marks one whose model follows the module's source, and was not checked against a server.
	Unmeasured bool `json:"memory_unmeasured,omitempty"`
	// Holds says what a module's type is, such as "Bloom filter".
	Holds string `json:"holds,omitempty"`
	// Paths are those of a JSON document that take the most memory.
	Paths []DocumentPath `json:"paths,omitempty"`
	// ModuleFacts are what a module's value says of itself, if it has a model.
	ModuleFacts []ModuleFact `json:"module_facts,omitempty"`

	Sizes   SizeSpread `json:"element_sizes"`
	Largest []Element  `json:"largest_elements"` // largest first, then in the dump's order
	First   []Element  `json:"first_elements"`   // in the dump's order

	Matches   *Matches       `json:"matches,omitempty"`    // with a search
	Scores    *ScoreRange    `json:"scores,omitempty"`     // of a sorted set
	FieldTTLs *FieldTTLs     `json:"field_ttls,omitempty"` // of a hash in which a field has one
	Stream    *StreamOutline `json:"stream,omitempty"`
	Split     *Split         `json:"split,omitempty"` // of a big key
}

// Matches are the elements of a value that hold any of the texts of a search.
type Matches struct {
	Elements int64     `json:"elements"`
	First    []Element `json:"first"` // in the dump's order
	// Unsearched says what in the value could not be looked into, if anything.
	Unsearched string `json:"unsearched,omitempty"`
}

// A ModuleFact is one property of a module's value, such as the dimension of a vector set.
type ModuleFact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A DocumentPath sums the values at one place in a JSON document. In it, * stands for every index, or for names that are IDs.
type DocumentPath struct {
	Path        string `json:"path"`
	Values      int64  `json:"values"`
	MemoryBytes int64  `json:"memory_bytes"` // with all that they contain
	Longest     int64  `json:"longest"`      // the elements of the largest array or object among them
}

// A SizeSpread sorts a value's elements by the value bytes that each adds.
type SizeSpread struct {
	MinBytes int64        `json:"min_bytes"`
	MaxBytes int64        `json:"max_bytes"`
	Buckets  []SizeBucket `json:"buckets"` // by powers of two, ascending; empty ones are left out
}

// A SizeBucket sums the elements whose sizes lie between two bounds, inclusive.
type SizeBucket struct {
	FromBytes  int64 `json:"from_bytes"`
	ToBytes    int64 `json:"to_bytes"`
	Elements   int64 `json:"elements"`
	ValueBytes int64 `json:"value_bytes"`
}

// An Element is a string, item, member, field or stream entry. What does not apply to its type is absent.
type Element struct {
	Bytes       int64    `json:"bytes"`           // what it adds to the key's ValueBytes
	Index       *uint64  `json:"index,omitempty"` // in a list or array
	ID          string   `json:"id,omitempty"`    // in a stream
	Field       *Excerpt `json:"field,omitempty"`
	Member      *Excerpt `json:"member,omitempty"`
	Value       *Excerpt `json:"value,omitempty"`
	Score       *Score   `json:"score,omitempty"`
	ExpiresAtMs int64    `json:"expires_at_ms,omitempty"`
	// Fields are the first few of a stream entry's FieldCount.
	Fields     []EntryField `json:"fields,omitempty"`
	FieldCount int64        `json:"field_count,omitempty"`
	// Match is the text around the first match of a search, uncompressed and printable.
	Match string `json:"match,omitempty"`
}

// An EntryField is one field of a stream entry.
type EntryField struct {
	Field Excerpt `json:"field"`
	Value Excerpt `json:"value"`
}

// An Excerpt is the start of a text of any length, spelled as a Key spells its name.
type Excerpt struct {
	Text      string `json:"text"`
	Base64    []byte `json:"base64,omitempty"`
	Length    int64  `json:"length"` // of the whole text
	Truncated bool   `json:"truncated,omitempty"`
	// Format is left out for plain text and integers.
	Format ValueFormat `json:"format,omitempty"`
	// Uncompressed is the start of what a compressed text holds, if that is UTF-8.
	Uncompressed          string `json:"uncompressed,omitempty"`
	UncompressedTruncated bool   `json:"uncompressed_truncated,omitempty"`
}

// Bytes returns as much of the text as the excerpt holds.
func (e *Excerpt) Bytes() []byte {
	if e.Base64 != nil {
		return e.Base64
	}
	return []byte(e.Text)
}

// A Score is that of a sorted set's member. In JSON it is a number, or one of the strings "inf", "-inf" and "nan".
type Score float64

// String spells the score so that ZADD reads the same number back.
func (s Score) String() string {
	switch f := float64(s); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f != 0 && (math.Abs(f) < 1e-6 || math.Abs(f) >= 1e21):
		return strconv.FormatFloat(f, 'g', -1, 64)
	default:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
}

// MarshalJSON implements [json.Marshaler].
func (s Score) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(s)) || math.IsInf(float64(s), 0) {
		return json.Marshal(s.String())
	}
	return []byte(s.String()), nil
}

// A ScoreRange holds the ends of a sorted set.
type ScoreRange struct {
	Min Score `json:"min"`
	Max Score `json:"max"`
}

// FieldTTLs describe the fields of a hash that expire.
type FieldTTLs struct {
	Fields        int64     `json:"fields"`
	ExpiredFields int64     `json:"expired_fields"` // by the time of the save
	EarliestMs    int64     `json:"earliest_ms"`
	LatestMs      int64     `json:"latest_ms"`
	Soonest       []Element `json:"soonest"`
}

// A StreamOutline describes a stream's ends and its readers.
type StreamOutline struct {
	FirstID    string        `json:"first_id,omitempty"` // of a live entry
	LastID     string        `json:"last_id,omitempty"`
	GroupCount int64         `json:"group_count"`
	Pending    int64         `json:"pending"` // in all groups
	Groups     []StreamGroup `json:"groups"`  // those with the most pending entries, most first, and then by lag
}

// A StreamGroup is a consumer group.
type StreamGroup struct {
	Name            Excerpt          `json:"name"`
	LastDeliveredID string           `json:"last_delivered_id"`
	OldestPendingID string           `json:"oldest_pending_id,omitempty"`
	Consumers       []StreamConsumer `json:"consumers"` // those with the most pending entries, most first
	Backlog
}

// A StreamConsumer is a member of a StreamGroup.
type StreamConsumer struct {
	Name     Excerpt `json:"name"`
	Pending  int64   `json:"pending"`
	SeenAtMs int64   `json:"seen_at_ms"`
}
