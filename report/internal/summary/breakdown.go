package summary

import (
	"cmp"
	"fmt"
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

func (c *batchCells) addKey(k *scan.Key, stats *report.Stats) {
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

// take returns the breakdown of the cells, and empties them.
func (c *batchCells) take() (b breakdown) {
	for _, cell := range c.list {
		b.totals.Add(&cell.Stats)
		b.types = append(b.types, report.TypeStats{Type: cell.typeName, Stats: cell.Stats})
		b.encodings = append(b.encodings, report.EncodingStats{Encoding: cell.encoding.String(), Stats: cell.Stats})
		b.databases = append(b.databases, report.DatabaseStats{DB: cell.db, Stats: cell.Stats})
	}
	*c = batchCells{list: c.list[:0]}
	return b
}

// A breakdown divides the totals three ways. After add, no two of its rows have one name.
type breakdown struct {
	totals    report.Stats
	types     []report.TypeStats
	encodings []report.EncodingStats
	databases []report.DatabaseStats
}

func (b *breakdown) add(other *breakdown) {
	b.totals.Add(&other.totals)
	b.types = report.SumAlike(append(b.types, other.types...),
		func(r *report.TypeStats) string { return r.Type }, func(into, from *report.TypeStats) { into.Add(&from.Stats) })
	b.encodings = report.SumAlike(append(b.encodings, other.encodings...),
		func(r *report.EncodingStats) string { return r.Encoding }, func(into, from *report.EncodingStats) { into.Add(&from.Stats) })
	b.databases = report.SumAlike(append(b.databases, other.databases...),
		func(r *report.DatabaseStats) int { return r.DB }, func(into, from *report.DatabaseStats) { into.Add(&from.Stats) })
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

func (b *breakdown) keysByDatabase() map[int]memory.Count {
	counts := map[int]memory.Count{}
	for _, row := range b.databases {
		counts[row.DB] = memory.Count{Keys: row.Keys, Expiring: row.Keys - row.NoTTLKeys}
	}
	return counts
}

func (b *breakdown) fill(r *report.Report) {
	r.Totals = b.totals
	r.Types = sorted(b.types, func(a, b report.TypeStats) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Type, b.Type))
	})
	r.Encodings = sorted(b.encodings, func(a, b report.EncodingStats) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Encoding, b.Encoding))
	})
	r.Databases = sorted(b.databases, func(a, b report.DatabaseStats) int { return cmp.Compare(a.DB, b.DB) })
}

// sorted returns a sorted copy of rows, which is [] and not null in JSON.
func sorted[Row any](rows []Row, compare func(a, b Row) int) []Row {
	rows = append([]Row{}, rows...)
	slices.SortFunc(rows, compare)
	return rows
}
