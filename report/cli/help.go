package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/output"
)

const (
	helpWidth = 80

	aboutProgram = `rdblens reads Redis and Valkey dumps offline: what uses the memory, what to do about it,
when the server will be full, and how to get keys back.`

	aboutInputs = `An INPUT is a dump, an AOF or appendonlydir, a folder, tar or zip of those, or - for standard input. It may
be compressed with gzip, zstd, lz4, xz, bzip2 or s2. Several inputs are the shards of one data set.`
)

var exitCodes = []struct {
	code    int
	meaning string
}{
	{console.ExitOK, "success"},
	{console.ExitNegative, "check failed, keys differ, show found nothing, or a server is soon full"},
	{console.ExitUsage, "bad usage or policy"},
	{console.ExitFailure, "unreadable, damaged or unsupported input, a failed write, or no verdict"},
}

var firstSteps = []example{
	{"See what uses the memory", "rdblens dump.rdb"},
	{"Learn how to free some of it", "rdblens advise dump.rdb"},
	{"Write a page to share", "rdblens dump.rdb -o report.html"},
	{"Try it without a dump of your own", "rdblens sample -o shop.rdb && rdblens shop.rdb"},
}

func helpCommand() command {
	return command{
		name:     "help",
		operands: "[COMMAND]",
		summary:  "explain a command and its flags",
		about:    "Lists the commands, or explains one. Every command also takes -h and --help.",
		examples: []example{{"Learn how to list keys", "rdblens help keys"}},
		define:   func(*flagGroups) action { return runHelp },
	}
}

func runHelp(_ context.Context, env *console.Env, operands []string) error {
	if len(operands) == 0 {
		return output.Print(env, overview())
	}
	c, ok := commandNamed(operands[0])
	if !ok {
		return unknownCommand(operands[0])
	}
	return output.Print(env, c.help())
}

func overview() string {
	var b strings.Builder
	b.WriteString(wrap(aboutProgram, 0) + "\n\nUsage:\n  rdblens [report] [flags] INPUT...\n  rdblens COMMAND [flags] ...\n  rdblens --version\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-12s%s\n", c.name, wrap(c.summary, 14))
	}
	b.WriteString("\n" + wrap(aboutInputs, 0) + "\n\nExamples:\n" + exampleText(firstSteps, "  ") + "\nExit codes:\n")
	for _, c := range exitCodes {
		fmt.Fprintf(&b, "  %d  %s\n", c.code, c.meaning)
	}
	return b.String() + "\nRun 'rdblens help COMMAND' for a command's flags and more examples.\n"
}

func (c command) usage() string {
	words := []string{"rdblens", c.name}
	if groups, _ := c.flags(); len(groups.sets) > 0 {
		words = append(words, "[flags]")
	}
	return strings.TrimSpace(strings.Join(append(words, c.operands), " "))
}

func (c command) paragraphs() []string {
	return strings.Split(strings.TrimSpace(c.about), "\n\n")
}

func (c command) help() string {
	const usageColumn = 32
	var b strings.Builder
	b.WriteString("Usage: " + c.usage() + "\n\n")
	for _, paragraph := range c.paragraphs() {
		if !isPreformatted(paragraph) {
			paragraph = wrap(paragraph, 0)
		}
		b.WriteString(paragraph + "\n\n")
	}
	b.WriteString("Examples:\n" + exampleText(c.examples, "  "))
	groups, _ := c.flags()
	for _, set := range groups.sets {
		b.WriteString("\n" + set.Name() + ":\n")
		set.VisitAll(func(f *pflag.Flag) {
			syntax, usage := describeFlag(f)
			if f.Shorthand == "" {
				syntax = "    " + syntax
			}
			syntax = "  " + syntax
			if len(syntax)+2 > usageColumn {
				b.WriteString(syntax + "\n")
				syntax = ""
			}
			fmt.Fprintf(&b, "%-*s%s\n", usageColumn, syntax, wrap(usage, usageColumn))
		})
	}
	return b.String()
}

// isPreformatted reports whether a paragraph is indented, and so keeps its own lines.
func isPreformatted(paragraph string) bool {
	return strings.HasPrefix(paragraph, " ")
}

// describeFlag returns how f is written, as in "-f, --format NAME", and what it does.
func describeFlag(f *pflag.Flag) (syntax, usage string) {
	argument, usage := pflag.UnquoteUsage(f)
	syntax = strings.TrimSpace("--" + f.Name + " " + argument)
	if f.Shorthand != "" {
		syntax = "-" + f.Shorthand + ", " + syntax
	}
	switch {
	case slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue):
	case f.Value.Type() == "string":
		usage += fmt.Sprintf(" (default %q)", f.DefValue)
	default:
		usage += " (default " + f.DefValue + ")"
	}
	return syntax, usage
}

func exampleText(examples []example, indent string) string {
	var b strings.Builder
	for _, e := range examples {
		fmt.Fprintf(&b, "%[1]s# %[2]s\n%[1]s%[3]s\n", indent, e.purpose, e.line)
	}
	return b.String()
}

// wrap fills lines with text that starts at the given column, and indents the later lines to it.
func wrap(text string, indent int) string {
	var b strings.Builder
	column := indent
	for i, word := range strings.Fields(text) {
		width := utf8.RuneCountInString(word)
		if i > 0 && column+1+width > helpWidth {
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if i > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += width
	}
	return b.String()
}
