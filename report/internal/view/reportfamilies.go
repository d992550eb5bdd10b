package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

var noTTLColumn = Column{Title: "No TTL", Drop: 1, Sum: SumOfBytes}

const approximateAside = "~ may be short: some keys count in a broader row"

// familyList has a row for each of the first families, in their order, and then a remainder.
func (b *reportBuilder) familyList() Section {
	slack, average := Column{Title: "Live slack", Drop: 1}, Column{Title: "Average", Drop: 3}
	library := Column{Title: "Library", Words: true, Drop: 1} // the last to go, since it says whose the keys are
	if b.page {
		// A phone has no room for these, and a tablet only for the last.
		slack.Drop, average.Drop, library.Drop = 4, 4, 2
	}
	t := &Table{NameTitle: "Family", Code: true, Columns: sizeColumns([]Column{
		{Title: "Change"}, slack, average, {Title: "Largest", Drop: 4}, noTTLColumn, {Title: "Type", Words: true, Drop: 2}, library,
	}...)}
	aside := ""
	shown, rest := SplitRows(b.Families, b.families)
	for i := range shown {
		f := &shown[i]
		row := t.Add(string(f.Pattern), b.familyCells(f)...)
		row.Command = b.commands.KeysOf(f.Pattern)
		if f.NoTTLKeys > 0 {
			row.Cells[slices.Index(t.Columns, noTTLColumn)].Command = b.commands.NoTTLKeysOf(f.Pattern)
		}
		if f.Approximate {
			markApproximate(row)
			aside = approximateAside
		}
		if b.page && f.Pattern.IsRemainder() && !f.Group {
			row.Note = "names that fit no narrower family, though the pattern selects those too"
		}
	}
	t.AddRemainder(int64(len(rest)), "family", "families", b.familyCells(sumFamilies(rest))...)
	if b.page {
		aside = cmp.Or(aside, "keys whose names differ only in their identifiers")
	}
	return linked("Families", t.Section("Families", aside))
}

func (b *reportBuilder) familyCells(f *report.Family) []Cell {
	return b.sizeCells(f.MemoryBytes, f.Keys, changeCell(f), b.slackCell(f), Bytes(f.MemoryBytes/max(f.Keys, 1)), Bytes(f.LargestKeyBytes),
		Bytes(f.NoTTLMemoryBytes), Text(typesOf(f)), Text(f.Library))
}

// slackCell is empty unless the slack is large, both for the family and for the data set.
func (b *reportBuilder) slackCell(f *report.Family) Cell {
	const leastBytes = 64 << 10
	if f.LiveSlackBytes < max(leastBytes, f.MemoryBytes/4, b.Totals.MemoryBytes/100) {
		return Cell{}
	}
	return Bytes(f.LiveSlackBytes)
}

func sumFamilies(families []report.Family) *report.Family {
	var sum report.Family
	for i := range families {
		f := &families[i]
		sum.Add(&f.Stats)
		sum.LiveSlackBytes += f.LiveSlackBytes
		sum.LargestKeyBytes = max(sum.LargestKeyBytes, f.LargestKeyBytes)
		if f.Before != nil {
			sum.Before = cmp.Or(sum.Before, new(report.Stats))
			sum.Before.Add(f.Before)
		}
	}
	return &sum
}

func typesOf(f *report.Family) string {
	if len(f.Types) > 2 {
		return text.Counted(int64(len(f.Types)), "type")
	}
	return strings.Join(f.Types, ",")
}

// changeCell is a family's change in memory since the baseline.
func changeCell(f *report.Family) Cell {
	switch {
	case f.Before == nil:
		return Cell{}
	case f.Before.Keys == 0:
		return Cell{Text: "new", Value: insight.Growth(f), Tone: Warn}
	}
	return Signed(insight.Growth(f), text.Bytes)
}

// largestFamilies names the first family, and the next if there is one.
func (b *reportBuilder) largestFamilies() text.Phrase {
	switch len(b.Families) {
	case 0:
		return nil
	case 1:
		return text.Say("Every key is of the family ").Name(string(b.Families[0].Pattern)).Then(".")
	}
	first, second, total := &b.Families[0], &b.Families[1], b.Totals.MemoryBytes
	return text.Say("The largest family is ").Name(string(first.Pattern)).Then(fromLibrary(first), ", with ", text.Share(first.MemoryBytes, total), " of the memory. Next is ").
		Name(string(second.Pattern)).Then(fromLibrary(second), ", with ", text.Share(second.MemoryBytes, total), ".")
}

func fromLibrary(f *report.Family) string {
	if f.Library == "" {
		return ""
	}
	return " from " + text.Clip(f.Library, LongestCell)
}
