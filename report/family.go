package report

// A Family is the keys that one line of application code wrote.
type Family struct {
	Pattern Pattern `json:"pattern"`
	// Approximate says that some keys of this family may be counted in a broader row.
	Approximate bool `json:"approximate"`
	// Group says that the user named this family.
	Group bool `json:"group,omitempty"`
	// FoldedSegments numbers, from 0, the segments whose * took the place of many plain words.
	FoldedSegments []int `json:"folded_segments,omitempty"`
	// Library names the client library that chose these names, such as "bullmq", if it is a known one.
	Library string `json:"library,omitempty" redact:"safe"`
	// Types are sorted. All module types go by the name "module".
	Types           []string `json:"types" redact:"safe"`
	LargestKeyBytes int64    `json:"largest_key_bytes"` // the memory of the largest key
	// LiveSlackBytes is what the running server probably held for these keys, beyond a fresh load. MemoryBytes leaves it out.
	LiveSlackBytes int64 `json:"live_slack_bytes"`
	Stats
	// Values is nil unless the values were looked into, and some of this family's were sampled.
	Values *Values `json:"values,omitempty"`
	// Before is this family in the report's Baseline, with zeros if it was absent.
	Before *Stats `json:"before,omitempty"`
}

// A Prefix is a node in the tree of families. Its leaves are the families, and
// children add up to their parent exactly.
type Prefix struct {
	// Name is the text that this node adds to its parent's, such as "user:" or "*:cart". The root's is empty.
	Name string `json:"name"`
	// Pattern selects the node's keys: a family's own, or for a branch one that ends in **.
	Pattern     Pattern `json:"pattern"`
	Approximate bool    `json:"approximate"`
	Stats
	Children []Prefix `json:"children"` // most memory first
}

// A GoneFamily had keys in a report's Baseline, and has none now. Its Stats are the baseline's.
type GoneFamily struct {
	Pattern Pattern `json:"pattern"`
	// Approximate says that some of its keys may still be there, counted in a broader row.
	Approximate bool `json:"approximate"`
	Stats
}
