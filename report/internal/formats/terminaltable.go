package formats

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// roomForNames is the width that a table frees for its names, by dropping columns, unless they need less.
const roomForNames = 28

// A terminalColumn is one of a table's, or the bars or badges beside one, with a cell for each row.
type terminalColumn struct {
	view.Column
	cells []view.Cell
	width int
}

// table writes the figures first and the name last, so that no name can push a figure out of line.
func (s *screen) table(t *view.Table) {
	if len(t.Rows) == 0 {
		return
	}
	columns, room := s.fitColumns(t)
	var titles strings.Builder
	for _, c := range columns {
		titles.WriteString(s.pad(&c, view.Muted, strings.ToUpper(c.Title)))
	}
	s.rowLine(titles.String(), view.Muted, strings.ToUpper(t.NameTitle), room)
	underRow := s.paint(view.Muted, gutter+gutter+"└ ")
	for i, row := range t.Rows {
		tone := view.Plain
		if row.Remainder {
			tone = view.Muted
		}
		var figures strings.Builder
		for _, c := range columns {
			figures.WriteString(s.pad(&c, cmp.Or(c.cells[i].Tone, tone), c.cells[i].Text))
		}
		s.rowLine(figures.String(), cmp.Or(row.Tone, tone), row.Name, room)
		if row.Note != "" {
			s.wrap(underRow, view.Muted, row.Note)
		}
	}
}

func (s *screen) rowLine(figures string, tone view.Tone, name string, room int) {
	const leastRoom = 8
	s.line(strings.TrimRight(figures+gutter+s.paint(tone, text.Fit(name, max(room, leastRoom))), " "))
}

// pad returns a gutter and a cell.
func (s *screen) pad(c *terminalColumn, tone view.Tone, words string) string {
	words = text.Fit(words, view.LongestCell)
	padding := strings.Repeat(" ", c.width-text.Width(words))
	if c.Words {
		return gutter + s.paint(tone, words) + padding
	}
	return gutter + padding + s.paint(tone, words)
}

// fitColumns picks the columns to show, and says how much room they leave for the names.
func (s *screen) fitColumns(t *view.Table) (columns []terminalColumn, room int) {
	columns, room = s.columnsOf(t), s.width-len(gutter)
	for _, c := range columns {
		room -= len(gutter) + c.width
	}
	needed := len(t.NameTitle)
	for _, row := range t.Rows {
		needed = max(needed, text.Width(text.Fit(row.Name, view.LongestCell)))
	}
	for len(columns) > 0 && room < min(needed, roomForNames) {
		least := 0
		for i, c := range columns {
			if c.Drop > columns[least].Drop {
				least = i
			}
		}
		if columns[least].Drop == 0 {
			break
		}
		room += len(gutter) + columns[least].width
		columns = slices.Delete(columns, least, least+1)
	}
	return columns, room
}

// columnsOf returns the columns that have any text.
func (s *screen) columnsOf(t *view.Table) (columns []terminalColumn) {
	add := func(heading view.Column, cellOf func(row int) view.Cell) {
		c := terminalColumn{Column: heading}
		for i := range t.Rows {
			c.cells = append(c.cells, cellOf(i))
			c.width = max(c.width, text.Width(text.Fit(c.cells[i].Text, view.LongestCell)))
		}
		if c.width > 0 {
			c.width = max(c.width, text.Width(text.Printable(c.Title)))
			columns = append(columns, c)
		}
	}
	for at, heading := range t.Columns {
		add(heading, func(i int) view.Cell { return t.Rows[i].Cells[at] })
		if heading.Bar && !s.noBars {
			lengths := t.BarLengths(at)
			add(view.Column{Words: true, Drop: math.MaxInt}, func(i int) view.Cell { return bar(lengths[i]) })
		}
	}
	add(view.Column{Words: true}, func(i int) view.Cell {
		if t.Rows[i].Big {
			return view.Cell{Text: "big", Tone: view.Bad}
		}
		return view.Cell{}
	})
	return columns
}

// bar draws a length from 0 to 1, in eighths of a column.
func bar(length float64) view.Cell {
	const columns = 8
	eighths := int(math.Round(length * columns * 8))
	text := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
	return view.Cell{Text: text, Tone: view.Accent}
}
