package view

import (
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

func (b *reportBuilder) findings() (notes Notes) {
	for _, found := range insight.Of(b.Report) {
		notes = append(notes, Note{Tone: ToneOf(found.Severity), Headline: found.Headline, Detail: found.Detail, Command: b.commands.KeysWith(found.Flag)})
	}
	return notes
}

func (b *reportBuilder) summary() Summary {
	total := &b.Totals
	if total.Keys == 0 && (b.Baseline == nil || b.Baseline.Totals.Keys == 0) {
		if len(notices(b.Report)) > 0 {
			return Summary{Headline: "No keys", Empty: "There is nothing to measure."}
		}
		return Summary{Headline: "No keys", Empty: "The server held no data when it saved."}
	}
	values, elements := text.Bytes(total.ValueBytes)+" of values", text.Counted(total.Elements, "element")
	tiles := []Tile{
		{Label: "Memory", Figure: text.Bytes(total.MemoryBytes), Note: values},
		{Label: "Keys", Figure: text.Count(total.Keys), Note: elements},
		{Label: "Never expires", Figure: text.Bytes(total.NoTTLMemoryBytes), Note: "in " + text.Counted(total.NoTTLKeys, "key")},
		{Label: "Big keys", Figure: text.Count(total.BigKeys)},
	}
	if len(b.Top.Memory) > 0 {
		tiles[3].Note = "largest key: " + text.Bytes(b.Top.Memory[0].MemoryBytes)
	}
	if b.Baseline != nil {
		before := &b.Baseline.Totals
		tiles[0].Change = Signed(total.MemoryBytes-before.MemoryBytes, text.Bytes)
		tiles[1].Change = Signed(total.Keys-before.Keys, text.Count)
		tiles[2].Change = Signed(total.NoTTLMemoryBytes-before.NoTTLMemoryBytes, text.Bytes)
		tiles[3].Change = Signed(total.BigKeys-before.BigKeys, text.Count)
	}
	if c := insight.KnownCapacity(b.Report); c != nil {
		full := fullCell(c)
		tiles = append(tiles, Tile{
			Label: text.Plural(int64(len(b.Sources)), "Full", "Fullest shard"), Figure: full.Text, Tone: full.Tone,
			Note: text.Bytes(c.UsedBytes) + " of " + text.Bytes(c.MaxMemoryBytes),
		})
	}
	if total.Keys == 0 {
		for i := range tiles {
			tiles[i].Change.Tone = Bad // this fall is no saving
		}
		return Summary{Headline: "No keys", Tiles: tiles}
	}
	return Summary{
		Headline: text.Bytes(total.MemoryBytes) + " in " + text.Counted(total.Keys, "key"),
		Details:  []string{elements, values},
		Tiles:    tiles,
		Lead:     b.largestFamilies(),
	}
}
