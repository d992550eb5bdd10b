package forecast

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// maxFigures bounds the families times the points, so that a long history has fewer families.
const maxFigures = 400_000

// broader maps a pattern to one that took its keys on some night. It has no cycles.
type broader map[report.Pattern]report.Pattern

func (b broader) broadest(pattern report.Pattern) report.Pattern {
	for next, ok := b[pattern]; ok; next, ok = b[pattern] {
		pattern = next
	}
	return pattern
}

func (b broader) join(narrow, broad report.Pattern) {
	narrow, broad = b.broadest(narrow), b.broadest(broad)
	if narrow != broad {
		b[narrow] = broad
	}
}

// alignPatterns compares each usable point with the one before.
func (h *history) alignPatterns() broader {
	b := broader{}
	separator := h.newest().settings.Separator
	var before []report.Family
	for _, point := range h.usable {
		var after []report.Family
		for _, r := range h.points[point].rows {
			after = append(after, r.family())
		}
		gone, added := onlyIn(before, after), onlyIn(after, before)
		if len(before) > 0 && (len(gone)+len(added) > 0 || hasApproximate(before) || hasApproximate(after)) {
			for _, pair := range family.Align(before, after, separator) {
				for _, member := range pair.Members {
					b.join(member, pair.Pattern)
				}
			}
			b.joinCovered(gone, after, separator)
			b.joinCovered(added, before, separator)
		}
		before = after
	}
	return b
}

func hasApproximate(families []report.Family) bool {
	return slices.ContainsFunc(families, func(f report.Family) bool { return f.Approximate })
}

// approximate returns the shown names of the families that were approximate on some night, and have joined no broader one.
func (h *history) approximate(b broader, rename func(pattern report.Pattern) report.Pattern) map[report.Pattern]bool {
	names := map[report.Pattern]bool{}
	for _, p := range h.points {
		for _, r := range p.rows {
			if pattern := r.pattern.Value(); r.approximate && b.broadest(pattern) == pattern {
				names[rename(pattern)] = true
			}
		}
	}
	return names
}

func onlyIn(families, others []report.Family) []report.Family {
	known := make(map[report.Pattern]bool, len(others))
	for i := range others {
		known[others[i].Pattern] = true
	}
	var only []report.Family
	for i := range families {
		if !known[families[i].Pattern] {
			only = append(only, families[i])
		}
	}
	return only
}

// joinCovered joins families to the rows of another night that --group or --depth made to take them.
func (b broader) joinCovered(families, others []report.Family, separator string) {
	var patterns []report.Pattern
	var compiled []*keyname.Pattern
	for i := range others {
		if f := &others[i]; f.Group || strings.HasSuffix(string(f.Pattern), separator+"**") {
			if pattern, err := keyname.CompilePattern(f.Pattern, separator); err == nil {
				patterns, compiled = append(patterns, f.Pattern), append(compiled, pattern)
			}
		}
	}
	matcher := keyname.NewMatcher(compiled)
	for i := range families {
		if first := matcher.First(keyname.AsName(families[i].Pattern)); first >= 0 {
			b.join(families[i].Pattern, patterns[first])
		}
	}
}

// familiesOf returns the memory of the largest families at each point, under the names that rename gives them.
func (h *history) familiesOf(rename func(pattern report.Pattern) report.Pattern) []report.TrendFamily {
	peaks := map[report.Pattern]int64{}
	for _, p := range h.points {
		for _, r := range p.rows {
			pattern := rename(r.pattern.Value())
			peaks[pattern] = max(peaks[pattern], r.memoryBytes)
		}
	}
	patterns := slices.SortedFunc(maps.Keys(peaks), func(a, b report.Pattern) int {
		return cmp.Or(cmp.Compare(peaks[b], peaks[a]), cmp.Compare(a, b))
	})
	memory := map[report.Pattern][]int64{restPattern: make([]int64, len(h.points))}
	for _, pattern := range patterns[:min(len(patterns), maxFamilies, maxFigures/len(h.points))] {
		memory[pattern] = make([]int64, len(h.points))
	}
	for i, p := range h.points {
		memory[restPattern][i] += p.restBytes
		for _, r := range p.rows {
			bytes, kept := memory[rename(r.pattern.Value())]
			if !kept {
				bytes = memory[restPattern]
			}
			bytes[i] += r.memoryBytes
		}
	}
	families := []report.TrendFamily{}
	for pattern, bytes := range memory {
		if slices.Max(bytes) > 0 {
			families = append(families, report.TrendFamily{Pattern: pattern, MemoryBytes: bytes})
		}
	}
	return families
}
