package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// plan returns the command that writes a plan for the item's keys.
func (it item) plan(action string) []string {
	command := it.commands.PlanForRow(action, it.Pattern)
	if it.Facts.Key != "" {
		command = it.commands.PlanForKey(action, it.Pattern, it.Facts.DB)
	}
	if command == "" || it.Facts.KeyHidden {
		command = "rdblens plan " + action + " --match KEY DUMP"
	}
	return []string{command + " -o plan.sh"}
}

// redisCLI returns a command on the item's database. Names are spelled as the facts have them.
func (it item) redisCLI(command string, names ...string) string {
	words := []string{"redis-cli"}
	if it.Facts.DB != 0 {
		words = append(words, fmt.Sprint("-n ", it.Facts.DB))
	}
	if it.Facts.KeyHidden {
		return strings.Join(append(words, strings.TrimSuffix(command, " KEY"), "KEY GROUP"), " ")
	}
	// Only with this option does redis-cli read escapes in its arguments.
	if slices.ContainsFunc(names, isQuoted) {
		words = append(words, "--quoted-input")
	}
	words = append(words, command)
	for _, name := range names {
		words = append(words, text.ShellWord(name))
	}
	return strings.Join(words, " ")
}

func isQuoted(name string) bool { return strings.HasPrefix(name, `"`) }

// shellName returns a part of the item's key as a word for a shell, or a placeholder if that cannot be done.
func (it item) shellName(name, placeholder string) string {
	if it.Facts.KeyHidden || isQuoted(it.Facts.Key) {
		return placeholder
	}
	return text.ShellWord(name)
}
