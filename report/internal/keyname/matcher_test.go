package keyname

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report"
)

func TestMatcherAgreesWithPatterns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{":", "::", "ab"}).Draw(t, "separator")
		text := func(pieces ...string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
		}
		var patterns []*Pattern
		for range 30 {
			if p, err := CompilePattern(report.Pattern(text("a", "b", ":", "*", "*", "[*]")), separator); err == nil {
				patterns = append(patterns, p)
			}
		}
		matcher := NewMatcher(patterns)
		for range 30 {
			name := []byte(text("a", "b", ":", "fe80::1"))
			want := slices.IndexFunc(patterns, func(p *Pattern) bool { return p.Match(name) })
			if got := matcher.First(name); got != want {
				t.Fatalf("%q matches pattern %d first, want %d", name, got, want)
			}
		}
	})
}

func BenchmarkMatcher(b *testing.B) {
	for _, format := range []string{"app%d:*:cart", "app%d_*"} {
		for _, count := range []int{2, 2000} {
			patterns := make([]*Pattern, count)
			for i := range patterns {
				patterns[i], _ = CompilePattern(report.Pattern(fmt.Sprintf(format, i)), ":")
			}
			matcher, name := NewMatcher(patterns), []byte(strings.ReplaceAll(fmt.Sprintf(format, count-1), "*", "10086"))
			b.Run(fmt.Sprintf("pattern=%s/count=%d", format, count), func(b *testing.B) {
				for b.Loop() {
					matcher.First(name)
				}
			})
		}
	}
}
