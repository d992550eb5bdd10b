package view

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

func (b *reportBuilder) ownerList() Section {
	t := &Table{NameTitle: "Owner", Columns: sizeColumns(noTTLColumn, Column{Title: "Big keys", Drop: 2})}
	cells := func(s *report.Stats) []Cell {
		return b.sizeCells(s.MemoryBytes, s.Keys, Bytes(s.NoTTLMemoryBytes), Count(s.BigKeys))
	}
	shown, rest := SplitRows(insight.Owners(b.Report), b.families)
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
