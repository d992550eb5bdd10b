package formats

import (
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A group is neighbouring sections that are all wide, or all narrow enough to share a grid.
type group struct {
	Narrow   bool
	Sections []section
}

type section struct {
	view.Section
	ID, Class string
	Blocks    []block
}

// A block has one field set, since a template cannot switch on a type.
type block struct {
	Table, Bars, Donut *pageTable
	Paragraph          *view.Paragraph
	Notes              view.Notes
	Facts              view.Facts
	Commands           string
	Treemap            *view.Treemap
	Timeline           *timeline
}

func groupsOf(sections []view.Section) (groups []group) {
	for _, s := range sections {
		drawn := newSection(s)
		narrow := s.Narrow || drawn.Class == "chart"
		if len(groups) == 0 || groups[len(groups)-1].Narrow != narrow {
			groups = append(groups, group{Narrow: narrow})
		}
		last := &groups[len(groups)-1]
		last.Sections = append(last.Sections, drawn)
	}
	return groups
}

func newSection(s view.Section) section {
	drawn := section{Section: s, ID: strings.ToLower(s.Link)}
	for _, b := range s.Blocks {
		var one block
		switch b := b.(type) {
		case *view.Table:
			switch b.Chart {
			case view.Bars:
				one.Bars, drawn.Class = newTable(b, s.Title), "chart"
			case view.Donut:
				one.Donut, drawn.Class = newTable(b, s.Title), "chart"
			default:
				one.Table, drawn.Class = newTable(b, s.Title), "listing"
				if b.Ranked {
					drawn.Class += " ranked"
				}
			}
		case view.Paragraph:
			one.Paragraph = &b
		case view.Notes:
			one.Notes = b
		case view.Facts:
			one.Facts = b
		case view.Commands:
			one.Commands = b.String()
		case *view.Timeline:
			one.Timeline = newTimeline(b)
		case *view.Treemap:
			one.Treemap, drawn.Class = b, "scripted"
		}
		drawn.Blocks = append(drawn.Blocks, one)
	}
	return drawn
}

// A pageTable is a view's, with its text cut to length and its empty columns gone.
type pageTable struct {
	Title, NameTitle string
	Columns          []cell // with no text
	Rows             []row
	Remainder        *row
}

type row struct {
	view.Row
	Code  bool
	Cells []cell
	// The arc of a donut, in hundredths.
	ArcStart, Arc float64
}

type cell struct {
	view.Column
	view.Cell
	Percent float64 // the length of its bar
}

// Class names the column's alignment, and the widths of screen that leave it out.
func (c cell) Class() string {
	class := "number"
	if c.Words {
		class = "words"
	}
	switch {
	case c.Drop >= 4:
		return class + " wide-only"
	case c.Drop >= 2:
		return class + " no-phone"
	}
	return class
}

func newTable(from *view.Table, title string) *pageTable {
	t := &pageTable{Title: title, NameTitle: from.NameTitle}
	var arcs float64
	for _, r := range from.Rows {
		r.Name, r.Family = text.Clip(r.Name, view.LongestName), text.Clip(r.Family, view.LongestName)
		drawn := row{Row: r, Code: from.Code && !r.Remainder, ArcStart: arcs}
		if from.Chart != view.NoChart {
			drawn.Name, drawn.Arc = text.Clip(r.Name, view.LongestCell), float64(r.Cells[1].Value)/1e7 // a share is in billionths
		}
		t.Rows, arcs = append(t.Rows, drawn), arcs+drawn.Arc
	}
	for at, heading := range from.Columns {
		if !from.Filled(at) {
			continue
		}
		t.Columns = append(t.Columns, cell{Column: heading})
		for i, length := range from.BarLengths(at) {
			c := cell{heading, from.Rows[i].Cells[at], 100 * length}
			c.Text = text.Clip(c.Text, view.LongestName)
			t.Rows[i].Cells = append(t.Rows[i].Cells, c)
		}
	}
	if last := len(t.Rows) - 1; last >= 0 && t.Rows[last].Remainder && from.Chart == view.NoChart {
		t.Rows, t.Remainder = t.Rows[:last], &t.Rows[last]
	}
	return t
}
