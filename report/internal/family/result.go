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

// Result returns the families, and leaves t as it was. With uniqueNames, no name
// is in two databases, so a row for one name cannot be short.
func (t *Table[P]) Result(uniqueNames bool) *Result[P] {
	entries := t.entries()
	if t.saved == nil {
		entries = foldToFit(foldAll(entries), func(entries []*entry) bool { return len(entries) <= t.budget.rows })
	}
	rows, routes := t.regroup(entries)
	families, payloads, rowPatterns := t.familiesOf(rows, uniqueNames)
	if t.saved != nil {
		families, payloads = t.saved.families, t.saved.payloads
	}

	r := &Result[P]{Families: append([]report.Family{}, families...), Payloads: make([]P, len(families))}
	r.Prefixes = Arrange(r.Families, t.options.Separator)
	patterns := make([]string, len(families))
	for i := range r.Families {
		patterns[i] = r.Families[i].Pattern
	}
	r.Classifier = newClassifier(t.options, t.matcher, routes, patterns, rowPatterns)
	if t.mergePayload != nil {
		places := placesOf(patterns)
		for i := range families {
			t.mergePayload(&r.Payloads[places[families[i].Pattern]], &payloads[i])
		}
	}
	return r
}

// familiesOf returns the groups, and a family for each set of rows that print alike. It also returns each row's pattern.
func (t *Table[P]) familiesOf(rows []*row[P], uniqueNames bool) (families []report.Family, payloads []P, patterns []string) {
	alike := map[string][]int{}
	for i, r := range rows {
		if r.Keys > 0 {
			plain := keyname.PlainStars(string(r.shape))
			alike[plain] = append(alike[plain], i)
		}
	}
	patterns = make([]string, len(rows)) // no key leads to an empty row
	for plain, members := range alike {
		var all sum[P]
		var folded []int
		late := !uniqueNames || strings.ContainsAny(plain, keyname.Identifier+keyname.Rest)
		for _, i := range members {
			t.merge(&all, &rows[i].sum)
			late, folded = late && rows[i].late, append(folded, foldedSegments(rows[i].shape)...)
		}
		pattern := keyname.Shape(plain).Text(t.options.Separator, all.spanning)
		for _, i := range members {
			patterns[i] = pattern
		}
		slices.Sort(folded)
		f := all.family(pattern)
		f.Approximate, f.FoldedSegments = f.Approximate || late, slices.Compact(folded)
		families, payloads = append(families, f), append(payloads, all.payload)
	}
	for i := range t.groups {
		f := t.groups[i].family(t.options.Groups[i])
		f.Group = true
		families, payloads = append(families, f), append(payloads, t.groups[i].payload)
	}
	return families, payloads, patterns
}

// foldedSegments numbers the segments whose * took the place of values other than identifiers and tokens.
func foldedSegments(s keyname.Shape) (numbers []int) {
	for i, segment := range s.Segments() {
		if strings.IndexByte(segment, keyname.MarkAny) >= 0 {
			numbers = append(numbers, i)
		}
	}
	return numbers
}
