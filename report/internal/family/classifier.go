package family

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Classifier tells which family of a [Result] counted a key. It is safe for concurrent use.
type Classifier struct {
	separator string
	patterns  []string // of the families

	groups   *keyname.Matcher
	routes   *trie
	scanners sync.Pool
	// The index of the family for each group, and for each row that the routes lead to.
	groupFamilies, rowFamilies []int
}

// newClassifier takes the patterns of the families, and of the rows that the routes lead to.
func newClassifier(o Options, groups *keyname.Matcher, routes *trie, patterns, rowPatterns []string) *Classifier {
	c := &Classifier{separator: o.Separator, patterns: patterns, groups: groups, routes: routes}
	c.scanners.New = func() any { return new(keyname.NewScanner(o.Separator, o.Depth)) }
	places := placesOf(patterns)
	familiesOf := func(patterns []string) (families []int) {
		for _, pattern := range patterns {
			place, ok := places[pattern]
			if !ok {
				place = -1
			}
			families = append(families, place)
		}
		return families
	}
	c.groupFamilies, c.rowFamilies = familiesOf(o.Groups), familiesOf(rowPatterns)
	return c
}

func placesOf(patterns []string) map[string]int {
	places := make(map[string]int, len(patterns))
	for i, pattern := range patterns {
		places[pattern] = i
	}
	return places
}

// RowOf returns the index of the family that counted the key with this name, or -1. A key of an approximate
// family may have been counted in a broader one. Of keys from saved reports, it may not know those with tokens.
func (c *Classifier) RowOf(name []byte) int {
	if group := c.groups.First(name); group >= 0 {
		return c.groupFamilies[group]
	}
	s := c.scanners.Get().(*keyname.Scanner)
	defer c.scanners.Put(s)
	marked, _ := s.ShapeOf(name)
	if row := c.routes.find(marked); row >= 0 {
		return c.rowFamilies[row]
	}
	return -1
}

// Select returns a test for the names that are counted in the row with this pattern,
// or in the rows below this branch of the prefix tree. It returns nil if there is neither.
func (c *Classifier) Select(pattern string) func(name []byte) bool {
	wanted, err := keyname.CompilePattern(pattern, c.separator)
	if err != nil {
		return nil
	}
	selected := c.rowsOf(pattern, wanted)
	if !slices.Contains(selected, true) {
		return nil
	}
	return func(name []byte) bool {
		if !bytes.HasPrefix(name, wanted.Start()) {
			return false
		}
		row := c.RowOf(name)
		return row >= 0 && selected[row]
	}
}

// rowsOf tells for each family whether the pattern, which is given as text too, stands for it.
func (c *Classifier) rowsOf(text string, wanted *keyname.Pattern) []bool {
	selected := make([]bool, len(c.patterns))
	if row := slices.Index(c.patterns, text); row >= 0 {
		selected[row] = true
		return selected
	}
	// Shapes leave out how a pattern is spelt: a row has [*] only while some key needs it.
	own := string(wanted.Shape(nil))
	before, isBranch := strings.CutSuffix(own, keyname.Rest)
	isBranch = isBranch && keyname.StartsSegment([]byte(before))
	for i, pattern := range c.patterns {
		if row, err := keyname.CompilePattern(pattern, c.separator); err == nil {
			theirs := string(row.Shape(nil))
			selected[i] = theirs == own || isBranch && strings.HasPrefix(theirs, before)
		}
	}
	return selected
}

// Near returns a few rows that a pattern which is no row may have been meant for, the largest first.
func (c *Classifier) Near(pattern string) []string {
	const most = 3
	wanted, err := keyname.CompilePattern(pattern, c.separator)
	if err != nil {
		return nil
	}
	closest, first := text.Closest(pattern, c.patterns), keyname.Segments(pattern, c.separator)[0]
	var near []string
	for _, isNear := range []func(row string) bool{
		func(row string) bool { return wanted.Match(keyname.AsName(row)) },
		func(row string) bool {
			p, err := keyname.CompilePattern(row, c.separator)
			return err == nil && p.Match(keyname.AsName(pattern))
		},
		func(row string) bool { return row == closest && closest != "" },
		func(row string) bool { return strings.HasPrefix(row, strings.TrimRight(first, "*")) },
	} {
		for _, row := range c.patterns {
			if len(near) < most && !slices.Contains(near, row) && isNear(row) {
				near = append(near, row)
			}
		}
	}
	return near
}
