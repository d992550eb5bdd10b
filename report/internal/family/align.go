package family

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A Pair is one family on both sides of a comparison.
type Pair struct {
	Pattern       report.Pattern
	Approximate   bool
	Before, After report.Stats
	Members       []report.Pattern // the patterns of the rows in it, of either side
}

// Align pairs the families of two reports. A row that one side has folded into a broader one joins that
// row's pair, so it is not taken for new or gone. So does an approximate row, since their sum is exact.
// That also joins the rows that earlier releases split.
func Align(before, after []report.Family, separator string) []Pair {
	sides := [2]*side{newSide(before, separator), newSide(after, separator)}
	joinApproximate(sides)
	var pairs []Pair
	places := map[keyname.Shape]int{}
	for i, own := range sides {
		for _, r := range own.rows {
			to, approximate := counterpart(cmp.Or(r.broader, r), own, sides[1-i])
			place, ok := places[to.shape]
			if !ok {
				place = len(pairs)
				places[to.shape], pairs = place, append(pairs, Pair{Pattern: to.Pattern})
			}
			pair := &pairs[place]
			if to.spanning {
				pair.Pattern = to.Pattern
			}
			pair.Members = append(pair.Members, r.Pattern)
			pair.Approximate = pair.Approximate || approximate || r.Approximate && r.broader == nil || to.Approximate
			stats := [2]*report.Stats{&pair.Before, &pair.After}
			stats[i].Add(&r.Stats)
		}
	}
	return pairs
}

// A side is the families of one report.
type side struct {
	rows      []*sideRow
	byShape   map[keyname.Shape]*sideRow
	found     []*sideRow       // those that are not groups, the narrowest first
	matcher   *keyname.Matcher // of found
	separator string
}

type sideRow struct {
	*report.Family
	shape    keyname.Shape
	pattern  *keyname.Pattern // nil for a group, which is compared only with itself
	spanning bool
	broader  *sideRow // of the same side; set if either side may count some of its keys there
}

func newSide(families []report.Family, separator string) *side {
	s := &side{byShape: map[keyname.Shape]*sideRow{}, separator: separator}
	for i := range families {
		r := &sideRow{Family: &families[i], shape: keyname.Shape(families[i].Pattern)}
		if pattern, err := keyname.CompilePattern(r.Pattern, separator); err == nil {
			r.shape, r.spanning = pattern.Shape(nil), pattern.Spanning() != 0
			if !r.Group {
				r.pattern, s.found = pattern, append(s.found, r)
			}
		}
		s.rows, s.byShape[r.shape] = append(s.rows, r), r
	}
	slices.SortFunc(s.found, func(a, b *sideRow) int { return keyname.NarrowerFirst(a.Pattern, b.Pattern) })
	s.index()
	return s
}

func (s *side) index() {
	patterns := make([]*keyname.Pattern, len(s.found))
	for i, r := range s.found {
		patterns[i] = r.pattern
	}
	s.matcher = keyname.NewMatcher(patterns)
}

// joinApproximate finds the broader row for each that is approximate on either side.
func joinApproximate(sides [2]*side) {
	for i, own := range sides {
		isApproximate := func(r *sideRow) bool {
			twin := sides[1-i].byShape[r.shape]
			return r.Approximate || twin != nil && twin.Approximate
		}
		if !slices.ContainsFunc(own.found, isApproximate) {
			continue
		}
		exact := side{found: slices.DeleteFunc(slices.Clone(own.found), isApproximate), separator: own.separator}
		exact.index()
		for _, r := range own.found {
			if isApproximate(r) {
				r.broader = exact.broaden(r)
			}
		}
	}
}

// counterpart returns the row under which r, a row of own, is compared.
func counterpart(r *sideRow, own, other *side) (to *sideRow, approximate bool) {
	for range keyname.MaxSegments { // the broader row may be part of a still broader one on this side
		if r.pattern == nil || other.byShape[r.shape] != nil {
			break
		}
		broader := other.broaden(r)
		if broader == nil {
			break
		}
		if own.byShape[broader.shape] != nil && r.Keys >= minEvidence && !keyname.HasWord(string(broader.shape)) && keyname.HasLongWord(string(r.shape)) {
			return r, true // a whole family, beside names with no structure
		}
		r, own, other = broader, other, own
	}
	return r, false
}

// splitAddress finds the segments into which earlier releases cut an IPv6 address or a time.
var splitAddress = regexp.MustCompile(strings.NewReplacer("*", keyname.Identifier, ":", string(keyname.MarkSeparator)).Replace(`(::ffff:)?*(:+*){0,7}`))

// broaden returns the row of s that would have counted the keys of r, or nil.
func (s *side) broaden(r *sideRow) *sideRow {
	joined := keyname.Shape(splitAddress.ReplaceAllString(string(r.shape), keyname.Identifier))
	if broader := s.match(joined); joined != r.shape && broader != nil && broader.spanning {
		return broader
	}
	broader := s.match(r.shape)
	if broader == nil {
		return nil
	}
	theirs := broader.shape.Segments()
	for i, segment := range r.shape.Segments()[:len(theirs)] {
		// A word beside sure identifiers is a row of its own in any report.
		if segment != theirs[i] && !slices.Contains(broader.FoldedSegments, i) && keyname.KindsIn(segment)&(keyname.Digit|keyname.Upper|keyname.Control) == 0 {
			return nil
		}
	}
	return broader
}

// match returns the narrowest row whose pattern covers a shape, or nil.
func (s *side) match(marked keyname.Shape) *sideRow {
	first := s.matcher.First([]byte(strings.Join(marked.Segments(), s.separator)))
	if first < 0 {
		return nil
	}
	if theirs := s.found[first].shape; keyname.EndsInRest(string(marked)) != keyname.EndsInRest(string(theirs)) || len(marked.Segments()) < len(theirs.Segments()) {
		return nil
	}
	return s.found[first]
}
