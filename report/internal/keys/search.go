package keys

import (
	"unicode/utf8"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
)

// An elementSearch picks out the elements of one value that hold a text. A stream's element
// is a whole entry, and a module's value is one element. A nil elementSearch does nothing.
type elementSearch struct {
	finder  *values.Finder
	rows    int
	lines   *valueLines // may be nil
	matches report.Matches

	around  string // the match that the finder has just met
	match   string // the first of the open element
	matched bool
}

func newElementSearch(search *values.Search, e *parser.Entry, rows int, lines *valueLines) *elementSearch {
	s := &elementSearch{finder: search.NewFinder(), rows: rows, lines: lines, matches: report.Matches{First: []report.Element{}}}
	s.finder.OnMatch = func(text []byte, at int) {
		if len(s.matches.First) < rows {
			s.around = around(text, at)
		}
	}
	s.finder.Begin(e)
	return s
}

// around returns the text near an offset, cut between characters.
func around(whole []byte, at int) string {
	const before, after = 30, 70
	start, end := max(at-before, 0), min(at+after, len(whole))
	for start < at && !utf8.RuneStart(whole[start]) {
		start++
	}
	for at < end && end < len(whole) && !utf8.RuneStart(whole[end]) {
		end--
	}
	near := string(whole[start:end])
	if start > 0 {
		near = "…" + near
	}
	if end < len(whole) {
		near += "…"
	}
	return text.Printable(near)
}

// endText follows the pieces of an element, or of one field of a stream entry.
func (s *elementSearch) endText(e *parser.Element) {
	if s != nil {
		s.finder.Element(e)
		s.noteMatch()
	}
}

func (s *elementSearch) noteMatch() {
	if s.finder.FoundAny() && !s.matched {
		s.matched, s.match = true, s.around
	}
	s.around = ""
	s.finder.Reset()
}

func (s *elementSearch) endElement(describe func() report.Element) {
	if s == nil {
		return
	}
	if s.matched {
		if s.matches.Elements++; len(s.matches.First) < s.rows {
			element := describe()
			element.Match = s.match
			s.matches.First = append(s.matches.First, element)
		}
	}
	if s.lines != nil {
		s.lines.end(s.matched)
	}
	s.matched = false
}

func (s *elementSearch) endModule(valueBytes int64) {
	s.finder.EndValue()
	s.noteMatch()
	s.endElement(func() report.Element { return report.Element{Bytes: valueBytes} })
}

func (s *elementSearch) result() *report.Matches {
	if s == nil {
		return nil
	}
	s.matches.Unsearched = s.finder.Obstacle().String()
	return &s.matches
}
