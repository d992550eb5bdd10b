package family

import (
	"slices"
	"strings"
	"unique"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// savedShapes are the families of a saved report that have a wildcard. Shards have most of them in common.
type savedShapes []unique.Handle[keyname.Shape]

// savedTopShare stands in for what a saved report does not tell.
const savedTopShare = 0.01

// AddFamilies adds the rows of a saved report that was made with the same options.
// The function payload, which may be nil, reads a row's payload.
func (t *Table[P]) AddFamilies(families []report.Family, payload func(*report.Family) P) error {
	var saved savedShapes
	for i := range families {
		f := &families[i]
		if f.Keys == 0 {
			continue
		}
		keys := sum[P]{keyStats: statsOf(f)}
		if payload != nil {
			keys.payload = payload(f)
		}
		if group := slices.Index(t.options.Groups, f.Pattern); group >= 0 {
			t.merge(&t.groups[group], &keys)
			continue
		}
		pattern, err := keyname.CompilePattern(f.Pattern, t.options.Separator)
		if err != nil {
			return err
		}
		shape := pattern.Shape(f.FoldedSegments)
		keys.spanning = pattern.Spanning()
		if keyname.IsFolded(shape) {
			keys.topShare = savedTopShare
		}
		if hasWildcard(shape) {
			saved = append(saved, unique.Make(shape))
		}
		t.shapes.add([]byte(shape), &keys)
	}
	t.saved = append(t.saved, saved)
	return nil
}

func hasWildcard(s keyname.Shape) bool {
	return strings.ContainsAny(string(s), keyname.Identifier+keyname.FoldMarks+keyname.Rest)
}

// markHidden marks the families that the saved report lacks, but may have counted in a broader row.
func (s savedShapes) markHidden(families []report.Family, c *Classifier, uniqueNames bool) {
	routes, listed := newTrie(), map[int]bool{}
	for _, shape := range s {
		routes.insert([]byte(shape.Value()), 0)
		listed[c.familyOf([]byte(shape.Value()))] = true
	}
	for i, shape := range c.last.patterns {
		f := c.patternFamilies[i]
		if f >= 0 && !listed[f] && (!uniqueNames || hasWildcard(keyname.Shape(shape))) && routes.find(shape, true) >= 0 {
			families[f].Approximate = true
		}
	}
}

func statsOf(f *report.Family) keyStats {
	s := keyStats{Stats: f.Stats, largest: f.LargestKeyBytes, approximate: f.Approximate}
	for typ := range parser.Type(parser.TypeCount) {
		if slices.Contains(f.Types, typ.String()) {
			s.types |= 1 << typ
		}
	}
	return s
}
