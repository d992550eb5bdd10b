package plan

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// The Lua travels to redis-cli as one quoted line. So it has no double quotes
// or backslashes, and its comments take whole lines.
//
//go:embed script
var scripts embed.FS

// A program holds what script/plan.sh leaves open. Each field is ready for its place.
type program struct {
	Action                       Action
	Header, Summary, Columns     string
	Databases, Pause, Done, Into string
	UndoInputs, UndoNote         string
	Lua, WitnessLua, Awk         string
	Witnesses                    string
	Batch, KeysPerCall, Facts    int
	SavedAt                      int64
}

// writeProgram writes all that comes before the list of keys.
func (p *Plan) writeProgram(w io.Writer, r *report.Report) error {
	facts, savedAt := p.factNames(), earliestSave(r.Sources)
	settings := append(slices.Clone(p.recipe.settings), fmt.Sprintf("saved_at = %d", savedAt))
	prog := program{
		Action:      p.options.Action,
		Header:      p.header(r),
		Summary:     text.ShellWord(p.Summary(r)),
		Columns:     strings.Join(append([]string{"db slot name"}, facts...), " "),
		Databases:   strings.Trim(fmt.Sprint(p.databaseNumbers()), "[]"),
		Pause:       strconv.FormatFloat(p.options.Pause.Seconds(), 'f', -1, 64),
		Done:        map[Action]string{Delete: "deleted", Expire: "set a TTL on", Index: "indexed", Trim: "trimmed"}[p.options.Action],
		Into:        "''",
		Lua:         luaSettings(settings, facts) + concatenate(p.recipe.files...),
		WitnessLua:  concatenate("length.lua", "witness.lua"),
		Witnesses:   p.witnesses.lines(p.mayRead),
		UndoInputs:  text.ShellWord(p.undoInputs(r.Sources)),
		UndoNote:    text.ShellWord(undoNote(r.Sources)),
		Awk:         concatenate("client.awk"),
		Batch:       p.options.Batch,
		KeysPerCall: p.recipe.keysPerCall,
		Facts:       len(facts),
		SavedAt:     savedAt,
	}
	if p.options.Action == Index {
		prog.Into = text.ShellWord(string(appendWord(nil, []byte(p.options.Into))))
	}
	if p.options.Gradual {
		prog.Columns += " [elements_per_step name_while_shrinking]"
	}
	return template.Must(template.ParseFS(scripts, "script/plan.sh")).Execute(w, prog)
}

// mayRead keeps the script from resetting an idle time that the plan goes by, or promises to leave.
func (p *Plan) mayRead(w *witness) bool {
	return p.options.Action != Index && (!w.selected || p.selection.Filter.IdleOver == 0)
}

// undoInputs returns the end of the export that undoes the plan, or "" if none does.
func (p *Plan) undoInputs(sources []report.Source) string {
	if p.options.Action != Delete {
		return ""
	}
	words := stopAtPlan(sources)
	for _, word := range p.options.Inputs {
		words = append(words, text.Printable(text.ShellWord(word)))
	}
	return strings.Join(words, " ")
}

// stopAtPlan returns the flags that read logs as the plan saw them. A live log goes on to hold the plan's own deletes.
func stopAtPlan(sources []report.Source) []string {
	if slices.ContainsFunc(sources, func(s report.Source) bool { return s.Replay == nil }) {
		return nil
	}
	switch replay := sources[0].Replay; {
	case len(sources) == 1:
		return []string{fmt.Sprint("--before-command ", replay.Writes+1)}
	case len(replay.Stop) > 0:
		return slices.Clone(replay.Stop)
	}
	last := slices.MaxFunc(sources, func(a, b report.Source) int { return a.SavedAt.Compare(*b.SavedAt) })
	return []string{"--at " + last.SavedAt.UTC().Format(time.RFC3339)}
}

func undoNote(sources []report.Source) string {
	if len(sources) > 1 || sources[0].Cluster {
		return " # in a cluster, once for each primary, with its --slots"
	}
	return ""
}

func (p *Plan) factNames() []string {
	var names []string
	for _, fact := range p.recipe.facts {
		names = append(names, fact.name)
	}
	if p.options.Action == Index {
		names = append(names, "member")
	}
	return names
}

func luaSettings(settings, facts []string) string {
	quoted := make([]string, len(facts))
	for i, fact := range facts {
		quoted[i] = "'" + fact + "'"
	}
	return "local plan = {\n  " + strings.Join(settings, ",\n  ") + ",\n  facts = {" + strings.Join(quoted, ", ") + "},\n}\n"
}

func concatenate(files ...string) string {
	texts := make([]string, len(files))
	for i, file := range files {
		text, err := scripts.ReadFile("script/" + file)
		if err != nil {
			panic(err) // the names are constants of this package
		}
		texts[i] = string(text)
	}
	return strings.Join(texts, "\n")
}

// earliestSave returns a Unix time, or 0 if no dump has one.
func earliestSave(sources []report.Source) (earliest int64) {
	for _, source := range sources {
		if source.SavedAt != nil && (earliest == 0 || source.SavedAt.Unix() < earliest) {
			earliest = source.SavedAt.Unix()
		}
	}
	return earliest
}
