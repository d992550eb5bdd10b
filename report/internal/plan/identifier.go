package plan

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// An identifier finds the part of a name that goes into an index.
type identifier struct {
	separator string
	position  int // from 1; 0 for the last
	families  []*keyname.Pattern
	globs     []*keyname.Pattern // those whose stars are whole segments
}

func newIdentifier(position int, selection *analyze.Options) (*identifier, error) {
	id := &identifier{separator: selection.Separator, position: position}
	for _, text := range slices.Concat(selection.Filter.Rows, selection.Filter.Families) {
		pattern, err := keyname.CompilePattern(report.Pattern(text), id.separator)
		if err != nil {
			return nil, err
		}
		id.families = append(id.families, pattern)
	}
	for _, glob := range selection.Filter.Match {
		if slices.ContainsFunc(strings.Split(glob, id.separator), isPartlyWild) {
			continue
		}
		pattern, err := keyname.CompilePattern(report.Pattern(glob), id.separator)
		if err != nil {
			return nil, err
		}
		id.globs = append(id.globs, pattern)
	}
	return id, nil
}

func isPartlyWild(segment string) bool {
	return segment != "*" && strings.ContainsAny(segment, `*?[\`)
}

// of returns the identifier in name, or nothing if there is none.
func (id *identifier) of(name []byte, shaper *keyname.Shaper) []byte {
	candidates := captures(id.families, name)
	if len(candidates) == 0 {
		candidates = id.recognized(shaper.Shape(name), name)
	}
	if len(candidates) == 0 {
		candidates = captures(id.globs, name)
	}
	switch {
	case len(candidates) < max(1, id.position):
		return nil
	case id.position == 0:
		return candidates[len(candidates)-1]
	}
	return candidates[id.position-1]
}

// recognized returns the numbers, UUIDs and other parts of name that its pattern has a * for.
func (id *identifier) recognized(pattern, name []byte) [][]byte {
	shape, err := keyname.CompilePattern(report.Pattern(pattern), id.separator)
	if err != nil {
		return nil
	}
	return shape.Captures(name)
}

// captures returns what the stars stand for in the first pattern that matches.
func captures(patterns []*keyname.Pattern, name []byte) [][]byte {
	for _, pattern := range patterns {
		if found := pattern.Captures(name); found != nil {
			return found
		}
	}
	return nil
}
