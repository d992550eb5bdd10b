package keys

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// candidates returns the names that a typed text may stand for, the likeliest first.
// A shell may or may not have taken the quotes off a name that we printed.
func candidates(s string) []string {
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		if name, err := text.Unescape(s[1 : len(s)-1]); err == nil {
			return []string{string(name), s}
		}
	}
	names := withUnescaped(s)
	if cell, guarded := strings.CutPrefix(s, "'"); guarded { // against formulas, in CSV
		names = append(names, withUnescaped(cell)...)
	}
	return names
}

// unambiguous spells name for a shell, in a way that is hardly another key's own name.
func unambiguous(name []byte) string {
	if len(name) == 0 {
		return "''"
	}
	return text.ShellWord(fmt.Sprintf(`"\x%02x%s"`, name[0], text.AppendEscaped(nil, name[1:])))
}

func withUnescaped(s string) []string {
	if name, err := text.Unescape(s); err == nil && string(name) != s {
		return []string{s, string(name)}
	}
	return []string{s}
}
