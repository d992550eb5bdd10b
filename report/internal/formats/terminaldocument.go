package formats

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// Table writes a document for a terminal.
func Table(w io.Writer, d *view.Document, t Terminal) error {
	s := t.screen(w)
	if d.Title != nil {
		s.heading(d.Title.String(), strings.Join(d.Origin, " · "))
	}
	s.facts("", d.Facts)
	for _, notice := range d.Notices {
		s.bullet(notice.Tone, strings.ToUpper(notice.Headline)+": ", notice.Detail.String())
		if notice.Command != "" {
			s.line(gutter + s.paint(view.Accent, text.Printable(notice.Command)))
		}
	}
	if d.Summary.Headline != "" {
		s.heading(d.Summary.Headline, strings.Join(d.Summary.Details, " · "))
	}
	if d.Summary.Lead != nil {
		s.paragraph(view.Paragraph{Text: d.Summary.Lead})
	}
	s.notes(d.Findings)
	for rest := d.Sections; len(rest) > 0; {
		if len(rest) > 1 && rest[0].Narrow && rest[1].Narrow {
			s.sideBySide(&rest[0], &rest[1])
			rest = rest[2:]
		} else {
			s.section(&rest[0])
			rest = rest[1:]
		}
	}
	if len(d.Warnings) > 0 {
		s.heading("Warnings", "")
	}
	for _, warning := range d.Warnings {
		s.notes(view.Notes{{Tone: view.Warn, Detail: warning}})
	}
	if len(d.About)+len(d.Caveats) > 0 {
		s.gap()
	}
	for _, text := range d.About {
		s.wrap("", view.Muted, text)
	}
	for _, caveat := range d.Caveats {
		s.bullet(view.Warn, "Note: ", caveat.String())
	}
	return s.out.Flush()
}

func (s *screen) section(section *view.Section) {
	s.heading(section.Title, section.Aside)
	for _, block := range section.Blocks {
		switch block := block.(type) {
		case *view.Table:
			s.table(block)
		case view.Paragraph:
			s.paragraph(block)
		case view.Notes:
			s.notes(block)
		case view.Facts:
			s.facts(gutter, block)
		case view.Commands:
			for _, command := range block {
				s.line(gutter + gutter + s.paint(view.Accent, text.Printable(command)))
			}
		}
	}
}

func (s *screen) paragraph(p view.Paragraph) {
	if p.Lead == "" {
		s.wrap(gutter, p.Tone, p.Text.String())
	} else {
		s.bullet(p.Tone, gutter+p.Lead+": ", p.Text.String())
	}
}

// toneMarkers tell the tones apart where there is no colour.
var toneMarkers = map[view.Tone]string{view.Good: "✓", view.Warn: "!", view.Bad: "‼"}

func (s *screen) notes(notes view.Notes) {
	for _, note := range notes {
		text := note.Detail.String()
		if note.Headline != "" {
			text = note.Headline + ". " + text
		}
		s.bullet(note.Tone, gutter+cmp.Or(toneMarkers[note.Tone], "-")+" ", text)
	}
}

func (s *screen) facts(indent string, facts view.Facts) {
	width := len("Elements") // so that the facts of most documents line up alike
	for _, fact := range facts {
		width = max(width, len(fact.Label))
	}
	for _, fact := range facts {
		label := fmt.Sprintf("%s%-*s%s", indent, width, text.Printable(fact.Label), gutter)
		s.wrap(s.paint(view.Muted, label), fact.Tone, fact.Text.String())
	}
}

// sideBySide draws two sections next to each other, with or without their bars, or failing that one after the other.
func (s *screen) sideBySide(left, right *view.Section) {
	const between = 4
	for _, bars := range []bool{true, false} {
		leftLines, leftWidth := s.linesOf(left, bars)
		rightLines, rightWidth := s.linesOf(right, bars)
		if leftWidth+between+rightWidth > min(s.width, proseWidth) {
			continue
		}
		s.gap()
		leftLines = append(leftLines, make([]string, max(0, len(rightLines)-len(leftLines)))...)
		for i, line := range leftLines {
			if i < len(rightLines) {
				line += strings.Repeat(" ", leftWidth+between-text.Width(line)) + rightLines[i]
			}
			s.line(line)
		}
		return
	}
	s.section(left)
	s.section(right)
}

// linesOf returns the lines that a section would take if it had all the room, and the width of the longest.
func (s *screen) linesOf(section *view.Section, bars bool) (lines []string, width int) {
	var words strings.Builder
	unbounded := Terminal{Color: s.color}.screen(&words)
	unbounded.noBars = !bars
	unbounded.section(section)
	_ = unbounded.out.Flush() // memory does not fail
	lines = strings.Split(strings.TrimSuffix(words.String(), "\n"), "\n")
	for _, line := range lines {
		width = max(width, text.Width(line))
	}
	return lines, width
}
