package formats

import (
	"bufio"
	"cmp"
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

// A screen writes lines that fit a terminal. A failed write is reported when it is flushed.
type screen struct {
	out     *bufio.Writer
	width   int
	color   bool
	noBars  bool
	started bool
}

// A Terminal describes where text for people is shown.
type Terminal struct {
	Width int  // in columns; with 0, as for a pipe, no name is cut
	Color bool // use ANSI styles
}

func (t Terminal) screen(w io.Writer) *screen {
	return &screen{out: bufio.NewWriter(w), width: cmp.Or(max(t.Width, 0), math.MaxInt32), color: t.Color}
}

// line writes a line that is already escaped, fitted and painted.
func (s *screen) line(line string) {
	s.started = true
	s.out.WriteString(line + "\n")
}

// paint gives text the colour of a tone, if the screen has colour.
func (s *screen) paint(tone view.Tone, text string) string {
	if !s.color || tone == view.Plain || text == "" {
		return text
	}
	return "\x1b[" + ansiStyles[tone] + "m" + text + "\x1b[0m"
}

// gap writes an empty line, unless nothing has been written yet.
func (s *screen) gap() {
	if s.started {
		s.line("")
	}
}

// heading starts a section. The aside, which may be empty, follows the title if there is room.
func (s *screen) heading(title, aside string) {
	s.gap()
	title = s.paint(bold, text.Fit(title, s.width))
	whole := title + gutter + s.paint(view.Muted, text.Printable(aside))
	switch {
	case aside == "":
		s.line(title)
	case text.Width(whole) <= s.width:
		s.line(whole)
	default:
		s.line(title)
		s.wrap("", view.Muted, aside)
	}
}

// wrap escapes text and breaks it into lines. The marker, such as "- ", hangs before the first, and may be painted.
func (s *screen) wrap(marker string, tone view.Tone, words string) {
	indent := text.Width(marker)
	for _, line := range text.Wrap(words, min(s.width, proseWidth)-indent) {
		s.line(marker + s.paint(tone, line))
		marker = strings.Repeat(" ", indent)
	}
}

// bullet wraps plain text after a painted marker.
func (s *screen) bullet(tone view.Tone, marker, words string) {
	s.wrap(s.paint(tone, text.Printable(marker)), view.Plain, words)
}
