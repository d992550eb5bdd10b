package keyname

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report"
)

func TestMatchAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(\*?[ab:]){0,6}(\*|\*\*)?`).Draw(t, "pattern")
		pattern, err := CompilePattern(report.Pattern(text), ":")
		if err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile("^" + strings.NewReplacer("**", ".*", "*", "[^:]*").Replace(text) + "$")
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[ab:]{0,8}`), 50, 50).Draw(t, "names") {
			if got := pattern.Match([]byte(name)); got != want.MatchString(name) {
				t.Fatalf("%s on %q gives %v", text, name, got)
			}
		}
	})
}

func TestCompileRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"user:**:cart": "nothing can follow",
		"user:?":       `write \?`,
		"user:[0-9]":   `write \[`,
		`user:\d`:      "backslash",
		`user\`:        "backslash",
	} {
		if _, err := CompilePattern(report.Pattern(text), ":"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}
