package plan

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

const familiesShown = 20

// Summary says in one line what the script does. r is as for Write.
func (p *Plan) Summary(r *report.Report) string {
	keys, o := text.Counted(p.keys(), "key"), &p.options
	memory := text.Bytes(r.Totals.MemoryBytes)
	switch o.Action {
	case Delete:
		return fmt.Sprintf("Delete %s, %s of memory", keys, memory)
	case Expire:
		ttl := span(o.TTL)
		if o.Jitter > 0 {
			ttl += " plus up to " + span(o.Jitter)
		}
		if o.Shorten {
			ttl = "at most " + ttl
		}
		return fmt.Sprintf("Set a TTL of %s on %s, %s of memory", ttl, keys, memory)
	case Trim:
		return p.trimSummary()
	default:
		return fmt.Sprintf("Add the identifiers of %s to the set %s", keys, text.Quote([]byte(o.Into)))
	}
}

// header returns the comment that opens the script.
func (p *Plan) header(r *report.Report) string {
	lines := []string{"rdblens plan: " + p.Summary(r), ""}
	section := func(title string, rows ...string) {
		for _, row := range rows {
			lines = append(lines, fmt.Sprintf("%-11s%s", title, row))
			title = ""
		}
	}
	section("Dump:", p.sourceRows(r.Sources)...)
	section("Selection:", cmp.Or(strings.Join(r.Settings.Filters, " "), "every key"))
	section("Keys:", p.databaseRows()...)
	families := r.Families
	if p.trimmed != nil {
		families = p.trimmed.Result(len(p.databases) <= 1).Families
	}
	section("Families:", familyRows(families)...)
	section("Method:", p.methodRows()...)
	if inputs := p.undoInputs(r.Sources); inputs != "" {
		section("Undo:", fmt.Sprintf("rdblens export --keys-from %s -f resp %s | redis-cli -h HOST --pipe%s",
			text.ShellWord(cmp.Or(p.options.Path, "plan.sh")), inputs, undoNote(r.Sources)),
			"keep this file until you are sure, and a copy of the input: a server writes over its dump, and rewrites its AOF")
	}
	for _, warning := range r.Warnings {
		section("Warning:", warning.Message)
	}
	for _, warning := range p.Warnings() {
		section("Warning:", warning)
	}
	for i, line := range lines {
		// Escaping every line here is what keeps a name inside its comment.
		lines[i] = strings.TrimSpace("# " + text.Printable(line))
	}
	return strings.Join(lines, "\n")
}

func (p *Plan) sourceRows(sources []report.Source) []string {
	var rows []string
	for _, source := range sources {
		saved := "age unknown"
		if at := source.SavedAt; at != nil {
			saved = fmt.Sprintf("saved %s UTC, age %s when planned", at.UTC().Format(time.DateTime), age(p.options.Now.Sub(*at)))
		}
		rows = append(rows, fmt.Sprintf("%s (%s), %s", source.Name, strings.TrimSpace(source.Server+" "+source.ServerVersion), saved))
	}
	return rows
}

// age is coarse, so that a plan written twice reads the same.
func age(d time.Duration) string {
	if d < time.Hour {
		return "under 1h"
	}
	return text.Seconds(int64(d.Truncate(time.Hour).Seconds()))
}

func (p *Plan) databaseRows() []string {
	var rows []string
	for _, db := range p.databaseNumbers() {
		sums := p.databases[db]
		rows = append(rows, statsRow(&report.Stats{Keys: sums.keys, MemoryBytes: sums.memoryBytes}, fmt.Sprintf("in database %d", db)))
	}
	return rows
}

func familyRows(families []report.Family) []string {
	var rows []string
	var rest report.Stats
	for i := range families {
		if i < familiesShown {
			rows = append(rows, statsRow(&families[i].Stats, string(families[i].Pattern)))
		} else {
			rest.Add(&families[i].Stats)
		}
	}
	if rest.Keys > 0 {
		rows = append(rows, statsRow(&rest, fmt.Sprintf("(%s more)", text.Count(int64(len(families)-familiesShown)))))
	}
	return rows
}

func statsRow(s *report.Stats, name string) string {
	return fmt.Sprintf("%-16s %9s  %s", text.Counted(s.Keys, "key"), text.Bytes(s.MemoryBytes), name)
}

func (p *Plan) methodRows() []string {
	o := &p.options
	command := map[Action]string{Delete: "UNLINK", Expire: "PEXPIRE", Index: "SADD"}[o.Action]
	rows := []string{fmt.Sprintf("%s, in batches of %s with a pause of %s", command, text.Counted(int64(o.Batch), "key"), span(o.Pause))}
	if o.Action == Trim {
		rows = o.trimMethod()
	}
	if o.Gradual {
		rows = append(rows, "a big collection is renamed, then shrunk a step at a time, or skipped if it is no longer big")
	}
	if o.Shorten {
		rows = append(rows, "a longer TTL is shortened, and none is made longer")
	} else if o.Action == Expire {
		rows = append(rows, "no TTL is shortened")
	}
	if len(p.recipe.rechecks) > 0 {
		rows = append(rows, "checked again on the server, and skipped if changed: "+strings.Join(p.recipe.rechecks, ", "))
	}
	return rows
}

// span formats a duration exactly, as briefly as it can.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d > 0 && d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d > 0 && d%time.Hour == 0:
		return strings.TrimSuffix(d.String(), "0m0s")
	case d > 0 && d%time.Minute == 0:
		return strings.TrimSuffix(d.String(), "0s")
	}
	return d.String()
}
