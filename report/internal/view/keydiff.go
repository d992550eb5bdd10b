package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// KeyDiff lays out a comparison of contents, with at most rows families. Those that are the same are summed.
func KeyDiff(d *report.KeyDiff, rows int) *Document {
	doc := &Document{Title: text.Say(keyVerdict(d.Totals)), Facts: sideFacts(d.Sources, d.Settings)}
	if d.Totals.Differences() > 0 {
		doc.Add(familyTallies(d.Families, rows), keyDifferences(d))
	}
	if d.Elements != nil {
		doc.Add(elementDifferences(d.Elements))
	}
	about := "Types, values and expiry times are compared, the times to within " + (time.Duration(d.TTLToleranceMs) * time.Millisecond).String() + "."
	if d.ExpiredKeys > 0 {
		about += " " + text.Counted(d.ExpiredKeys, "key") + " had expired by the later save, which is no difference."
	}
	doc.About = []string{about}
	if d.Totals.Differences() > 0 && d.Totals.Differences()+d.Totals.Same > 1 {
		doc.About = append(doc.About, "-f jsonl lists every key that differs. Select one with --match to see which of its elements do.")
	}
	return doc
}

func keyVerdict(t report.Tally) string {
	differ, all := t.Differences(), t.Differences()+t.Same
	switch {
	case all == 0:
		return "There are no keys to compare"
	case differ == 0 && all == 1:
		return "The key is the same"
	case all == 1:
		return "The key was" + strings.TrimPrefix(tallyWords(t), "1")
	case differ == 0:
		return "All " + text.Count(all) + " keys are the same"
	}
	return text.Count(differ) + " of " + text.Counted(all, "key") + text.Plural(differ, " differs: ", " differ: ") + tallyWords(t)
}

func tallyWords(t report.Tally) string {
	var words []string
	for i, n := range [...]int64{t.Removed, t.Changed, t.Added} {
		if n > 0 {
			words = append(words, text.Count(n)+[...]string{" removed", " changed", " added"}[i])
		}
	}
	return strings.Join(words, ", ")
}

var statusTones = map[report.Status]Tone{report.StatusRemoved: Bad, report.StatusChanged: Warn, report.StatusAdded: Accent}

func familyTallies(families []report.FamilyTally, rows int) Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{{Title: "Removed"}, {Title: "Changed"}, {Title: "Added"}, {Title: "Same"}}}
	cell := func(n int64, status report.Status) Cell {
		if n == 0 {
			return Cell{}
		}
		return Cell{Text: text.Count(n), Value: n, Tone: statusTones[status]}
	}
	cells := func(tally report.Tally) []Cell {
		return []Cell{cell(tally.Removed, report.StatusRemoved), cell(tally.Changed, report.StatusChanged), cell(tally.Added, report.StatusAdded), Count(tally.Same)}
	}
	differing := slices.IndexFunc(families, func(f report.FamilyTally) bool { return f.Differences() == 0 })
	if differing >= 0 {
		rows = min(rows, differing)
	}
	shown, rest := families[:min(rows, len(families))], families[min(rows, len(families)):]
	for _, f := range shown {
		t.Add(string(f.Pattern), cells(f.Tally)...)
	}
	var others report.Tally
	for _, f := range rest {
		others.Add(&f.Tally)
	}
	t.AddRemainder(int64(len(rest)), "family", "families", cells(others)...)
	return t.Section("Families", "")
}

func differenceColumns(more ...Column) []Column {
	return append([]Column{{Title: "Status", Words: true}, {Title: "In", Words: true}}, more...)
}

func differenceCells(d report.Difference, value string, more ...Cell) []Cell {
	var changes []string
	for _, aspect := range d.Changes {
		changes = append(changes, cmp.Or(map[report.Aspect]string{report.AspectTTL: "TTL", report.AspectValue: value}[aspect], string(aspect)))
	}
	return append([]Cell{{Text: string(d.Status), Tone: statusTones[d.Status]}, Text(strings.Join(changes, ", "))}, more...)
}

func keyDifferences(d *report.KeyDiff) Section {
	t := &Table{NameTitle: "Key", Code: true, Columns: differenceColumns(Column{Title: "DB"})}
	showDB := slices.ContainsFunc(d.Examples, func(k report.KeyDifference) bool { return k.DB != 0 })
	for _, k := range d.Examples {
		var db Cell
		if showDB {
			db = Text(strconv.Itoa(k.DB))
		}
		t.Add(text.KeyName(&report.Key{KeyName: k.KeyName}), differenceCells(k.Difference, "value", db)...)
	}
	if shown, all := int64(len(d.Examples)), d.Totals.Differences(); shown < all {
		return t.Section("Keys", text.Count(shown)+" of "+text.Count(all))
	}
	return t.Section("Keys", "")
}

func elementDifferences(d *report.ElementDiff) Section {
	t := &Table{NameTitle: "Element", Code: true, Columns: differenceColumns(Column{Title: "Kind", Words: true})}
	for _, e := range d.Examples {
		value := cmp.Or(map[report.ElementKind]string{"member": "score", "group": "last delivered", "pending": "consumer"}[e.Kind], "value")
		name := string(e.Name) + e.Position
		switch e.Kind {
		case "pending":
			name = e.Position + " in " + string(e.Name)
		case "last-id", "next-index":
			name = "-"
		}
		t.Add(name, differenceCells(e.Difference, value, Text(string(e.Kind)))...)
	}
	return t.Section("Elements", tallyWords(d.Tally)+", "+text.Count(d.Same)+" the same")
}
