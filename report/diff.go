package report

// A Diff compares two states of a data set.
type Diff struct {
	SchemaVersion int `json:"schema_version"`
	// Complete is false if the report on either side is incomplete.
	Complete bool        `json:"complete"`
	Sources  DiffSources `json:"sources"`
	Totals   Change      `json:"totals"`

	Types     []TypeChange     `json:"types"`     // largest change in memory first
	Databases []DatabaseChange `json:"databases"` // by number
	Families  []FamilyChange   `json:"families"`  // largest change in memory first; they add up to Totals
	// Keys are those on a top list of either side whose memory is certain to have changed, largest change first.
	Keys []KeyChange `json:"keys"`

	Warnings []Warning `json:"warnings"`
	Settings Settings  `json:"settings"` // of the later side
}

// DiffSources are the dumps on each side of a Diff.
type DiffSources struct {
	Before []Source `json:"before"`
	After  []Source `json:"after"`
}

// A Change holds the Stats of the same set of keys on both sides, with zeros where it is absent.
type Change struct {
	Before Stats `json:"before"`
	After  Stats `json:"after"`
}

// Growth returns the change in memory, which is negative for a fall.
func (c *Change) Growth() int64 {
	return c.After.MemoryBytes - c.Before.MemoryBytes
}

// A TypeChange is the Change in the keys of one type.
type TypeChange struct {
	Type string `json:"type" redact:"safe"`
	Change
}

// A DatabaseChange is the Change in the keys of one database.
type DatabaseChange struct {
	DB int `json:"db"`
	Change
}

// A FamilyChange is the Change in one family. Where the sides folded their
// keys differently, it covers all the rows that its pattern takes in.
type FamilyChange struct {
	Pattern Pattern `json:"pattern"`
	Status  Status  `json:"status"`
	// Approximate says that either side may count some of these keys in a broader row.
	Approximate bool `json:"approximate"`
	Change
}

// A KeyChange is the change in one key. A report lists only its top keys, so one side may be unknown.
type KeyChange struct {
	DB int `json:"db"`
	KeyName
	Status Status `json:"status"`
	// GrowthBytes is the change in memory. For StatusEntered and StatusLeft it is the least that the change can be.
	GrowthBytes int64 `json:"growth_bytes"`
	// Before and After are null on a side that does not list the key.
	Before *Key `json:"before"`
	After  *Key `json:"after"`
}

// A Status says what became of a family or a key.
type Status string

// The statuses. StatusNew and StatusGone are given only when they are certain.
const (
	StatusNew       Status = "new"
	StatusGone      Status = "gone"
	StatusGrew      Status = "grew"
	StatusShrank    Status = "shrank"
	StatusChanged   Status = "changed" // a family with other Stats, but the same memory or an approximate one
	StatusUnchanged Status = "unchanged"
	StatusEntered   Status = "entered" // a key that was absent, or too small for the top lists
	StatusLeft      Status = "left"    // a key that is now absent, or too small for them
)
