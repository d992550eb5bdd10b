package view

import (
	"cmp"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// The bounds on the text of a table, in characters.
const (
	LongestCell = 40  // on a terminal and in Markdown
	LongestName = 300 // of any text on a page
)

// A Table has rows of figures, each with a name that says what they measure.
// Every format leaves out a column whose cells are all empty.
type Table struct {
	Columns   []Column
	NameTitle string
	Code      bool  // the names come from the data, and are not our own labels
	Ranked    bool  // other text refers to its rows by their order, so a page neither sorts nor folds them
	Chart     Chart // how a page draws it
	Rows      []Row
}

// A Chart draws a table whose first columns are Memory, Share and Keys.
type Chart uint8

// The charts.
const (
	NoChart Chart = iota
	Bars
	Donut // of at most ten rows
)

// A Column heads some figures.
type Column struct {
	Title string
	Words bool // not numbers, so aligned left
	Drop  int  // lets a narrow screen leave the column out, the highest number first; with 0 it stays
	Bar   bool // its cells' values are also drawn as bars
	Sum   Sum
}

// A Sum says how a page spells the total of a column, for the rows that it has folded away. If empty, there is no total.
type Sum string

// The sums.
const (
	SumOfBytes        Sum = "bytes"
	SumOfCounts       Sum = "count"
	SumOfShares       Sum = "share"
	SumOfSignedBytes  Sum = "signed-bytes"
	SumOfSignedCounts Sum = "signed-count"
)

// The columns that open most tables.
var (
	MemoryColumn = Column{Title: "Memory", Sum: SumOfBytes}
	ShareColumn  = Column{Title: "Share", Bar: true, Sum: SumOfShares}
	KeysColumn   = Column{Title: "Keys", Sum: SumOfCounts}
)

// A Row has one cell for each column.
type Row struct {
	Cells     []Cell
	Name      string
	Tone      Tone // of the name, or of its bar in a chart
	Remainder bool // it sums the rows that were left out, and its Name is a label
	Big       bool
	Family    string // of a key, so that a page can search by it
	Note      string // goes under the row
	Command   string // lists or shows what the row stands for; only a page has room for it
}

// A Cell is one figure.
type Cell struct {
	Text    string
	Value   int64 // what the cell sorts by, and the length of its bar
	Tone    Tone
	Command string    // lists the keys that the figure counts, if they are fewer than the row's
	Heights []float64 // of a sparkline, from 0 to 1
}

// Text is a cell of words.
func Text(text string) Cell { return Cell{Text: text} }

// Bytes is a cell with a size.
func Bytes(n int64) Cell { return Cell{Text: text.Bytes(n), Value: n} }

// Count is a cell with a number of things.
func Count(n int64) Cell { return Cell{Text: text.Count(n), Value: n} }

// Share is a cell with a percentage. Its value is in billionths.
func Share(part, whole int64) Cell {
	return Cell{Text: text.Share(part, whole), Value: int64(1e9 * insight.Fraction(part, whole))}
}

// signedCell is a cell with a change, in which a rise is a warning.
func signedCell(change int64, format func(int64) string) Cell {
	switch {
	case change > 0:
		return Cell{Text: "+" + format(change), Value: change, Tone: Warn}
	case change < 0:
		return Cell{Text: format(change), Value: change, Tone: Good}
	}
	return Text("0")
}

// Add appends a row, and returns it until the next call. Columns past its cells stay empty.
func (t *Table) Add(name string, cells ...Cell) *Row {
	if t.Code {
		name = cmp.Or(name, text.EmptyName)
	}
	cells = append(cells, make([]Cell, len(t.Columns)-len(cells))...)
	t.Rows = append(t.Rows, Row{Name: name, Cells: cells})
	return &t.Rows[len(t.Rows)-1]
}

// AddRemainder appends the row that stands for n others, if there are any.
func (t *Table) AddRemainder(n int64, one, many string, cells ...Cell) {
	if n > 0 {
		t.Add(othersName(n, one, many), cells...).Remainder = true
	}
}

// othersName names a remainder, as in "3 other families".
func othersName(n int64, one, many string) string {
	return text.Count(n) + " other " + text.Plural(n, one, many)
}

// Section puts the table under a heading.
func (t *Table) Section(title, aside string) Section {
	return Section{Title: title, Aside: aside, Blocks: []Block{t}}
}

// Filled says whether any row has text in a column.
func (t *Table) Filled(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[column].Text != "" })
}

// BarLengths scales a column so that its longest bar is 1. A remainder gets no bar, since it would dwarf the rest.
func (t *Table) BarLengths(column int) []float64 {
	var longest int64
	for _, row := range t.Rows {
		if !row.Remainder {
			longest = max(longest, row.Cells[column].Value)
		}
	}
	lengths := make([]float64, len(t.Rows))
	for i, row := range t.Rows {
		if !row.Remainder {
			lengths[i] = insight.Fraction(row.Cells[column].Value, longest)
		}
	}
	return lengths
}

// splitRows parts the rows to show from those to sum. It never leaves just one, which takes as much room as its sum.
func splitRows[T any](all []T, n int) (shown, rest []T) {
	if len(all)-1 <= n {
		return all, nil
	}
	return all[:n], all[n:]
}

// sparkline is a cell that shows the shape of a series in at most width characters. A page draws it as a finer line.
func sparkline(series []int64, width int) Cell {
	blocks := []rune("▁▂▃▄▅▆▇█")
	var text []rune
	for _, height := range heights(series, width) {
		text = append(text, blocks[int(math.Round(height*float64(len(blocks)-1)))])
	}
	return Cell{Text: string(text), Tone: Accent, Heights: heights(series, 3*width)}
}

// heights samples a series, and scales it from 0 to 1. A wobble stays small, since 1 stands for at least a fifth of the largest value.
func heights(series []int64, most int) []float64 {
	low, high := slices.Min(series), slices.Max(series)
	span := float64(max(1, high-low, high/5))
	sampled := make([]float64, min(most, len(series)))
	for i := range sampled {
		sampled[i] = float64(series[i*(len(series)-1)/max(1, len(sampled)-1)]-low) / span
	}
	return sampled
}
