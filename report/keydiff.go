package report

// A KeyDiff compares what every key holds in two states of a data set.
type KeyDiff struct {
	SchemaVersion int         `json:"schema_version"`
	Sources       DiffSources `json:"sources"`
	Totals        Tally       `json:"totals"`
	// ExpiredKeys are not in Totals: they had expired by the later save, on each side that has them.
	ExpiredKeys int64           `json:"expired_keys"`
	Families    []FamilyTally   `json:"families"` // those with the most differences first
	Examples    []KeyDifference `json:"examples"` // the first few of each status, by database and name
	// Elements is set if one key was compared, and it is a collection or document that has changed.
	Elements *ElementDiff `json:"elements,omitempty"`

	TTLToleranceMs int64    `json:"ttl_tolerance_ms"`
	Settings       Settings `json:"settings"`
}

// A Tally counts keys, or the elements of one key, by what became of them.
type Tally struct {
	Same    int64 `json:"same"`
	Removed int64 `json:"removed"`
	Changed int64 `json:"changed"`
	Added   int64 `json:"added"`
}

// Differences returns how many are not the same.
func (t Tally) Differences() int64 { return t.Removed + t.Changed + t.Added }

// Add adds other to t.
func (t *Tally) Add(other *Tally) {
	t.Same, t.Removed, t.Changed, t.Added = t.Same+other.Same, t.Removed+other.Removed, t.Changed+other.Changed, t.Added+other.Added
}

// A FamilyTally counts the keys of one family, on either side.
type FamilyTally struct {
	Pattern Pattern `json:"pattern"`
	Tally
}

// A Difference says how a key or an element differs.
type Difference struct {
	Status  Status   `json:"status"`  // StatusAdded, StatusRemoved or StatusChanged
	Changes []Aspect `json:"changes"` // empty unless it has changed
}

// The statuses that only a Difference has.
const (
	StatusAdded   Status = "added"
	StatusRemoved Status = "removed"
)

// An Aspect is what can change in a key.
type Aspect string

// The aspects. Values of different types are not compared, and the TTLs of a hash's fields count as AspectTTL.
const (
	AspectType  Aspect = "type"
	AspectValue Aspect = "value"
	AspectTTL   Aspect = "ttl"
)

// A KeyDifference is one key that differs.
type KeyDifference struct {
	DB int `json:"db"`
	KeyName
	Difference
}

// An ElementDiff compares the elements of one key.
type ElementDiff struct {
	Tally
	Examples []ElementDifference `json:"examples"` // the first few of each status
}

// An ElementDifference is one part of a value that differs.
type ElementDifference struct {
	Kind ElementKind `json:"kind"`
	// Name is that of a field, member or group, or a JSON path. It is printable, and cut at MaxExcerptBytes.
	Name Part `json:"name,omitempty"`
	// Position is an index in a list or array, or an ID in a stream.
	Position string `json:"position,omitempty" redact:"safe"`
	Difference
}

// An ElementKind says what part of a value an ElementDifference is: "field", "member", "item",
// "entry", "path", "vector", "group", "pending", a stream's "last-id" or an array's "next-index".
type ElementKind string
