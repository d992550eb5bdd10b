package formats

import (
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A pageTable is a view's, with its text cut to length and its empty columns gone.
type pageTable struct {
	Title, NameTitle string
	Columns          []pageColumn
	Rows             []row
	Remainder        *row
}

type pageColumn struct{ view.Column }

type row struct {
	view.Row
	Code  bool
	Cells []cell
}

type cell struct {
	pageColumn
	view.Cell
	Percent float64 // the length of its bar
}

// Class names the column's alignment, and the widths of screen that leave it out.
func (c pageColumn) Class() string {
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
	for _, r := range from.Rows {
		r.Name, r.Family = text.Clip(r.Name, view.LongestName), text.Clip(r.Family, view.LongestName)
		t.Rows = append(t.Rows, row{Row: r, Code: from.Code && !r.Remainder})
	}
	for at, heading := range from.Columns {
		if !from.Filled(at) {
			continue
		}
		t.Columns = append(t.Columns, pageColumn{heading})
		for i, length := range from.BarLengths(at) {
			c := cell{pageColumn{heading}, from.Rows[i].Cells[at], 100 * length}
			c.Text = text.Clip(c.Text, view.LongestName)
			t.Rows[i].Cells = append(t.Rows[i].Cells, c)
		}
	}
	if last := len(t.Rows) - 1; last >= 0 && t.Rows[last].Remainder {
		t.Rows, t.Remainder = t.Rows[:last], &t.Rows[last]
	}
	return t
}
