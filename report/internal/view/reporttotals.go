package view

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// statsCells are sizeCells, elements, value bytes, and the memory that never expires.
func (b *reportBuilder) statsCells(s *report.Stats) []Cell {
	return b.sizeCells(s.MemoryBytes, s.Keys, Count(s.Elements), Bytes(s.ValueBytes), Bytes(s.NoTTLMemoryBytes))
}

// partTable lists the first n parts, and a remainder. The nouns name one part and several.
func (b *reportBuilder) partTable(one, many string, parts []insight.Part, n int) *Table {
	t := &Table{NameTitle: text.Capitalized(one), Chart: Bars, Columns: sizeColumns([]Column{
		{Title: "Elements", Drop: 3}, {Title: "Values", Drop: 4}, {Title: "No TTL", Drop: 2}, {Title: "Big", Drop: 1},
	}...)}
	cells := func(s report.Stats) []Cell { return append(b.statsCells(&s), bigCell(s.BigKeys)) }
	shown, rest := splitRows(parts, n)
	for _, part := range shown {
		t.Add(part.Name, cells(part.Stats)...)
	}
	t.AddRemainder(int64(len(rest)), one, many, cells(insight.Sum(rest))...)
	return t
}

// bigCell is empty if there are no big keys.
func bigCell(n int64) Cell {
	if n == 0 {
		return Cell{}
	}
	return Cell{Text: text.Count(n), Value: n, Tone: Bad}
}

func (b *reportBuilder) typesAndEncodings() []Section {
	const briefEncodings = 5
	table := b.partTable("type", "types", insight.Types(b.Report), b.parts)
	table.Chart = Donut
	types := linked("Charts", table.Section("Types", ""))
	if !b.brief {
		return []Section{types, b.partTable("encoding", "encodings", insight.Encodings(b.Report), b.parts).Section("Encodings", "")}
	}
	var shares []string
	for _, row := range b.partTable("encoding", "encodings", insight.Encodings(b.Report), briefEncodings).Rows {
		shares = append(shares, row.Name+" "+row.Cells[1].Text)
	}
	types.Blocks = append(types.Blocks, Paragraph{Lead: "By encoding", Tone: Muted, Text: text.Say(strings.Join(shares, ", "))})
	return []Section{types}
}

// databaseList is empty if every key is in database 0.
func (b *reportBuilder) databaseList() Section {
	var parts []insight.Part
	if len(b.Databases) != 1 || b.Databases[0].DB != 0 {
		parts = insight.Databases(b.Report)
	}
	for i := range parts {
		parts[i].Name = "db" + parts[i].Name
	}
	return b.partTable("database", "databases", parts, b.databases).Section("Databases", "")
}

// histogram leaves out the empty buckets.
func (b *reportBuilder) histogram(title, measure string, buckets []report.Bucket) Section {
	const most = 32 // more than any histogram of ours has; it bounds a saved report's
	t := &Table{NameTitle: measure, Chart: Bars, Columns: sizeColumns()}
	for _, bucket := range insight.First(buckets, most) {
		if bucket.Keys == 0 {
			continue
		}
		row := t.Add(bucket.Label, b.sizeCells(bucket.MemoryBytes, bucket.Keys)...)
		if b.page && slices.Contains([]string{report.BucketNoTTL, report.BucketExpired, report.BucketAbsurd}, bucket.Label) {
			row.Tone = Warn
		}
	}
	return narrow(t.Section(title, ""))
}

func (b *reportBuilder) ownerList() Section {
	t := &Table{NameTitle: "Owner", Columns: sizeColumns(noTTLColumn, Column{Title: "Big keys", Drop: 2})}
	cells := func(s *report.Stats) []Cell {
		return b.sizeCells(s.MemoryBytes, s.Keys, Bytes(s.NoTTLMemoryBytes), Count(s.BigKeys))
	}
	shown, rest := splitRows(insight.Owners(b.Report), b.families)
	for i := range shown {
		t.Add(shown[i].Name, cells(&shown[i].Stats)...)
	}
	t.AddRemainder(int64(len(rest)), "owner", "owners", cells(new(insight.Sum(rest)))...)
	aside := "as the policy names them"
	if len(b.Owners) == 1 && b.Owners[0].Owner == "" {
		aside = "the policy names none; give a family an owner with \"owner: TEAM\""
	}
	return linked("Owners", t.Section("Owners", aside))
}
