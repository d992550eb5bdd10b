package family

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Classifier tells which family of a [Result] counted a key. It is safe for concurrent use.
type Classifier struct {
	separator string
	patterns  []report.Pattern // of the families

	groups   *keyname.Matcher
	scanners sync.Pool
	stages   []*stage // those that made the shapes fit in memory
	last     *stage
	// The index of the family for each group, and for each pattern of the last stage.
	groupFamilies, patternFamilies []int
}

// RowOf returns the index of the family that counted the key with this name, or -1.
// Of keys from saved reports, it may not know those with tokens.
func (c *Classifier) RowOf(name []byte) int {
	if group := c.groups.First(name); group >= 0 {
		return c.groupFamilies[group]
	}
	s := c.scanners.Get().(*keyname.Scanner)
	defer c.scanners.Put(s)
	shape, _ := s.ShapeOf(name)
	return c.familyOf(shape)
}

func (c *Classifier) familyOf(shape []byte) int {
	for _, s := range c.stages {
		shape = s.apply(shape)
	}
	if pattern := c.last.route(shape); pattern >= 0 {
		return c.patternFamilies[pattern]
	}
	return -1
}

// Select returns a test for the names that are counted in the row with this pattern,
// or in the rows below this branch of the prefix tree. It returns nil if there is neither.
func (c *Classifier) Select(pattern report.Pattern) func(name []byte) bool {
	wanted, err := keyname.CompilePattern(pattern, c.separator)
	if err != nil {
		return nil
	}
	selected := c.rowsOf(string(pattern), wanted)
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
	if row := slices.Index(c.patterns, report.Pattern(text)); row >= 0 {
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
func (c *Classifier) Near(pattern report.Pattern) []report.Pattern {
	const most = 3
	wanted, err := keyname.CompilePattern(pattern, c.separator)
	if err != nil {
		return nil
	}
	closest, first := text.Closest(pattern, c.patterns), keyname.Segments(pattern, c.separator)[0]
	var near []report.Pattern
	for _, isNear := range []func(row report.Pattern) bool{
		func(row report.Pattern) bool { return wanted.Match(keyname.AsName(row)) },
		func(row report.Pattern) bool {
			p, err := keyname.CompilePattern(row, c.separator)
			return err == nil && p.Match(keyname.AsName(pattern))
		},
		func(row report.Pattern) bool { return row == closest && closest != "" },
		func(row report.Pattern) bool { return strings.HasPrefix(string(row), strings.TrimRight(first, "*")) },
	} {
		for _, row := range c.patterns {
			if len(near) < most && !slices.Contains(near, row) && isNear(row) {
				near = append(near, row)
			}
		}
	}
	return near
}
