package view

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// changesSinceBaseline lists the families that changed most, with those that are gone and so have no other row.
func (b *reportBuilder) changesSinceBaseline() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		{Title: "Change", Sum: SumOfSignedBytes}, {Title: "Before", Drop: 1, Sum: SumOfBytes}, {Title: "Now", Drop: 2, Sum: SumOfBytes},
		{Title: "± Keys", Drop: 3, Sum: SumOfSignedCounts}, {Title: "Status", Words: true},
	}}
	// A fall may be a loss, so no change has the colour of good news.
	signed := func(change int64, format func(int64) string) Cell {
		return Cell{Text: Signed(change, format).Text, Value: change}
	}
	cells := func(c *report.Change) []Cell {
		return []Cell{
			signed(c.Growth(), text.Bytes), Bytes(c.Before.MemoryBytes), Bytes(c.After.MemoryBytes), signed(c.After.Keys-c.Before.Keys, text.Count),
		}
	}
	changes := insight.FamilyChanges(b.Report)
	aside := text.StatusCounts(changes)
	shown, rest := SplitRows(changes, b.keys)
	for _, c := range shown {
		status := Text(string(c.Status))
		if c.Approximate {
			status.Text += ", or in a broader row"
		} else if c.Status == report.StatusGone {
			status.Tone = Bad
		}
		t.Add(string(c.Pattern), append(cells(&c.Change), status)...)
	}
	t.AddRemainder(int64(len(rest)), "family", "families", cells(new(insight.SumChanges(rest)))...)
	return linked("Changes", t.Section("Since the baseline", aside))
}
