package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// Limits that keep a damaged dump from filling memory. A server has 16 databases by default, and a handful of module types.
const (
	maxDatabases = 1 << 16
	maxTypes     = 256
)

// encodingCount bounds the memory.Encoding values.
const encodingCount = 32

// A cell of the breakdown sums the keys that agree in database, type and encoding.
type cell struct {
	db       int
	typeName string
	encoding memory.Encoding
	report.Stats
}

// batchCells gather one batch, so that a key costs one addition rather than one for each breakdown.
type batchCells struct {
	list []cell
	// latest has the last cell made for each type and encoding, until the list moves.
	latest [parser.TypeCount * encodingCount]*cell
}

func (c *batchCells) add(k *scan.Key, stats *report.Stats) {
	latest := &c.latest[int(k.Type)*encodingCount+int(k.Cost.Encoding)]
	if *latest == nil || (*latest).db != k.DB || k.Type == parser.Module && (*latest).typeName != k.Module {
		*latest = c.newCell(k)
	}
	(*latest).Add(stats)
}

func (c *batchCells) newCell(k *scan.Key) *cell {
	if len(c.list) == cap(c.list) {
		clear(c.latest[:])
	}
	c.list = append(c.list, cell{db: k.DB, typeName: k.TypeName(), encoding: k.Cost.Encoding})
	return &c.list[len(c.list)-1]
}

// statsBy holds Stats by some property of the keys.
type statsBy[K cmp.Ordered] map[K]*report.Stats

func (s statsBy[K]) add(key K, stats *report.Stats) {
	if s[key] == nil {
		s[key] = new(report.Stats)
	}
	s[key].Add(stats)
}

func (s statsBy[K]) merge(other statsBy[K]) {
	for key, stats := range other {
		s.add(key, stats)
	}
}

func (s statsBy[K]) byMemory() []K {
	return slices.SortedFunc(maps.Keys(s), func(a, b K) int {
		return cmp.Or(cmp.Compare(s[b].MemoryBytes, s[a].MemoryBytes), cmp.Compare(a, b))
	})
}

// A breakdown divides the totals three ways.
type breakdown struct {
	totals           report.Stats
	types, encodings statsBy[string]
	databases        statsBy[int]
}

func newBreakdown() breakdown {
	return breakdown{types: statsBy[string]{}, encodings: statsBy[string]{}, databases: statsBy[int]{}}
}

// absorb empties c into b.
func (b *breakdown) absorb(c *batchCells) {
	for i := range c.list {
		cell := &c.list[i]
		b.totals.Add(&cell.Stats)
		b.types.add(cell.typeName, &cell.Stats)
		b.encodings.add(cell.encoding.String(), &cell.Stats)
		b.databases.add(cell.db, &cell.Stats)
	}
	*c = batchCells{list: c.list[:0]}
}

func (b *breakdown) checkLimits() error {
	switch {
	case len(b.databases) > maxDatabases:
		return fmt.Errorf("%w: more than %s databases", parser.ErrLimit, text.Count(maxDatabases))
	case len(b.types) > maxTypes:
		return fmt.Errorf("%w: more than %d types of value", parser.ErrLimit, maxTypes)
	}
	return nil
}

func (b *breakdown) merge(other *breakdown) {
	b.totals.Add(&other.totals)
	b.types.merge(other.types)
	b.encodings.merge(other.encodings)
	b.databases.merge(other.databases)
}

func (b *breakdown) addSaved(r *report.Report) {
	b.totals.Add(&r.Totals)
	for _, row := range r.Types {
		b.types.add(row.Type, &row.Stats)
	}
	for _, row := range r.Encodings {
		b.encodings.add(row.Encoding, &row.Stats)
	}
	for _, row := range r.Databases {
		b.databases.add(row.DB, &row.Stats)
	}
}

func (b *breakdown) keysByDatabase() map[int]memory.Count {
	counts := map[int]memory.Count{}
	for db, s := range b.databases {
		counts[db] = memory.Count{Keys: s.Keys, Expiring: s.Keys - s.NoTTLKeys}
	}
	return counts
}

func (b *breakdown) fill(r *report.Report) {
	r.Totals = b.totals
	r.Types, r.Encodings, r.Databases = []report.TypeStats{}, []report.EncodingStats{}, []report.DatabaseStats{}
	for _, name := range b.types.byMemory() {
		r.Types = append(r.Types, report.TypeStats{Type: name, Stats: *b.types[name]})
	}
	for _, name := range b.encodings.byMemory() {
		r.Encodings = append(r.Encodings, report.EncodingStats{Encoding: name, Stats: *b.encodings[name]})
	}
	for _, db := range slices.Sorted(maps.Keys(b.databases)) {
		r.Databases = append(r.Databases, report.DatabaseStats{DB: db, Stats: *b.databases[db]})
	}
}
