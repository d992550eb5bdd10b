package formats

import (
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A chart sets memory beside keys, since a few keys often hold most of the memory.
type chart struct {
	Title, NameTitle string
	Rows             []chartRow
}

type chartRow struct {
	Name                       string
	Tone                       view.Tone
	Memory, Share, Keys        string
	MemoryPercent, KeysPercent float64 // the lengths of its bars
	ArcStart, ArcLength        float64 // in hundredths of a donut
}

func newChart(t *view.Table, title string) *chart {
	const memory, share, keys = 0, 1, 2
	var total int64
	for _, row := range t.Rows {
		total += row.Cells[memory].Value
	}
	c := &chart{Title: title, NameTitle: t.NameTitle}
	memoryBars, keysBars := t.BarLengths(memory), t.BarLengths(keys)
	var start float64
	for i, row := range t.Rows {
		length := 100 * insight.Fraction(row.Cells[memory].Value, total)
		c.Rows = append(c.Rows, chartRow{
			Name: text.Clip(row.Name, view.LongestCell), Tone: row.Tone,
			Memory: row.Cells[memory].Text, Share: row.Cells[share].Text, Keys: row.Cells[keys].Text,
			MemoryPercent: 100 * memoryBars[i], KeysPercent: 100 * keysBars[i], ArcStart: start, ArcLength: length,
		})
		start += length
	}
	return c
}
