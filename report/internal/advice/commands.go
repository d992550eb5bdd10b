package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// look returns a command that shows the item's key, or lists those of its family that the flags select.
func (it item) look(flags ...string) string {
	switch f := &it.Facts; {
	case f.KeyHidden:
		return "rdblens show KEY DUMP"
	case f.Key != "":
		return cmp.Or(it.commands.ShowName(f.Key, f.DB), "rdblens show KEY DUMP")
	}
	return cmp.Or(it.commands.KeysOf(it.Pattern, flags...), strings.Join(slices.Concat([]string{"rdblens keys --match GLOB"}, flags, []string{"DUMP"}), " "))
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
