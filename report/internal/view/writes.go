package view

import (
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Writes words the summary of a log, with at most rows names in each list.
func Writes(w *report.WriteSummary, rows int) *Document {
	d := &Document{Kind: "Writes", Title: text.Say().Name(text.Clip(strings.Join(w.Sources, ", "), LongestName)), Facts: selectionFacts(w.Settings.Filters)}
	d.Summary.Headline = text.Counted(w.Totals.Writes, "write")
	d.Summary.Details = []string{text.Bytes(w.Totals.Bytes)}
	if w.First != nil {
		d.Summary.Details = append(d.Summary.Details, "from "+text.Second(*w.First)+" to "+text.Second(*w.Last))
	}
	for _, warning := range w.Warnings {
		if warning.Code == report.WarningFlushed {
			d.Notices = append(d.Notices, Note{Tone: Bad, Headline: "Flushed", Detail: text.Say(warning.Message), Command: warning.Command})
		} else {
			d.Warnings = append(d.Warnings, text.Warning(warning))
		}
	}
	var keyWrites int64
	for _, f := range w.Families {
		keyWrites += f.Writes
	}
	newTable := func(name string, code bool, more ...Column) *Table {
		return &Table{NameTitle: name, Code: code, Columns: append([]Column{{Title: "Writes"}, ShareColumn, {Title: "Bytes"}}, more...)}
	}
	cells := func(s report.WriteSums, whole int64, more ...Cell) []Cell {
		return append([]Cell{Count(s.Writes), Share(s.Writes, whole), Bytes(s.Bytes)}, more...)
	}

	commands := newTable("Command", false)
	var rest report.FamilyWrites
	shownCommands, otherCommands := splitRows(w.Commands, rows)
	for _, c := range shownCommands {
		commands.Add(c.Command, cells(c.WriteSums, w.Totals.Writes)...)
	}
	for _, c := range otherCommands {
		rest.Add(&c.WriteSums)
	}
	commands.AddRemainder(int64(len(otherCommands)), "command", "commands", cells(rest.WriteSums, w.Totals.Writes)...)

	families, rest := newTable("Family", true, KeysColumn), report.FamilyWrites{}
	shownFamilies, otherFamilies := splitRows(w.Families, rows)
	for _, f := range shownFamilies {
		families.Add(string(f.Pattern), cells(f.WriteSums, keyWrites, Count(f.Keys))...)
	}
	for _, f := range otherFamilies {
		rest.Add(&f.WriteSums)
		rest.Keys += f.Keys
	}
	families.AddRemainder(int64(len(otherFamilies)), "family", "families", cells(rest.WriteSums, keyWrites, Count(rest.Keys))...)

	keys := newTable("Key", true, Column{Title: "DB"})
	for _, k := range w.Keys[:min(rows, len(w.Keys))] {
		keys.Add(text.KeyName(&report.Key{KeyName: k.KeyName}), cells(k.WriteSums, keyWrites, Text(strconv.Itoa(k.DB)))...)
	}
	d.Add(commands.Section("Commands", "as the server logged them"), families.Section("Most written families", ""), keys.Section("Most written keys", ""))
	return d
}
