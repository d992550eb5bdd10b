package family

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Options say how names divide into families.
type Options struct {
	Separator string
	Depth     int      // segments kept in a pattern; 0 for all
	Groups    []string // patterns of families named by hand; the first match wins
}

// A Table sums keys by family, in fixed memory. Beside its [report.Stats], each
// family carries a payload of type P. A Table serves one goroutine at a time.
type Table[P any] struct {
	options      Options
	mergePayload func(into, from *P)

	// The keys of a group, which is a family named by hand, stay out of the rows.
	groups       []sum[P]         // one for each of options.Groups
	matcher      *keyname.Matcher // of the groups
	digitsMatter bool             // a group or the separator has a digit

	rows    []*row[P]
	byShape map[keyname.Shape]*row[P]
	bytes   int // that the rows take
	budget  budget

	intake   atomic.Pointer[intake] // nil before the first fold
	heldBack int                    // rows, since the last

	saved *savedRows[P] // if they are all that the table holds
}

// A row sums the keys of one shape, or of one pattern that shapes were folded into.
type row[P any] struct {
	shape keyname.Shape
	sum[P]
	// topShare is how much of the keys the most frequent of the folded values had.
	topShare float64
	// late says that a broader row came first, and may have taken some of the keys.
	late bool
}

// NewTable returns an empty table. The zero P must stand for no keys. The function merge
// adds one payload to another, and must neither change from nor share its memory. It may be nil for an empty P.
func NewTable[P any](o Options, merge func(into, from *P)) (*Table[P], error) {
	switch {
	case o.Separator == "":
		return nil, keyname.ErrNoSeparator
	case o.Depth < 0:
		return nil, errors.New("the depth must not be negative")
	}
	t := &Table[P]{options: o, mergePayload: merge, byShape: map[keyname.Shape]*row[P]{}, budget: defaultBudget}
	t.options.Groups, t.digitsMatter = nil, keyname.KindsIn(o.Separator)&keyname.Digit != 0
	var patterns []*keyname.Pattern
	for _, text := range o.Groups {
		pattern, err := keyname.CompilePattern(text, o.Separator)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(t.options.Groups, text) {
			t.options.Groups, patterns = append(t.options.Groups, text), append(patterns, pattern)
			t.digitsMatter = t.digitsMatter || keyname.KindsIn(pattern.Shape(nil))&keyname.Digit != 0
		}
	}
	t.groups, t.matcher = make([]sum[P], len(patterns)), keyname.NewMatcher(patterns)
	return t, nil
}

func (t *Table[P]) merge(into, from *sum[P]) {
	into.merge(&from.keyStats)
	if t.mergePayload != nil {
		t.mergePayload(&into.payload, &from.payload)
	}
}

// add puts the keys of from into the row that has its shape.
func (t *Table[P]) add(from *row[P]) {
	into := t.rowFor(from.shape, from.late)
	into.topShare, into.late = max(into.topShare, from.topShare), into.late && from.late
	t.merge(&into.sum, &from.sum)
}

// rowFor returns the row that has the shape s, which it makes if need be.
func (t *Table[P]) rowFor(s keyname.Shape, late bool) *row[P] {
	r := t.byShape[s]
	if r == nil {
		r = &row[P]{shape: s, late: late}
		t.rows, t.byShape[s], t.bytes = append(t.rows, r), r, t.bytes+bytesOf(s)
	}
	return r
}

// Merge adds the keys of a table that has the same options, and uses it up.
func (t *Table[P]) Merge(other *Table[P]) {
	switch {
	case other.isEmpty():
		return
	case t.isEmpty():
		t.saved = other.saved
	default:
		t.saved = nil
		t.markOverlaps(other)
		other.markOverlaps(t)
	}
	for i := range t.groups {
		t.merge(&t.groups[i], &other.groups[i])
	}
	for _, r := range other.rows {
		t.add(r)
	}
	if t.bytes > t.budget.bytes {
		t.shrink()
	}
}

func (t *Table[P]) isEmpty() bool {
	return len(t.rows) == 0 && !slices.ContainsFunc(t.groups, func(g sum[P]) bool { return g.Keys > 0 })
}

// markOverlaps marks as late the rows of t whose keys the other table would have put in a broader row.
func (t *Table[P]) markOverlaps(other *Table[P]) {
	routes := other.routes()
	for _, r := range t.rows {
		if other.byShape[r.shape] == nil && routes.follow([]byte(r.shape)).row >= 0 {
			r.late = true
		}
	}
}
