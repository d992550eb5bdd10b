package cli

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/text"
)

// commandGuesses are the words that people try for a command, by what they meant.
var commandGuesses = map[string][]string{
	"report": {"analyze", "analyse", "memory", "stats", "summary", "top"},
	"advise": {"optimize", "optimise", "suggest", "recommend", "doctor"},
	"keys":   {"list", "ls", "scan", "find", "search", "bigkeys"},
	"show":   {"get", "inspect", "describe"},
	"check":  {"lint", "validate", "verify", "gate"},
	"diff":   {"compare"},
	"trend":  {"forecast", "history", "growth"},
	"plan":   {"delete", "expire", "trim", "clean", "cleanup"},
	"export": {"restore", "extract", "convert", "recover"},
}

// flagGuesses are the same for flags. A guess counts only in a command that lacks such a flag.
var flagGuesses = map[string][]string{
	"--cluster":       {"--nodes", "--masters", "--primaries", "--shard-count", "--reshard"},
	"--maxmemory":     {"--limit", "--memory", "--memory-limit", "--capacity", "--free", "--target"},
	"--top":           {"--rows"},
	"--rows":          {"--top"},
	"--match":         {"--key", "--keys", "--pattern", "--prefix", "--glob", "--filter"},
	"--server-config": {"--config", "--conf"},
	"--policy":        {"--rules", "--owners"},
	"--baseline":      {"--since", "--compare", "--against"},
	"--db":            {"--database"},
	"--redact":        {"--anonymize", "--anonymise"},
	"--format":        {"--json", "--html", "--csv", "--markdown"},
	"--replace":       {"--overwrite"},
}

// didYouMean returns the end of a message about a mistyped word, or nothing if no known word is like it.
func didYouMean(word string, known []string) string {
	return suggestion(text.Closest(word, known))
}

func suggestion(guess string) string {
	if guess == "" {
		return ""
	}
	return "; did you mean " + guess + "?"
}

// guess returns the known word that word was probably meant for, or "".
func guess(word string, known []string, guesses map[string][]string) string {
	if i := slices.IndexFunc(known, func(k string) bool { return slices.Contains(guesses[k], strings.ToLower(word)) }); i >= 0 {
		return known[i]
	}
	return text.Closest(word, known)
}

func guessCommand(word string) string { return guess(word, commandNames(), commandGuesses) }

func unknownCommand(word string) error {
	return console.Advise(console.Usagef("unknown command %q%s", word, suggestion(guessCommand(word))), "Run 'rdblens help' for the commands.")
}

// givesShardCount reports whether args use the switch --shards as if it took a number.
func givesShardCount(args []string) bool {
	for i, arg := range args {
		value, joined := strings.CutPrefix(arg, "--shards=")
		if !joined && (i == 0 || args[i-1] != "--shards") {
			continue
		}
		count, notNumber := strconv.Atoi(value)
		if _, notFile := os.Lstat(arg); notNumber == nil && count > 1 && notFile != nil {
			return true
		}
	}
	return false
}

func (c command) flagNames() (names []string) {
	groups, _ := c.flags()
	groups.merged().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return names
}

// flagError words an error of pflag.
func (c command) flagError(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return console.Usagef("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		err = c.unknownFlag("--" + unknown.GetSpecifiedName())
	}
	return console.Advise(console.Usagef("%w", err), "Run 'rdblens help %s' for the flags.", c.name)
}

func (c command) unknownFlag(name string) error {
	var others []string
	for _, other := range commands() {
		if slices.Contains(other.flagNames(), name) {
			others = append(others, other.name)
		}
	}
	message := c.name + " has no flag " + name
	if others != nil {
		message += ", which is for " + text.Alternatives(others)
	}
	return errors.New(message + suggestion(guess(name, c.flagNames(), flagGuesses)))
}
