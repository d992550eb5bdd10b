package cli

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/text"
)

var shells = []string{"bash", "zsh", "fish"}

func completionCommand() command {
	return command{
		name:     "completion",
		operands: "SHELL",
		summary:  "write a completion script for bash, zsh or fish",
		about:    "Writes a script with which the shell completes commands, flags and their values.",
		examples: []example{
			{"For bash, in ~/.bashrc", "source <(rdblens completion bash)"},
			{"For zsh, in ~/.zshrc after compinit", "source <(rdblens completion zsh)"},
			{"For fish", "rdblens completion fish > ~/.config/fish/completions/rdblens.fish"},
		},
		firstOperands: shells,
		define:        func(*flagGroups) action { return runCompletion },
	}
}

//go:embed completion.tmpl
var completionTemplates string

func runCompletion(_ context.Context, env *console.Env, operands []string) error {
	if len(operands) != 1 {
		return console.Usagef("completion needs one shell: %s", text.Alternatives(shells))
	}
	shell, err := choose(operands[0], shells)
	if err != nil {
		return console.Usagef("%w", err)
	}
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"words": func(words []string) string { return strings.Join(words, " ") },
		// Descriptions lose what any of the shells would have to escape.
		"plain": strings.NewReplacer("'", "", `\`, "", "[", "(", "]", ")", ":", ",").Replace,
	}).Parse(completionTemplates))

	var script strings.Builder
	if err := templates.ExecuteTemplate(&script, shell, completableCommands()); err != nil {
		return err
	}
	return output.Print(env, script.String())
}

// A completable is what a shell needs to know of a command.
type completable struct {
	Name, Summary string
	FirstOperands []string
	Flags         []completableFlag
}

type completableFlag struct {
	Name, Short, Usage string
	Argument           string   // empty for a switch
	Words              []string // that the argument may be
}

// Spellings returns the ways to write the flag.
func (f completableFlag) Spellings() []string {
	if f.Short == "" {
		return []string{"--" + f.Name}
	}
	return []string{"--" + f.Name, "-" + f.Short}
}

func completableCommands() []completable {
	var all []completable
	for _, c := range commands() {
		next := completable{Name: c.name, Summary: c.summary, FirstOperands: c.firstOperands}
		groups, _ := c.flags()
		groups.merged().VisitAll(func(f *pflag.Flag) {
			argument, usage := pflag.UnquoteUsage(f)
			next.Flags = append(next.Flags, completableFlag{f.Name, f.Shorthand, usage, argument, f.Annotations[completionWords]})
		})
		next.Flags = append(next.Flags, completableFlag{Name: "help", Short: "h", Usage: "explain the command"})
		all = append(all, next)
	}
	help := slices.IndexFunc(all, func(c completable) bool { return c.Name == helpCommand().name })
	all[help].FirstOperands = commandNames()
	return all
}
