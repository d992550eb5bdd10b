package family

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Options say how names divide into families.
type Options struct {
	Separator string
	Depth     int              // segments kept in a pattern; 0 for all
	Groups    []report.Pattern // patterns of families named by hand; the first match wins
}

// A Table sums keys by family, in fixed memory. Beside its [report.Stats], each
// family carries a payload of type P. A Table serves one goroutine at a time.
type Table[P any] struct {
	options Options
	merge   func(into, from *sum[P])

	// The keys of a group, which is a family named by hand, stay out of the shapes.
	groups       []sum[P]         // one for each of options.Groups
	matcher      *keyname.Matcher // of the groups
	digitsMatter bool             // a group or the separator has a digit

	shapes   *shapeSums[P]
	mostRows int // of the result
	saved    []savedShapes
}

// NewTable returns an empty table. P must hold only numbers of fixed size, since it may go to a file, and
// its zero value stands for no keys. The function merge adds one payload to another. It may be nil for an empty P.
func NewTable[P any](o Options, merge func(into, from *P)) (*Table[P], error) {
	switch {
	case o.Separator == "":
		return nil, keyname.ErrNoSeparator
	case o.Depth < 0:
		return nil, errors.New("the depth must not be negative")
	case binary.Size(new(P)) < 0:
		panic(fmt.Sprintf("family: a payload of type %T cannot be written to a file", *new(P)))
	}
	t := &Table[P]{options: o, mostRows: 5000}
	t.merge = func(into, from *sum[P]) {
		into.merge(&from.keyStats)
		if merge != nil {
			merge(&into.payload, &from.payload)
		}
	}
	t.shapes = newShapeSums(t.merge, 3<<20, 0)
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

// Commit moves the keys of b into t. It returns [Table.Err].
func (t *Table[P]) Commit(b *Buffer[P]) error {
	for i := range t.groups {
		t.merge(&t.groups[i], &b.rows[i])
	}
	for i := len(t.groups); i < len(b.rows); i++ {
		if b.rows[i].Keys > 0 {
			t.shapes.add(b.shape(i), &b.rows[i])
		}
	}
	if len(b.outside.records) > 0 {
		t.shapes.overflow.take(&b.outside)
	}
	b.reset()
	return t.Err()
}

// Err returns the first failure of a temporary file. After one, the families lack keys.
func (t *Table[P]) Err() error {
	if err := t.shapes.files.Err(); err != nil {
		return fmt.Errorf("there are too many different names to count in memory: %w", err)
	}
	return nil
}

// Merge adds the keys of a table that has the same options, and uses it up.
func (t *Table[P]) Merge(other *Table[P]) {
	for i := range t.groups {
		t.merge(&t.groups[i], &other.groups[i])
	}
	t.saved = append(t.saved, other.saved...)
	from := other.shapes
	if t.shapes.overflow == nil { // so that a lone file is not copied
		t.shapes, from = from, t.shapes
	}
	from.each(t.shapes.add)
	t.shapes.files.Fail(from.close())
}
