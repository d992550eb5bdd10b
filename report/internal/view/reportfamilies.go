package view

import (
	"cmp"
	"fmt"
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
	shown, rest := splitRows(b.Families, b.families)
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
	return signedCell(insight.Growth(f), text.Bytes)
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

// changesSinceBaseline lists the families that changed most, with those that are gone and so have no other row.
func (b *reportBuilder) changesSinceBaseline() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		{Title: "Change", Sum: SumOfSignedBytes}, {Title: "Before", Drop: 1, Sum: SumOfBytes}, {Title: "Now", Drop: 2, Sum: SumOfBytes},
		{Title: "± Keys", Drop: 3, Sum: SumOfSignedCounts}, {Title: "Status", Words: true},
	}}
	// A fall may be a loss, so no change has the colour of good news.
	signed := func(change int64, format func(int64) string) Cell {
		return Cell{Text: signedCell(change, format).Text, Value: change}
	}
	cells := func(c *report.Change) []Cell {
		return []Cell{
			signed(c.Growth(), text.Bytes), Bytes(c.Before.MemoryBytes), Bytes(c.After.MemoryBytes), signed(c.After.Keys-c.Before.Keys, text.Count),
		}
	}
	changes := insight.FamilyChanges(b.Report)
	aside := text.StatusCounts(changes)
	shown, rest := splitRows(changes, b.keys)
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

// evictedFamilies lists what goes to get under the limit, or what goes first.
func (b *reportBuilder) evictedFamilies() Section {
	e := b.Eviction
	if e == nil {
		return new(Table).Section("", "")
	}
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{MemoryColumn, KeysColumn, {Title: "Of its keys", Bar: true}}}
	keys := map[report.Pattern]int64{}
	for i := range b.Families {
		keys[b.Families[i].Pattern] = b.Families[i].Keys
	}
	shown, rest := splitRows(e.Families, b.families)
	for _, f := range shown {
		t.Add(string(f.Pattern), Bytes(f.MemoryBytes), Count(f.Keys), Share(f.Keys, keys[f.Pattern]))
	}
	var restKeys, restBytes int64
	for _, f := range rest {
		restKeys, restBytes = restKeys+f.Keys, restBytes+f.MemoryBytes
	}
	t.AddRemainder(int64(len(rest)), "family", "families", Bytes(restBytes), Count(restKeys))
	title, aside := "Evicted first", "estimated, to make room for a tenth of the limit"
	switch {
	case e.WritesFail:
		title, aside = "Evicted", "all that may go, and still not enough"
	case e.OverLimit:
		title, aside = "Evicted", "estimated, to get under the limit"
	}
	if e.Missing != "" {
		aside += ", as if keys went at random"
	}
	return linked("Eviction", t.Section(title, aside))
}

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
