package formats

import (
	"strings"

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
	Table       *pageTable
	Bars, Donut *chart
	Paragraph   *view.Paragraph
	Notes       view.Notes
	Facts       view.Facts
	Commands    string
	Treemap     *view.Treemap
	Timeline    *timeline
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
				one.Bars, drawn.Class = newChart(b, s.Title), "chart"
			case view.Donut:
				one.Donut, drawn.Class = newChart(b, s.Title), "chart"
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
