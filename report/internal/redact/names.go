// Package redact hides the names in results that are to be shared.
//
// There are two levels. [Mask] goes by how a name looks, and hides tokens and
// addresses. [Redact] also hides whatever few keys have in common. Both work
// on finished rows, so they apply to a saved report as to a dump.
//
// [Hide] finds the text of any result by its type. The rest of the package knows what else in a row follows from a name.
package redact

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Level says how much of a name is hidden.
type Level uint8

// The levels. Each hides all that the one before it does.
const (
	Show Level = iota
	Mask
	Redact
)

// LevelOf returns the level that settings ask for.
func LevelOf(s report.Settings) Level {
	switch {
	case s.Redacted:
		return Redact
	case s.Masked:
		return Mask
	}
	return Show
}

// minShared is how many keys must have a piece of text in common for [Redact] to show it.
const minShared = 20

// Patterns returns a function that hides the family patterns of a data set.
func Patterns(level Level, of DataSet) func(report.Pattern) report.Pattern {
	return newNames(level, of).Pattern
}

// Names hides the names of one data set. Hidden text becomes a *. It serves one goroutine at a time.
type Names struct {
	level     Level
	separator string

	shared *segmentTree      // for Redact only
	masked map[string]string // for Mask only: a key is often in six rankings

	// The families as they are shown, the narrowest first.
	patterns []report.Pattern
	compiled []*keyname.Pattern
	matcher  *keyname.Matcher
}

// newNames returns the Names of a data set.
func newNames(level Level, of DataSet) *Names {
	families, separator := of.Families, of.Separator
	n := &Names{level: level, separator: separator, masked: map[string]string{}}
	if level == Redact {
		n.shared = sharedSegments(families, separator)
	}
	var patterns []report.Pattern
	for i := range families {
		patterns = append(patterns, n.Pattern(families[i].Pattern))
	}
	slices.SortFunc(patterns, keyname.NarrowerFirst)
	for _, pattern := range slices.Compact(patterns) {
		if compiled, err := keyname.CompilePattern(pattern, separator); err == nil {
			n.patterns, n.compiled = append(n.patterns, pattern), append(n.compiled, compiled)
		}
	}
	n.matcher = keyname.NewMatcher(n.compiled)
	return n
}

// Pattern returns a family pattern as it may be shown. Several may come out the same.
func (n *Names) Pattern(pattern report.Pattern) report.Pattern {
	pattern = MaskPattern(pattern)
	if n.level == Mask {
		return pattern
	}
	return report.Pattern(strings.Join(n.shared.hide(keyname.Segments(pattern, n.separator)), keyname.EscapeMarks(n.separator)))
}

// Name returns a key's name as it may be shown, and whether some of it is hidden.
// Under [Redact] that is its family's pattern, which does not even tell how many segments it has.
func (n *Names) Name(name []byte) (shown string, hidden bool) {
	if n.level == Mask {
		shown = n.mask(name)
		return shown, shown != string(name)
	}
	if _, isShown := slices.BinarySearchFunc(n.patterns, report.Pattern(name), keyname.NarrowerFirst); isShown {
		return string(name), true // as in a report that was redacted before
	}
	row := n.matcher.First(name)
	if row < 0 {
		return "**", true
	}
	return string(n.patterns[row]), true
}

func (n *Names) mask(name []byte) string {
	if shown, known := n.masked[string(name)]; known {
		return shown
	}
	shown := maskName(string(name), n.identifiers(name))
	n.masked[string(name)] = shown
	return shown
}

// identifiers returns what the wildcards of its family stand for in name.
func (n *Names) identifiers(name []byte) [][]byte {
	if row := n.matcher.First(name); row >= 0 {
		return n.compiled[row].Captures(name)
	}
	return nil
}

// part returns a part's name as it may be shown. keys is how many keys are known to have it.
func (n *Names) part(name report.Part, keys int64) report.Part {
	if n.level == Redact && keys < minShared && name != "" {
		return "*"
	}
	return MaskPattern(name)
}

// key hides a key's name.
func (n *Names) key(k *report.KeyName) {
	if shown, hidden := n.Name(k.Name()); hidden || k.KeyHidden {
		*k = report.KeyName{Key: text.Printable(shown), KeyHidden: true}
	}
}
