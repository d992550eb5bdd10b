package report

// An Advice is one way to free memory, with its price: a saving, which loses nothing, or a question for the data's owner.
type Advice struct {
	Kind AdviceKind `json:"kind"`
	// LosesData marks a question: carrying it out deletes something.
	LosesData bool `json:"loses_data"`
	// Pattern is the family or the key. Advice on the whole server names the family that gains most.
	Pattern Pattern `json:"pattern"`
	Keys    int64   `json:"keys"`
	// SavesBytes is the fall in a freshly loaded server's used_memory if this item alone is carried out.
	SavesBytes int64 `json:"saves_bytes"`
	// AddsBytes is what this item frees beyond those above it in its own list. These add up, and SavesBytes may not.
	AddsBytes int64  `json:"adds_bytes"`
	Estimated bool   `json:"estimated"` // the saving comes from a sample
	Effort    Effort `json:"effort"`

	Summary string `json:"summary" redact:"drop"`
	// Condition is what must be true before the item is carried out. Every question has one.
	Condition string `json:"only_if,omitempty" redact:"drop"`
	How       string `json:"how" redact:"drop"`  // the lines to paste, or the change to make; those of a question only look
	Cost      string `json:"cost" redact:"drop"` // what it gives up
	// Settings are the lines of a server's configuration that the saving assumes.
	Settings map[string]string `json:"settings" redact:"safe"`

	// Families says where the saving falls, largest first. The smallest may be left out.
	Families []FamilySaving `json:"families"`
	Facts    AdviceFacts    `json:"facts"`
}

// An AdviceKind is a remedy.
type AdviceKind string

// The remedies. A later release may add more.
const (
	AdviceEncodingLimits  AdviceKind = "encoding-limits"
	AdviceCompressValues  AdviceKind = "compress-values"
	AdviceDuplicateValues AdviceKind = "duplicate-values"
	AdviceBucketSmallKeys AdviceKind = "bucket-small-keys"
	AdviceBinaryValues    AdviceKind = "binary-values"
	AdviceChunkSize       AdviceKind = "chunk-size"
	AdviceUpgrade         AdviceKind = "upgrade"

	AdviceIdleKeys   AdviceKind = "idle-keys"
	AdviceShortenTTL AdviceKind = "shorten-ttl"
	AdviceStuckGroup AdviceKind = "stuck-group"
	AdviceTrim       AdviceKind = "trim"
)

// LosesData reports whether the remedy deletes anything.
func (k AdviceKind) LosesData() bool {
	return k == AdviceIdleKeys || k == AdviceShortenTTL || k == AdviceStuckGroup || k == AdviceTrim
}

// An Effort is what it takes to carry out an Advice.
type Effort string

// The efforts, least first.
const (
	EffortConfig  Effort = "config"  // a change to the server, or to a library's settings
	EffortCommand Effort = "command" // commands to run once
	EffortCode    Effort = "code"    // a change to the application
)

// A FamilySaving is one family's part of a saving.
type FamilySaving struct {
	Pattern    Pattern `json:"pattern"`
	SavesBytes int64   `json:"saves_bytes"`
}

// AdviceFacts are what an Advice's sentences are written from, so that they can be written
// again when shards are added up or names are hidden. What does not apply to its kind is absent.
type AdviceFacts struct {
	// Key is the one key concerned, as a word that redis-cli reads. DB is its database.
	Key string `json:"key,omitempty" redact:"drop"`
	// KeyHidden says that some of Key or Group is hidden, so that no command can name them.
	KeyHidden bool   `json:"key_hidden,omitempty"`
	DB        int    `json:"db,omitempty"`
	Type      string `json:"type,omitempty" redact:"safe"`
	Library   string `json:"library,omitempty" redact:"safe"`

	// Elements counts the entries, members or jobs that there are, and Keep those that a key keeps.
	Elements int64 `json:"elements,omitempty"`
	Keep     int64 `json:"keep,omitempty"`
	// JobState is the library's word for the jobs that a trim removes, such as "failed".
	JobState string `json:"job_state,omitempty" redact:"safe"`

	// Field is the hash field that is too long to pack, and ElementBytes the longest such element.
	Field        Part  `json:"field,omitempty"`
	ElementBytes int64 `json:"element_bytes,omitempty"`

	// Group is the consumer group to destroy, or the one that holds a trim back. It is spelled as Key is.
	Group   string `json:"group,omitempty" redact:"drop"`
	Pending int64  `json:"pending,omitempty"`
	// PendingSeconds is the time from the oldest delivery that is still pending to the save.
	PendingSeconds int64 `json:"pending_seconds,omitempty"`

	// Base64 says that values hold base64, and FloatBytes how wide the floats of their arrays must be: 4 or 8.
	Base64     bool  `json:"base64,omitempty"`
	FloatBytes int64 `json:"float_bytes,omitempty"`
	// TTLSeconds is the longest time that a key had left.
	TTLSeconds int64 `json:"ttl_seconds,omitempty"`

	Server string `json:"server,omitempty" redact:"safe"` // to upgrade to
}

// A Relief is the savings that take the least effort to bring a server under 70% of its limit.
// Of several shards, it is about the fullest, which is taken to gain in proportion to its data.
type Relief struct {
	// Items are places in the report's Advice, from 0. If even all the savings are not Enough, they are all of them.
	Items      []int `json:"items"`
	Enough     bool  `json:"enough"`
	FreesBytes int64 `json:"frees_bytes"` // on that server, with savings that overlap counted once
}
