package report

// A Split says how to bring a big key under the limits.
type Split struct {
	Method SplitMethod `json:"method"`
	// Parts counts the new keys. It is 1 if the key is small enough once its oversized elements are gone.
	Parts int64 `json:"parts"`
	// PerSlice is the length of a slice: bytes of a string, or elements of a collection.
	PerSlice int64 `json:"per_slice,omitempty"`
	// FirstName and LastName are those of the new keys, quoted as redis-cli reads them.
	FirstName string `json:"first_name,omitempty"`
	LastName  string `json:"last_name,omitempty"`
	// OversizedElements are each over the limit by themselves. They must move out, and Parts leaves them out.
	OversizedElements int64 `json:"oversized_elements"`
}

// A SplitMethod is a rule that assigns elements to new keys.
type SplitMethod string

// The methods.
const (
	SplitBuckets SplitMethod = "buckets" // by the CRC-32 of a field or member, modulo Parts
	SplitSlices  SplitMethod = "slices"  // in order, PerSlice at a time
	SplitNone    SplitMethod = "none"    // only its module knows what the value holds, or a library finds it by name
)

// A KeySplit is the Split of a big key in a report's rankings, as far as its row tells.
type KeySplit struct {
	// DB, Key and Source are as in the key's row.
	DB     int    `json:"db"`
	Key    string `json:"key"`
	Source Shard  `json:"source"`
	Split
	Advice string `json:"advice"` // the same in words, or what suits the key better
}
