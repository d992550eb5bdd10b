package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// insideValues describes the values of the first families.
func (b *reportBuilder) insideValues() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		MemoryColumn, {Title: "Format", Words: true}, {Title: "Deflates to"}, {Title: "Copies"},
	}}
	for _, f := range insight.First(b.Families, b.families) {
		v := f.Values
		if v == nil {
			continue
		}
		var copies Cell
		if slices.Contains(f.Types, "string") {
			copies = percentCell(v.DuplicateShare)
		}
		t.Add(string(f.Pattern), Bytes(f.MemoryBytes), Text(string(v.Format)), percentCell(min(1, v.CompressedShare)), copies).Note = heaviestParts(v.Parts)
	}
	return linked("Values", t.Section("Inside the values", "with their heaviest parts, from a sample"))
}

// heaviestParts goes under a row, since a cell would cut a path short of the field that matters.
func heaviestParts(parts []report.ValuePart) string {
	var words []string
	for _, part := range insight.First(parts, 3) {
		words = append(words, percentCell(part.Share).Text+" "+string(part.Name))
	}
	return strings.Join(words, ", ")
}

func percentCell(share float64) Cell {
	return Cell{Text: fmt.Sprintf("%.0f%%", 100*share), Value: int64(1e6 * share)}
}
