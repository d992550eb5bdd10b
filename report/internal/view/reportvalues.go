package view

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// insideValues describes the values of the first families.
func (b *reportBuilder) insideValues() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		MemoryColumn, {Title: "Format", Words: true}, {Title: "Deflates to"}, {Title: "Copies"}, {Title: "Heaviest part", Words: true, Drop: 1},
	}}
	for _, f := range insight.First(b.Families, b.families) {
		v := f.Values
		if v == nil {
			continue
		}
		var copies, part Cell
		if slices.Contains(f.Types, "string") {
			copies = percentCell(v.DuplicateShare)
		}
		if len(v.Parts) > 0 {
			part = Text(percentCell(v.Parts[0].Share).Text + " " + text.Clip(v.Parts[0].Name, 24))
		}
		t.Add(f.Pattern, Bytes(f.MemoryBytes), Text(string(v.Format)), percentCell(min(1, v.CompressedShare)), copies, part)
	}
	return linked("Values", t.Section("Inside the values", "from a sample"))
}

func percentCell(share float64) Cell {
	return Cell{Text: fmt.Sprintf("%.0f%%", 100*share), Value: int64(1e6 * share)}
}
