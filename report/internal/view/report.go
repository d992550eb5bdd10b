package view

import (
	"path"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A layout says how much of a report a format has room for. The numbers are rows.
type layout struct {
	families, keys, advisedKeys, usedKeys int
	shards, databases                     int
	parts, few                            int  // for any list of middling or of little interest
	tree                                  bool // the prefix tree in place of the families
	brief                                 bool // the encodings on one line
	page                                  bool // a map, commands, and one table of keys to sort
}

// ReportForTerminal lays a report out with the given rows in each list. With 0, it fits about two screens.
func ReportForTerminal(r *report.Report, rows int, tree bool) *Document {
	l := layout{families: 12, keys: 6, advisedKeys: 3, usedKeys: 3, shards: 8, databases: 3, parts: 8, few: 3, brief: true}
	if tree {
		l.families = 30
	}
	if n := rows; n > 0 {
		l = layout{families: n, keys: n, advisedKeys: n, usedKeys: n, shards: n, databases: n, parts: n, few: n}
	}
	l.tree = tree
	return document(r, l)
}

// ReportForMarkdown lays a report out for a ticket or a comment.
func ReportForMarkdown(r *report.Report) *Document {
	return document(r, layout{families: 20, keys: 10, advisedKeys: 10, usedKeys: 5, shards: 12, databases: 12, parts: 12, few: 5})
}

// ReportForPage lays a report out with at most the given rows in a table.
func ReportForPage(r *report.Report, rows int) *Document {
	d := document(r, layout{families: rows, keys: rows, usedKeys: rows / 4, shards: rows, databases: 12, parts: 9, few: 10, page: true})
	d.Title = text.Say(text.Clip(path.Base(strings.ReplaceAll(d.Title.String(), `\`, "/")), 80))
	d.About = append(d.About, "Memory is what a server allocates for the keys once it has loaded them. TTLs are counted from the time of the save.")
	return d
}

// A reportBuilder makes the sections of one report.
type reportBuilder struct {
	*report.Report
	layout
	commands insight.Commands
	familyOf func(*report.Key) string
}

func document(r *report.Report, l layout) *Document {
	b := &reportBuilder{r, l, insight.CommandsFor(r), familyFinder(r)}
	d := &Document{
		Kind: "Memory report", Title: title(r), Origin: origin(r), Notices: notices(r),
		Summary: b.summary(), Findings: b.findings(),
		About: []string{reconciliation(r)}, Caveats: caveats(r),
	}
	b.leadWithAdvice(d)
	d.Add(b.evictedFamilies(), b.ownerList(), b.projectedShards()) // a flag asked for these, so they come first
	if l.page && r.Totals.Keys > 0 {
		d.Add(b.treemap())
	}
	if l.tree {
		d.Add(b.prefixTree())
	} else {
		d.Add(b.familyList())
	}
	d.Add(b.changesSinceBaseline())
	if l.page {
		d.Add(b.mergedRankings())
	} else {
		d.Add(b.largestKeys(), b.otherLargeKeys())
	}
	d.Add(b.shardList(), b.slots(), b.hashTags())
	d.Add(b.typesAndEncodings()...)
	d.Add(
		b.databaseList(),
		b.timeToLive(),
		b.histogram("Key sizes", "Size", r.Histograms.Size),
		b.histogram("Time since last use", "Idle", r.Histograms.Idle),
		b.expiryPeaks(),
		b.consumerGroups(),
		b.idlestKeys(),
		b.hottestKeys(),
	)
	return d
}

// sizeColumns returns the columns that sizeCells fill, and then others.
func sizeColumns(others ...Column) []Column {
	return append([]Column{MemoryColumn, ShareColumn, KeysColumn}, others...)
}

// sizeCells returns memory, its share of the report's, keys, and then other cells.
func (b *reportBuilder) sizeCells(memory, keys int64, others ...Cell) []Cell {
	return append([]Cell{Bytes(memory), Share(memory, b.Totals.MemoryBytes), Count(keys)}, others...)
}

// markApproximate flags the count of keys in a row that starts with sizeCells.
func markApproximate(row *Row) {
	row.Cells[2].Text = "~" + row.Cells[2].Text
}

func linked(link string, s Section) Section {
	s.Link = link
	return s
}

func narrow(s Section) Section {
	s.Narrow = true
	return s
}

func (b *reportBuilder) findings() (notes Notes) {
	for _, found := range insight.Of(b.Report) {
		notes = append(notes, Note{Tone: toneOf(found.Severity), Headline: found.Headline, Detail: found.Detail, Command: b.commands.KeysWith(found.Flag)})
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
		tiles[0].Change = signedCell(total.MemoryBytes-before.MemoryBytes, text.Bytes)
		tiles[1].Change = signedCell(total.Keys-before.Keys, text.Count)
		tiles[2].Change = signedCell(total.NoTTLMemoryBytes-before.NoTTLMemoryBytes, text.Bytes)
		tiles[3].Change = signedCell(total.BigKeys-before.BigKeys, text.Count)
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
