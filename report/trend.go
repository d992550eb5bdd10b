package report

import (
	"slices"
	"time"
)

// A Trend is the history of a data set, and where it leads.
//
// Its data bytes are the memory of the keys together with the keyspace tables.
type Trend struct {
	SchemaVersion int     `json:"schema_version"`
	Outlook       Outlook `json:"outlook"`
	// BytesPerDay is the growth of the data bytes, without one-time jumps.
	BytesPerDay int64 `json:"bytes_per_day"`
	// BytesPerDayRange is where the true growth probably lies. It is null if there are too few points to tell.
	BytesPerDayRange *Range `json:"bytes_per_day_range"`
	// Explanations has the one that fits the points best, and then any that fits nearly as well but leads elsewhere.
	// It is empty if there is no BytesPerDayRange.
	Explanations []Explanation `json:"explanations"`
	// The growth was measured on the points between these two.
	MeasuredFrom time.Time `json:"measured_from"`
	MeasuredTo   time.Time `json:"measured_to"`

	// DataBytes are those at MeasuredTo, with the noise of that one point smoothed away.
	DataBytes int64 `json:"data_bytes"`
	// FixedBytes is what the servers then used beyond the data bytes. It is taken not to grow.
	FixedBytes int64 `json:"fixed_bytes"`
	// Capacity is that of the fullest server at MeasuredTo, or null if no limit is known.
	Capacity *Capacity `json:"capacity"`
	// FullDataBytes are the data bytes at which a server reaches its limit, if there is a Capacity.
	FullDataBytes int64 `json:"full_data_bytes"`
	// FullAt is null without a limit, unless the Outlook is growing, or if it is over a century away.
	FullAt *time.Time `json:"full_at"`
	// FullEarliest and FullLatest are the worst and the best case. Null means never, or unknown.
	FullEarliest *time.Time `json:"full_earliest"`
	FullLatest   *time.Time `json:"full_latest"`
	// Eviction is nil unless the limit and the policy are known.
	Eviction *TrendEviction `json:"eviction,omitempty"`

	Points   []TrendPoint  `json:"points"`   // oldest first
	Families []TrendFamily `json:"families"` // fastest change first; at each point they add up to its totals
	Events   []TrendEvent  `json:"events"`   // oldest first
	Warnings []Warning     `json:"warnings"`
	Settings Settings      `json:"settings"` // of the newest point
}

// DaysUntilFull counts whole days from MeasuredTo. It is 0 for a server that is
// at its limit already, growing or not, and ok is false if none is going to be.
func (t *Trend) DaysUntilFull() (days int64, ok bool) {
	return t.daysUntil(t.FullAt, t.IsFull())
}

// DaysUntilWritesFail counts likewise, until a server can no longer evict enough.
func (t *Trend) DaysUntilWritesFail() (days int64, ok bool) {
	if t.Eviction == nil {
		return 0, false
	}
	return t.daysUntil(t.Eviction.WritesFailAt, t.Eviction.WritesFail)
}

func (t *Trend) daysUntil(at *time.Time, already bool) (days int64, ok bool) {
	if already || at == nil {
		return 0, already
	}
	return int64(at.Sub(t.MeasuredTo) / (24 * time.Hour)), true
}

// IsAtLimit reports whether a server is full or within 3% of it, which is where one that evicts keys stays.
func (t *Trend) IsAtLimit() bool {
	return t.Capacity != nil && float64(t.Capacity.UsedBytes) >= 0.97*float64(t.Capacity.MaxMemoryBytes)
}

// IsFull reports whether a server had reached its limit at MeasuredTo.
func (t *Trend) IsFull() bool {
	return t.Capacity != nil && t.Capacity.UsedBytes >= t.Capacity.MaxMemoryBytes
}

// An Outlook says which way a data set is going.
type Outlook string

// The outlooks.
const (
	OutlookGrowing   Outlook = "growing"
	OutlookFlat      Outlook = "flat"
	OutlookShrinking Outlook = "shrinking"
	OutlookUnknown   Outlook = "unknown" // the points are too few, too close together or too noisy
)

// An Explanation is one reading of a history, told by its chief change.
type Explanation struct {
	Shape Shape `json:"shape"`
	// The change added Bytes between From and To, beyond any steady growth.
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Bytes int64     `json:"bytes"`
	// BytesPerDay is the growth from now on, and FullAt what follows from it.
	BytesPerDay int64      `json:"bytes_per_day"`
	FullAt      *time.Time `json:"full_at"`
}

// A Shape is the kind of a change.
type Shape string

// The shapes.
const (
	ShapeSteady    Shape = "steady"    // there is none: the data stays level, or keeps its rate
	ShapeStep      Shape = "step"      // one jump or drop
	ShapeBend      Shape = "bend"      // a new rate, which goes on
	ShapeEnded     Shape = "ended"     // a rise or fall over several points, which is over
	ShapeRecurring Shape = "recurring" // a step that comes again and again
)

// A TrendEviction says when a server can no longer evict enough, and refuses writes. Its fields are as an Eviction's.
type TrendEviction struct {
	Policy           EvictionPolicy `json:"policy"`
	UnevictableBytes int64          `json:"unevictable_bytes"`
	WritesFail       bool           `json:"writes_fail"`
	// BytesPerDay is the growth of what cannot be evicted, on all servers.
	BytesPerDay        int64      `json:"bytes_per_day"`
	WritesFailAt       *time.Time `json:"writes_fail_at"`
	WritesFailEarliest *time.Time `json:"writes_fail_earliest"`
}

// The codes of the warnings that put a whole trend in doubt.
const (
	WarningStale        = "trend-stale"
	WarningFuture       = "trend-future"
	WarningMixedServers = "trend-mixed-servers"
)

// The codes of the warnings about one point of a trend, which is their Source.
const (
	WarningRepeated = "trend-repeated"
	WarningShards   = "trend-shards"
	WarningLeftOut  = "trend-left-out"
)

// A Range has both of its ends in it.
type Range struct {
	Low  int64 `json:"low"`
	High int64 `json:"high"`
}

// A TrendPoint is the data set at one time.
type TrendPoint struct {
	SavedAt            time.Time `json:"saved_at"`
	Name               string    `json:"name" redact:"safe"`
	Totals             Stats     `json:"totals"`
	KeyspaceTableBytes int64     `json:"keyspace_table_bytes"`
	// LeftOut says why the point counts in no estimate, if it does not.
	LeftOut LeftOut `json:"left_out,omitempty"`
}

// DataBytes returns the memory of the keys and their tables.
func (p *TrendPoint) DataBytes() int64 {
	return p.Totals.MemoryBytes + p.KeyspaceTableBytes
}

// A LeftOut is a sign that a point shows a failed backup, and not the data.
type LeftOut string

// The signs.
const (
	LeftOutEmpty        LeftOut = "empty"
	LeftOutPartial      LeftOut = "partial"
	LeftOutMissingShard LeftOut = "missing-shard"
	LeftOutFuture       LeftOut = "future" // its server's clock was wrong
)

// A TrendFamily is one family over time.
type TrendFamily struct {
	Pattern     Pattern `json:"pattern"`
	MemoryBytes []int64 `json:"memory_bytes"` // one for each point
	// BytesPerDay is the family's part of the Trend's, of which the rest is that of the tables. It is 0 for one that is gone, or Approximate.
	BytesPerDay int64 `json:"bytes_per_day"`
	// Approximate says that on some night, some of its keys may have counted in a broader row. It then has no events.
	Approximate bool `json:"approximate,omitempty"`
}

// Add sums another family into f, and leaves the series that f had as it was.
func (f *TrendFamily) Add(other *TrendFamily) {
	f.BytesPerDay, f.MemoryBytes = f.BytesPerDay+other.BytesPerDay, slices.Clone(f.MemoryBytes)
	f.Approximate = f.Approximate || other.Approximate
	for i, bytes := range other.MemoryBytes {
		f.MemoryBytes[i] += bytes
	}
}

// A TrendEvent is a change that the usual growth does not explain.
type TrendEvent struct {
	SavedAt time.Time `json:"saved_at"` // of the first point that shows it
	Kind    EventKind `json:"kind"`
	Pattern *Pattern  `json:"pattern,omitempty"` // absent for the whole data set
	// The memory of the keys, at the point before and at this one.
	BeforeBytes int64 `json:"before_bytes"`
	AfterBytes  int64 `json:"after_bytes"`
}

// An EventKind says what happened.
type EventKind string

// The kinds. The whole data set only jumps and drops.
const (
	EventNew  EventKind = "new"
	EventGone EventKind = "gone"
	EventJump EventKind = "jump"
	EventDrop EventKind = "drop"
)
