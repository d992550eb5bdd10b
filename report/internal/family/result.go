package family

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A Result is the families of a table.
type Result[P any] struct {
	Families []report.Family // most memory first
	Payloads []P             // one for each family
	Prefixes report.Prefix   // the families as a tree
	*Classifier
}

// A row is a family on its way into a result.
type row[P any] struct {
	report.Family
	sum      sum[P]
	group    int   // its index among the groups, if it is one
	patterns []int // or else those of the last stage that print like it
}

// Result returns the families, and leaves t as it was. With uniqueNames, no name is in two databases, so a
// row for one name cannot be short. Check [Table.Err] afterwards.
func (t *Table[P]) Result(uniqueNames bool) *Result[P] {
	c := &Classifier{separator: t.options.Separator, groups: t.matcher, groupFamilies: make([]int, len(t.groups))}
	c.scanners.New = func() any { return new(keyname.NewScanner(t.options.Separator, t.options.Depth)) }
	shapes := t.shapes
	for shapes.overflow != nil {
		st, reduced := shapes.reduce()
		if shapes != t.shapes {
			reduced.files.Fail(shapes.close())
		}
		c.stages, shapes = append(c.stages, st), reduced
	}
	c.last = newStage(foldToFit(foldAll(shapes.entries()), t.mostRows))
	c.patternFamilies = slices.Repeat([]int{-1}, len(c.last.patterns))

	rows := t.rowsOf(shapes, c.last)
	slices.SortFunc(rows, func(a, b *row[P]) int { return largerFirst(a.Family, b.Family) })
	r := &Result[P]{Families: []report.Family{}, Classifier: c}
	for i, row := range rows {
		r.Families, r.Payloads, c.patterns = append(r.Families, row.Family), append(r.Payloads, row.sum.payload), append(c.patterns, row.Pattern)
		if row.Group {
			c.groupFamilies[row.group] = i
		}
		for _, pattern := range row.patterns {
			c.patternFamilies[pattern] = i
		}
	}
	for _, saved := range t.saved {
		saved.markHidden(r.Families, c, uniqueNames)
	}
	r.Prefixes = Arrange(r.Families, t.options.Separator)
	t.shapes.files.Fail(shapes.files.Err())
	return r
}

// rowsOf returns the groups, and a row for each set of patterns that print alike.
func (t *Table[P]) rowsOf(shapes *shapeSums[P], last *stage) (rows []*row[P]) {
	byText := map[string]*row[P]{}
	for shape, keys := range shapes.sample {
		pattern := last.route([]byte(shape))
		text := keyname.PlainStars(string(last.patterns[pattern]))
		if byText[text] == nil {
			byText[text] = new(row[P])
		}
		r := byText[text]
		t.merge(&r.sum, &keys.sum)
		if !slices.Contains(r.patterns, pattern) {
			r.patterns = append(r.patterns, pattern)
		}
	}
	for text, r := range byText {
		r.Family = r.sum.family(keyname.Shape(text).Text(t.options.Separator, r.sum.spanning))
		for i := range last.entries[r.patterns[0]].segments {
			// Its * took the place of values other than identifiers and tokens.
			if slices.ContainsFunc(r.patterns, func(p int) bool { return strings.IndexByte(last.entries[p].segments[i], keyname.MarkAny) >= 0 }) {
				r.FoldedSegments = append(r.FoldedSegments, i)
			}
		}
		rows = append(rows, r)
	}
	for i, keys := range t.groups {
		r := &row[P]{Family: keys.family(t.options.Groups[i]), sum: keys, group: i}
		r.Group = true
		rows = append(rows, r)
	}
	return rows
}
