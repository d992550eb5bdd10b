package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Diff lays a diff out with at most rows names in each list, or 15 if rows is 0.
func Diff(d *report.Diff, rows int) *Document {
	rows = cmp.Or(rows, 15)
	doc := &Document{Title: text.Say(headline(d)), Facts: sideFacts(d.Sources, d.Settings)}
	doc.About = []string{"This compares sizes. To compare what each key holds, use diff --keys."}
	for _, w := range d.Warnings {
		doc.Warnings = append(doc.Warnings, text.Warning(w))
	}
	changed := slices.DeleteFunc(slices.Clone(d.Families), func(f report.FamilyChange) bool { return f.Status == report.StatusUnchanged })
	// A small family that came or went is news, although it ranks low.
	turnover := slices.DeleteFunc(slices.Clone(changed[min(rows, len(changed)):]), func(f report.FamilyChange) bool { return !cameOrWent(f.Status) })
	doc.Add(
		totals(&d.Totals),
		families("Families", text.StatusCounts(d.Families), changed, rows),
		families("Smaller families that came or went", "", turnover, rows),
		keyChanges("Top keys that grew", d.Keys, +1, rows),
		keyChanges("Top keys that shrank", d.Keys, -1, rows),
		types(d.Types),
		databases(d.Databases),
	)
	return doc
}

func sideFacts(sources report.DiffSources, s report.Settings) Facts {
	facts := append(Facts{{Label: "Old", Text: describeSide(sources.Before)}, {Label: "New", Text: describeSide(sources.After)}}, selectionFacts(s.Filters)...)
	if hidden := text.Hidden(s.Masked, s.Redacted); hidden != "" {
		facts = append(facts, Fact{Label: "Names", Text: text.Say(hidden)})
	}
	return facts
}

func cameOrWent(s report.Status) bool { return s == report.StatusNew || s == report.StatusGone }

// addRow appends a row that opens with a change and its percentage, both in the tone of its direction.
func addRow(t *Table, name string, growth int64, format func(int64) string, percent string, others ...Cell) *Row {
	change := signedCell(growth, format)
	change.Tone = map[int]Tone{+1: Bad, 0: Muted, -1: Good}[cmp.Compare(growth, 0)]
	return t.Add(name, append([]Cell{change, {Text: percent, Tone: change.Tone}}, others...)...)
}

func totals(c *report.Change) Section {
	t := &Table{NameTitle: "Measure", Columns: []Column{{Title: "Change"}, {Title: "%"}, {Title: "Old", Drop: 1}, {Title: "New"}}}
	add := func(name string, format func(int64) string, before, after int64) {
		if before > 0 || after > 0 {
			addRow(t, name, after-before, format, percentChange(before, after), Text(format(before)), Text(format(after)))
		}
	}
	add("memory", text.Bytes, c.Before.MemoryBytes, c.After.MemoryBytes)
	add("memory with no TTL", text.Bytes, c.Before.NoTTLMemoryBytes, c.After.NoTTLMemoryBytes)
	add("keys", text.Count, c.Before.Keys, c.After.Keys)
	add("keys with no TTL", text.Count, c.Before.NoTTLKeys, c.After.NoTTLKeys)
	add("big keys", text.Count, c.Before.BigKeys, c.After.BigKeys)
	add("expired keys", text.Count, c.Before.ExpiredKeys, c.After.ExpiredKeys)
	add("elements", text.Count, c.Before.Elements, c.After.Elements)
	return t.Section("Totals", "")
}

func changeTable(nameTitle string) *Table {
	return &Table{NameTitle: nameTitle, Code: true, Columns: []Column{
		{Title: "Change"}, {Title: "%"}, {Title: "Old", Drop: 4}, {Title: "New", Drop: 1}, {Title: "Keys", Drop: 3}, {Title: "± Keys", Drop: 2},
	}}
}

// addChange appends a row to a changeTable.
func addChange(t *Table, name string, c *report.Change) *Row {
	return addRow(t, name, c.Growth(), text.Bytes, percentChange(c.Before.MemoryBytes, c.After.MemoryBytes),
		Bytes(c.Before.MemoryBytes), Bytes(c.After.MemoryBytes),
		Count(c.After.Keys), Text(signedCell(c.After.Keys-c.Before.Keys, text.Count).Text))
}

func families(title, aside string, changes []report.FamilyChange, limit int) Section {
	t := changeTable("Family")
	shown := insight.First(changes, limit)
	for i := range shown {
		f := &shown[i]
		row := addChange(t, string(f.Pattern), &f.Change)
		if cameOrWent(f.Status) {
			row.Cells[1].Text = string(f.Status)
		}
		if f.Approximate {
			row.Cells[0], row.Cells[1], row.Cells[len(row.Cells)-1] = Cell{Text: "~", Tone: Muted}, Cell{}, Cell{}
		}
	}
	if rest := changes[len(shown):]; len(rest) > 0 {
		addChange(t, othersName(int64(len(rest)), "family", "families"), new(insight.SumChanges(rest))).Remainder = true
	}
	if slices.ContainsFunc(shown, func(f report.FamilyChange) bool { return f.Approximate }) {
		aside = strings.TrimPrefix(aside+"; ~ cannot be told, since some keys may count in a broader row", "; ")
	}
	return t.Section(title, aside)
}

func types(changes []report.TypeChange) Section {
	t := changeTable("Type")
	for _, c := range changes {
		if c.Before != c.After {
			addChange(t, c.Type, &c.Change)
		}
	}
	return t.Section("Types", "")
}

func databases(changes []report.DatabaseChange) Section {
	t := changeTable("Database")
	for _, c := range changes {
		if len(changes) > 1 && c.Before != c.After {
			addChange(t, fmt.Sprint(c.DB), &c.Change)
		}
	}
	return t.Section("Databases", "")
}

// keyChanges lists the keys whose growth has the given sign.
func keyChanges(title string, changes []report.KeyChange, sign int64, limit int) Section {
	changes = slices.DeleteFunc(slices.Clone(changes), func(k report.KeyChange) bool { return k.GrowthBytes*sign < 0 })
	t := &Table{NameTitle: "Key", Code: true, Columns: []Column{
		{Title: "Change"}, {Title: "%"}, {Title: "Old", Drop: 2}, {Title: "New", Drop: 1}, {Title: "Type", Words: true, Drop: 3}, {Title: "DB"},
	}}
	var asides []string
	if len(changes) > limit {
		asides = append(asides, text.Count(int64(limit))+" of "+text.Count(int64(len(changes))))
		changes = changes[:limit]
	}
	if slices.ContainsFunc(changes, isBounded) {
		asides = append(asides, "? is not in that side's top lists, so the change is at least this")
	}
	showDB := slices.ContainsFunc(changes, func(k report.KeyChange) bool { return k.DB != 0 })
	for _, k := range changes {
		addKeyChange(t, k, showDB)
	}
	return t.Section(title, strings.Join(asides, "; "))
}

func isBounded(k report.KeyChange) bool {
	return k.Status == report.StatusEntered || k.Status == report.StatusLeft
}

func addKeyChange(t *Table, k report.KeyChange, showDB bool) {
	memory := func(side *report.Key) Cell {
		switch {
		case side != nil:
			return Bytes(side.MemoryBytes)
		case isBounded(k):
			return Text("?")
		}
		return Bytes(0)
	}
	var percent, db string
	if k.Before != nil && k.After != nil {
		percent = percentChange(k.Before.MemoryBytes, k.After.MemoryBytes)
	} else if !isBounded(k) {
		percent = string(k.Status)
	}
	if showDB {
		db = fmt.Sprint(k.DB)
	}
	known := cmp.Or(k.After, k.Before)
	addRow(t, text.KeyName(known), k.GrowthBytes, text.Bytes, percent, memory(k.Before), memory(k.After), Text(known.Type), Text(db))
}

// percentChange is empty if there was nothing before. It gives a large rise as a factor.
func percentChange(before, after int64) string {
	switch {
	case before == 0 || before == after:
		return ""
	case after/before >= 10:
		return "×" + text.Count(after/before)
	case 2000*max(after-before, before-after) <= before:
		return "<0.1%" // the change beside it has the sign
	case after > before:
		return "+" + text.Share(after-before, before)
	}
	return "-" + text.Share(before-after, before)
}

// headline says the outcome in a sentence.
func headline(d *report.Diff) string {
	before, after := d.Totals.Before.MemoryBytes, d.Totals.After.MemoryBytes
	s := "Memory is unchanged at " + text.Bytes(after)
	if after > before {
		s = fmt.Sprintf("Memory grew by %s to %s", text.Bytes(after-before), text.Bytes(after))
	} else if after < before {
		s = fmt.Sprintf("Memory shrank by %s to %s", text.Bytes(before-after), text.Bytes(after))
	}
	if was, is := sideSavedAt(d.Sources.Before), sideSavedAt(d.Sources.After); !was.IsZero() && is.After(was) {
		s += " in " + text.Seconds(is.Unix()-was.Unix())
	}
	if !d.Complete {
		s += " (INCOMPLETE)"
	}
	return s
}

func sideSavedAt(sources []report.Source) (latest time.Time) {
	for i := range sources {
		if at := sources[i].SavedAt; at != nil && at.After(latest) {
			latest = *at
		}
	}
	return latest
}

// describeSide names the dumps of one side.
func describeSide(sources []report.Source) text.Phrase {
	if len(sources) == 0 {
		return text.Say("no dump")
	}
	s := text.Say().Code(sources[0].Name)
	if len(sources) > 1 {
		s = s.Then(" and ", text.Counted(int64(len(sources)-1), "other shard"))
	}
	if at := sideSavedAt(sources); !at.IsZero() {
		s = s.Then(", saved ", text.Second(at))
	}
	if replay := sources[0].Replay; replay != nil && len(replay.Stop) > 0 {
		s = s.Then(", read with ").Code(strings.Join(replay.Stop, " "))
	}
	return s
}
