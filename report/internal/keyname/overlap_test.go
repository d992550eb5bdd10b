package keyname

import (
	"slices"
	"testing"

	"github.com/rdblens/rdblens/report"
)

// Short patterns overlap only if some short name shows it, so every pair can be tried on every name.
func TestOverlapsAgreesWithMatching(t *testing.T) {
	spell := func(letters string, longest int) []string {
		words := []string{""}
		for i := 0; len(words[i]) < longest; i++ {
			for _, letter := range letters {
				words = append(words, words[i]+string(letter))
			}
		}
		return words
	}
	names := spell("ab:", 5)
	patterns := map[string]*Pattern{}
	for _, text := range spell("ab:*", 3) {
		if p, err := CompilePattern(report.Pattern(text), ":"); err == nil {
			patterns[text] = p
		}
	}
	for first, p := range patterns {
		for second, q := range patterns {
			want := slices.ContainsFunc(names, func(name string) bool { return p.Match([]byte(name)) && q.Match([]byte(name)) })
			if got := p.Overlaps(q); got != want {
				t.Errorf("%q and %q: got %v", first, second, got)
			}
		}
	}
}
