package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/output"
)

// A command is everything that there is to know about one subcommand.
type command struct {
	name     string
	operands string // as the usage line shows them: "KEY INPUT..."
	summary  string // for the list of commands: lower case, no full stop
	about    string // paragraphs of plain text, apart by blank lines; they are wrapped when printed
	examples []example
	// firstOperands lists the words that the first operand may be, for shell completion.
	firstOperands []string
	// define declares the flags, and returns what to do once they are parsed.
	define func(*flagGroups) action
}

// An action runs a command on its operands. An error exits with [console.ExitFailure], unless it is an [console.ExitError].
type action func(ctx context.Context, env *console.Env, operands []string) error

// An example is a line to type, and what it is for.
type example struct{ purpose, line string }

// commands returns every command, in the order of the help.
func commands() []command {
	return []command{
		reportCommand(), adviseCommand(), keysCommand(), showCommand(), logCommand(), checkCommand(), diffCommand(), trendCommand(), planCommand(),
		exportCommand(), sampleCommand(), completionCommand(), helpCommand(),
	}
}

func commandNamed(name string) (command, bool) {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// flagGroups holds a command's flags, under the headings of its help.
type flagGroups struct {
	sets []*pflag.FlagSet
}

// group returns the flags under a heading. Groups and flags are shown in the order of their definition.
//
// A flag's usage names its argument in back quotes: "keep the `N` largest keys".
// A shell completes one called `FILE` with file names.
func (g *flagGroups) group(title string) *pflag.FlagSet {
	for _, set := range g.sets {
		if set.Name() == title {
			return set
		}
	}
	set := pflag.NewFlagSet(title, pflag.ContinueOnError)
	set.SortFlags = false
	g.sets = append(g.sets, set)
	return set
}

// merged returns the flags of all groups. Parsing them sets them in the groups too.
func (g *flagGroups) merged() *pflag.FlagSet {
	all := pflag.NewFlagSet("rdblens", pflag.ContinueOnError)
	all.SortFlags = false
	all.SetOutput(io.Discard)
	all.Usage = func() {}
	for _, set := range g.sets {
		set.VisitAll(all.AddFlag)
	}
	return all
}

// given reports whether the command line set the flag.
func (g *flagGroups) given(name string) bool {
	return g.merged().Changed(name)
}

// flags returns c's flags at their defaults, and the action that reads them.
func (c command) flags() (*flagGroups, action) {
	groups := new(flagGroups)
	return groups, c.define(groups)
}

func dispatch(ctx context.Context, env *console.Env, args []string) error {
	switch {
	case len(args) == 0:
		_, _ = io.WriteString(env.Stderr, overview())
		return &console.ExitError{Code: console.ExitUsage}
	case args[0] == "-h" || args[0] == "--help":
		return output.Print(env, overview())
	case args[0] == "-V" || args[0] == "--version" || args[0] == "version":
		return output.Print(env, versionLine())
	}
	c, args, err := pickCommand(args)
	if err != nil {
		return err
	}
	groups, run := c.flags()
	flags := groups.merged()
	err = flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return output.Print(env, c.help())
	case flags.Lookup("shards") != nil && givesShardCount(args):
		return console.Advise(console.Usagef("--shards takes no number: it says that the inputs are shards"), "To see how the keys would fall on N shards, use 'rdblens report --cluster N'.")
	case err != nil:
		return c.flagError(err)
	}
	return run(ctx, env, flags.Args())
}

// pickCommand returns the command that args name, or else report, and the rest of args.
func pickCommand(args []string) (command, []string, error) {
	for i, arg := range args {
		// Only the command's own flags tell "-f csv keys" from "--match keys".
		if c, ok := commandNamed(arg); ok && c.areFlags(args[:i]) {
			return c, slices.Concat(args[:i], args[i+1:]), nil
		}
	}
	if word := args[0]; !strings.ContainsAny(word, `-./\`) {
		if _, err := os.Lstat(word); err != nil && guessCommand(word) != "" {
			return command{}, nil, unknownCommand(word)
		}
	}
	return reportCommand(), args, nil
}

// areFlags reports whether args are flags of c, with their values, and nothing else.
func (c command) areFlags(args []string) bool {
	groups, _ := c.flags()
	flags := groups.merged()
	err := flags.ParseAll(args, func(*pflag.Flag, string) error { return nil })
	return err == nil && flags.NArg() == 0 && flags.ArgsLenAtDash() < 0
}
