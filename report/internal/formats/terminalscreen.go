package formats

import (
	"bufio"
	"io"
	"math"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// gutter parts the columns of a table, and indents a section.
const gutter = "  "

// proseWidth keeps sentences readable on a very wide terminal, and in a pipe.
const proseWidth = 110

// Tones that only a terminal has.
const (
	bold     view.Tone = "bold"
	boldGood view.Tone = "bold good"
	boldWarn view.Tone = "bold warn"
	boldBad  view.Tone = "bold bad"
)

var ansiStyles = map[view.Tone]string{
	view.Muted: "2", view.Bad: "31", view.Good: "32", view.Warn: "33", view.Accent: "36",
	bold: "1", boldBad: "31;1", boldGood: "32;1", boldWarn: "33;1",
}

// A screen writes lines that fit a terminal. A failed write is reported by Flush.
type screen struct {
	out     *bufio.Writer
	width   int
	color   bool
	noBars  bool
	started bool
}

// newScreen returns a screen of a width in columns. With 0, as for a pipe, no name is cut.
func newScreen(w io.Writer, width int, color bool) *screen {
	if width <= 0 {
		width = math.MaxInt32
	}
	return &screen{out: bufio.NewWriter(w), width: width, color: color}
}

// Flush writes what is buffered, and returns the first error in writing.
func (s *screen) Flush() error { return s.out.Flush() }

// Line writes a line that is already escaped, fitted and painted.
func (s *screen) Line(line string) {
	s.started = true
	s.out.WriteString(line + "\n")
}

// Paint gives text the colour of a tone, if the screen has colour.
func (s *screen) Paint(tone view.Tone, text string) string {
	if !s.color || tone == view.Plain || text == "" {
		return text
	}
	return "\x1b[" + ansiStyles[tone] + "m" + text + "\x1b[0m"
}

// gap writes an empty line, unless nothing has been written yet.
func (s *screen) gap() {
	if s.started {
		s.Line("")
	}
}

// heading starts a section. The aside, which may be empty, follows the title if there is room.
func (s *screen) heading(title, aside string) {
	s.gap()
	title = s.Paint(bold, text.Fit(title, s.width))
	whole := title + gutter + s.Paint(view.Muted, text.Printable(aside))
	switch {
	case aside == "":
		s.Line(title)
	case text.Width(whole) <= s.width:
		s.Line(whole)
	default:
		s.Line(title)
		s.wrap("", view.Muted, aside)
	}
}

// wrap escapes text and breaks it into lines. The marker, such as "- ", hangs before the first, and may be painted.
func (s *screen) wrap(marker string, tone view.Tone, words string) {
	indent := text.Width(marker)
	for _, line := range text.Wrap(words, min(s.width, proseWidth)-indent) {
		s.Line(marker + s.Paint(tone, line))
		marker = strings.Repeat(" ", indent)
	}
}

// bullet wraps plain text after a painted marker.
func (s *screen) bullet(tone view.Tone, marker, words string) {
	s.wrap(s.Paint(tone, text.Printable(marker)), view.Plain, words)
}
