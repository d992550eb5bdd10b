package report

import "time"

// Findings are the outcome of holding a data set to a policy.
type Findings struct {
	SchemaVersion int `json:"schema_version"`
	// Passed says that no finding fails.
	Passed bool `json:"passed"`
	// Complete is always true, since a check that has not seen every key gives no verdict.
	Complete bool `json:"complete"`
	// Strict says that warnings fail too.
	Strict bool `json:"strict"`
	// Owner, if not empty, is the only owner whose findings are given.
	Owner string `json:"owner" redact:"safe"`
	// Findings are in this order: errors first, then by rule, then most keys first.
	Findings []Finding `json:"findings"`
	// Rules names the rules that were in force, broken or not.
	Rules []string `json:"rules" redact:"safe"`

	Sources     []CheckedSource `json:"sources"`
	Keys        int64           `json:"keys"`         // the keys that were checked
	MemoryBytes int64           `json:"memory_bytes"` // their memory
	Filters     Selection       `json:"filters"`
	// Masked and Redacted say how names are hidden, as in Settings.
	Masked   bool `json:"masked,omitempty"`
	Redacted bool `json:"redacted,omitempty"`
	// Warnings are about the check itself, and never fail it.
	Warnings []Warning `json:"warnings"`
}

// WarningNoKeys is the code of the first warning of a check that saw no key.
const WarningNoKeys = "check-no-keys"

// Fails reports whether a finding of this level fails the check.
func (f *Findings) Fails(level Level) bool {
	return level == LevelError || f.Strict
}

// A CheckedSource is one dump of a check.
type CheckedSource struct {
	Name    string     `json:"name" redact:"safe"`
	SavedAt *time.Time `json:"saved_at"` // null before Redis 3.2
}

// A Finding is one rule, broken by one family or by the data set as a whole.
type Finding struct {
	Rule  string `json:"rule" redact:"safe"`
	Level Level  `json:"level"`
	Owner string `json:"owner" redact:"safe"` // empty if the policy names none
	// Pattern is the policy's family, or else the one that a report would show.
	// It is empty if the finding is about the whole data set.
	Pattern  Pattern `json:"pattern"`
	Declared bool    `json:"-"` // the policy names the family
	// Library is as in a Family.
	Library string `json:"library,omitempty" redact:"safe"`
	// Approximate says that more keys of this family may be counted in a broader finding of the same rule.
	Approximate bool `json:"approximate"`
	// Keys counts the keys that break the rule, each in exactly one of the rule's
	// findings. For a budget, it counts the keys that the budget covers.
	Keys     int64 `json:"keys"`
	Examples []Key `json:"examples"` // a few; of big keys, the worst. Names are cut at 1 KiB.
	// StreamGroups are the consumer groups of the examples that break the rule stuck-group.
	StreamGroups []GroupBacklog `json:"stream_groups,omitempty"`
	// Families have the most keys of an expiry-storm.
	Families []FamilyShare `json:"families,omitempty"`

	// Message is Problem, Advice and Owner together. None of the three holds a key name.
	Message string `json:"message" redact:"safe"`
	Problem string `json:"problem" redact:"safe"`
	Advice  string `json:"advice" redact:"safe"`
}

// IsWhole reports whether the finding is about the whole data set.
func (f *Finding) IsWhole() bool {
	return f.Pattern == "" && len(f.Examples) == 0 // the empty name has the empty pattern
}

// A Level is how much a finding matters.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
)
