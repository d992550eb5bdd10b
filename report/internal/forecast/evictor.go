package forecast

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// An Evictor works out which families a data set's servers evict, from a sample of their keys.
// It serves one goroutine at a time.
type Evictor struct {
	limit    Limit
	settings report.Settings
	sample   *keySample               // of every dump so far; nil before the first
	saved    map[report.Pattern]*loss // of saved reports, by pattern
	missing  report.Missing
}

// A loss is what may be evicted of some keys, and what is.
type loss struct {
	evictable tally
	// On a server over its limit, and on one that only makes room. The first matters more.
	forced, early tally
}

func (l *loss) add(times float64, other *loss) {
	l.evictable.add(times, other.evictable)
	l.forced.add(times, other.forced)
	l.early.add(times, other.early)
}

func (l *loss) evicted(isOver bool) *tally {
	if isOver {
		return &l.forced
	}
	return &l.early
}

// NewEvictor returns an Evictor for dumps that are scanned with these settings.
func NewEvictor(limit Limit, settings report.Settings) *Evictor {
	return &Evictor{limit: limit, settings: settings, saved: map[report.Pattern]*loss{}}
}

// BeginDump returns what makes the workers for one dump, which is nothing unless it may have keys to evict.
// Call end with the dump's sums once they have run.
func (e *Evictor) BeginDump() (workers []scan.NewWorker, end func(report.Source)) {
	if e.limit.Bytes == 0 || e.limit.Policy == "" || e.limit.Policy == report.NoEviction || len(e.settings.Filters) > 0 {
		return nil, func(report.Source) {}
	}
	sample := newKeySample()
	return []scan.NewWorker{func(*scan.Lane) scan.Worker { return newSampler(sample, e.limit.Policy) }}, func(source report.Source) { e.endDump(sample, source) }
}

func (e *Evictor) endDump(sample *keySample, source report.Source) {
	r := &report.Report{Settings: e.settings, Sources: e.limit.Apply([]report.Source{source})}
	excess, isOver := excessBytes(r, &r.Sources[0])
	keys := sample.keys()
	share := float64(excess) / max(1, evictable(e.limit.Policy, &source.Stats).bytes)
	for i, chance := range chancesOfEviction(keys, e.limit.Policy, share) {
		k := keys[i].Value
		k.evicted(isOver).add(chance, k.evictable)
		if k.worth == unknownWorth && share < 1 {
			e.missing = e.limit.Policy.GoesBy()
		}
	}
	e.Merge(&Evictor{sample: sample})
}

// AddSaved adds the shards of a saved report.
func (e *Evictor) AddSaved(saved *report.Report) {
	r := *saved
	r.Sources = e.limit.Apply(r.Sources)
	eviction := EvictionOf(&r)
	if eviction == nil {
		return
	}
	e.missing = cmp.Or(e.missing, eviction.Missing)
	for i := range r.Families {
		e.savedLoss(r.Families[i].Pattern).evictable.add(1, evictable(eviction.Policy, &r.Families[i].Stats))
	}
	for _, f := range eviction.Families {
		e.savedLoss(f.Pattern).evicted(eviction.OverLimit).add(1, tally{float64(f.Keys), float64(f.MemoryBytes)})
	}
}

func (e *Evictor) savedLoss(pattern report.Pattern) *loss {
	if e.saved[pattern] == nil {
		e.saved[pattern] = new(loss)
	}
	return e.saved[pattern]
}

// Merge adds the shards of other, and uses it up.
func (e *Evictor) Merge(other *Evictor) {
	e.missing = cmp.Or(e.missing, other.missing)
	for pattern, l := range other.saved {
		e.savedLoss(pattern).add(1, l)
	}
	if e.sample == nil {
		e.sample = other.sample
	} else if other.sample != nil {
		e.sample.merge(other.sample)
	}
}

// Fill gives r, which sums all that has been added, its limits and its Eviction. rowOf finds the family of a key, or returns -1.
func (e *Evictor) Fill(r *report.Report, rowOf func(name []byte) int) {
	r.Sources = e.limit.Apply(r.Sources)
	if r.Eviction = evictionOf(r); r.Eviction == nil {
		return
	}
	losses := make([]loss, len(r.Families))
	rows := map[report.Pattern]int{}
	for i := range r.Families {
		rows[r.Families[i].Pattern] = i
	}
	for pattern, l := range e.saved { // whole numbers, so the order does not matter
		row, known := rows[pattern]
		if !known {
			row = rowOf(keyname.AsName(pattern))
		}
		if row >= 0 {
			losses[row].add(1, l)
		}
	}
	for _, k := range e.sample.keys() {
		if row := rowOf(k.Value.name); row >= 0 {
			losses[row].add(k.StandsFor, &k.Value.loss)
		}
	}
	// A family that the sample missed is small. Only if every other loses all its keys is its own fate known.
	isOver := r.Eviction.OverLimit
	allGo := !slices.ContainsFunc(losses, func(l loss) bool { return *l.evicted(isOver) != l.evictable })
	r.Eviction.Missing = e.missing
	r.Eviction.Families = evictedFamilies(r, r.Eviction.Policy, func(row int) tally {
		if allGo {
			return tally{1, 1}
		}
		evicted, all := losses[row].evicted(isOver), losses[row].evictable
		return tally{evicted.keys / max(1, all.keys), evicted.bytes / max(1, all.bytes)}
	})
}
