package keyname

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/rdblens/rdblens/report"
)

var escapeSyntax = regexp.MustCompile(`\\x[0-9a-fA-F]{2}|\\.|\[\*]`)

// AsName reads a pattern as a name with stars in it. That name matches the patterns that this one lies within.
func AsName(pattern report.Pattern) []byte {
	return escapeSyntax.ReplaceAllFunc([]byte(pattern), func(escape []byte) []byte {
		if string(escape) == spanningStar {
			return []byte("*")
		}
		if c, _ := hex.DecodeString(string(escape[2:])); len(c) == 1 {
			return c
		}
		return escape[1:]
	})
}

// Segments cuts a pattern at each separator.
func Segments(pattern report.Pattern, separator string) []string {
	p, err := CompilePattern(pattern, separator)
	if err != nil {
		return []string{string(pattern)}
	}
	return p.Shape(nil).SegmentTexts(p.spanning)
}

// NarrowerFirst puts patterns with more fixed text first, and remainders last.
func NarrowerFirst(a, b report.Pattern) int {
	remainder := func(pattern report.Pattern) int { return len(pattern) - len(strings.TrimSuffix(string(pattern), "**")) }
	fixed := func(pattern report.Pattern) int { return len(pattern) - strings.Count(string(pattern), "*") }
	return cmp.Or(remainder(a)-remainder(b), fixed(b)-fixed(a), cmp.Compare(a, b))
}
