package forecast

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// A Limit is a server's maxmemory, and what it does once it is reached. Either may be unknown, and then is zero.
type Limit struct {
	Bytes  int64
	Policy report.EvictionPolicy
}

// Apply returns copies of sources that have as much of the limit as is known.
func (l Limit) Apply(sources []report.Source) []report.Source {
	sources = slices.Clone(sources)
	for i := range sources {
		s := &sources[i]
		s.MaxMemoryBytes, s.MaxMemoryPolicy = cmp.Or(l.Bytes, s.MaxMemoryBytes), cmp.Or(l.Policy, s.MaxMemoryPolicy)
	}
	return sources
}

// EvictionOf returns what the servers of r evict under their limits, or nil if that cannot be told. It keeps the
// families of r's own Eviction if that is for the same limit. Otherwise each family loses the same share of its keys.
func EvictionOf(r *report.Report) *report.Eviction {
	e := evictionOf(r)
	if e == nil {
		return nil
	}
	if known := r.Eviction; known != nil && known.Policy == e.Policy && known.MaxMemoryBytes == e.MaxMemoryBytes {
		e.Families, e.Missing = known.Families, known.Missing
		return e
	}
	var lost, all float64
	for i := range r.Sources {
		s := &r.Sources[i]
		bytes := evictable(e.Policy, &s.Stats).bytes
		if excess, isOver := excessBytes(r, s); isOver == e.OverLimit {
			lost += min(float64(excess), bytes)
		}
		all += bytes
	}
	e.Families = evictedFamilies(r, e.Policy, func(int) tally { return tally{lost / max(1, all), lost / max(1, all)} })
	if lost < all && !e.Policy.IsRandom() {
		e.Missing = report.MissingKeys
	}
	return e
}

// evictedFamilies takes, for each family of r, the shares that go of its evictable keys and of their memory.
func evictedFamilies(r *report.Report, policy report.EvictionPolicy, shares func(row int) tally) []report.EvictedFamily {
	rows := []report.EvictedFamily{}
	for i := range r.Families {
		all, share := evictable(policy, &r.Families[i].Stats), shares(i)
		// A huge key that is only likely to go still deserves its row.
		keys, bytes := all.keys*share.keys, all.bytes*share.bytes
		if keys >= 0.5 || bytes > float64(r.Totals.MemoryBytes)/100 {
			rows = append(rows, report.EvictedFamily{Pattern: r.Families[i].Pattern, Keys: max(1, round(keys)), MemoryBytes: round(bytes)})
		}
	}
	slices.SortFunc(rows, report.CompareEvicted)
	return rows
}

// evictable returns those of some keys that a policy may evict.
func evictable(policy report.EvictionPolicy, s *report.Stats) tally {
	switch {
	case policy == report.NoEviction:
		return tally{}
	case policy.IsVolatile():
		return tally{float64(s.Keys - s.NoTTLKeys), float64(s.MemoryBytes - s.NoTTLMemoryBytes)}
	}
	return tally{float64(s.Keys), float64(s.MemoryBytes)}
}

// A tally sums keys, or estimates of them.
type tally struct{ keys, bytes float64 }

func (t *tally) add(times float64, other tally) {
	t.keys += times * other.keys
	t.bytes += times * other.bytes
}

// evictableBytes returns what a server frees if it evicts all that it may.
// The table of TTLs then goes too, but that of all keys shrinks only once it is nearly empty.
func evictableBytes(policy report.EvictionPolicy, s *report.Source) int64 {
	gone := evictable(policy, &s.Stats)
	tables := 1.0
	if gone.keys < float64(s.Keys) {
		tables = gone.keys / (gone.keys + float64(s.Keys))
	}
	return round(gone.bytes + tables*float64(s.KeyspaceTableBytes))
}

// unevictableBytes returns what a server still uses then.
func unevictableBytes(r *report.Report, s *report.Source) int64 {
	return insight.Capacity(r, s).UsedBytes - evictableBytes(s.MaxMemoryPolicy, s)
}

// excessBytes returns what a server must free to get under its limit. If it is under it, that is a tenth of the limit.
func excessBytes(r *report.Report, s *report.Source) (bytes int64, isOver bool) {
	if c := insight.Capacity(r, s); c.UsedBytes > c.MaxMemoryBytes {
		return c.UsedBytes - c.MaxMemoryBytes, true
	}
	return s.MaxMemoryBytes / 10, false
}

// evictionOf returns what follows from the sums of a report's servers, which is all but the families.
// It returns nil unless all have a limit and the same policy, and the report counts all their keys.
func evictionOf(r *report.Report) *report.Eviction {
	if len(r.Sources) == 0 || len(r.Settings.Filters) > 0 {
		return nil
	}
	var worst *report.Eviction
	anyOver := false
	for i := range r.Sources {
		s := &r.Sources[i]
		if s.MaxMemoryBytes <= 0 || s.MaxMemoryPolicy == "" || s.MaxMemoryPolicy != r.Sources[0].MaxMemoryPolicy || s.Checksum == report.ChecksumUnverified {
			return nil
		}
		e := &report.Eviction{Policy: s.MaxMemoryPolicy, Source: s.Name, MaxMemoryBytes: s.MaxMemoryBytes, UnevictableBytes: unevictableBytes(r, s)}
		e.WritesFail = e.UnevictableBytes > e.MaxMemoryBytes
		if worst == nil || e.UnevictableShare() > worst.UnevictableShare() {
			worst = e
		}
		_, isOver := excessBytes(r, s)
		anyOver = anyOver || isOver
	}
	worst.OverLimit = anyOver
	return worst
}
