package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// These are the words of a check. Each format arranges them in its own way, since a chat message,
// a test report and a terminal have little else in common.

// A FindingGroup is the findings of one rule at one level.
type FindingGroup []report.Finding

// GroupFindings divides findings, keeping their order.
func GroupFindings(f *report.Findings) (groups []FindingGroup) {
	for rest := f.Findings; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Rule == rest[0].Rule && rest[n].Level == rest[0].Level {
			n++
		}
		groups, rest = append(groups, rest[:n]), rest[n:]
	}
	return groups
}

// Title is the level and the rule.
func (g FindingGroup) Title() string { return string(g[0].Level) + ": " + g[0].Rule }

// Advice says what to do. Where families call for different remedies, each follows the first family that it suits.
func (g FindingGroup) Advice() string {
	const mostRemedies, longestPlace = 3, 40
	var remedies, named []string
	for i := range g {
		if !slices.Contains(remedies, g[i].Advice) {
			remedies = append(remedies, g[i].Advice)
			named = append(named, "For "+text.Clip(Place(&g[i]), longestPlace)+": "+g[i].Advice)
		}
	}
	if len(remedies) == 1 {
		return remedies[0]
	}
	return strings.Join(insight.First(named, mostRemedies), " ")
}

// Extent sums the group up, as in "1,204 keys in 3 families". It is empty if a finding is about the whole data set.
func (g FindingGroup) Extent() string {
	var keys int64
	for i := range g {
		if g[i].IsWhole() {
			return ""
		}
		keys += g[i].Keys
	}
	if len(g) == 1 {
		return text.Counted(keys, "key") + " in 1 family"
	}
	return text.Counted(keys, "key") + " in " + text.Count(int64(len(g))) + " families"
}

// Head returns the first findings, and a phrase for the rest if there are any.
func (g FindingGroup) Head(rows int) (shown FindingGroup, rest string) {
	switch {
	case len(g) <= rows:
		return g, ""
	case g[rows:].Extent() == "":
		return g[:rows], text.Counted(int64(len(g)-rows), "finding") + " not shown"
	}
	return g[:rows], g[rows:].Extent() + " not shown"
}

// Verdict is one line, as in "failed: 2 errors, 5 warnings".
// That of a check that saw no key starts by saying so.
func Verdict(f *report.Findings) string {
	if f.Keys == 0 {
		return "saw no key, and " + outcome(f)
	}
	return outcome(f)
}

// NoKeys opens a format whose verdict comes late, if the check saw no key.
const NoKeys = "No key was checked."

func outcome(f *report.Findings) string {
	var errors int64
	for i := range f.Findings {
		if f.Findings[i].Level == report.LevelError {
			errors++
		}
	}
	warnings := int64(len(f.Findings)) - errors
	switch {
	case len(f.Findings) == 0:
		return "passed: no findings"
	case f.Passed:
		return "passed with " + text.Counted(warnings, "warning")
	case errors == 0:
		return "failed: " + text.Counted(warnings, "warning") + ", under --strict"
	}
	return "failed: " + text.Counted(errors, "error") + ", " + text.Counted(warnings, "warning")
}

// CheckSubject names what was checked. It may hold any bytes.
func CheckSubject(f *report.Findings) string {
	if len(f.Sources) == 1 {
		return f.Sources[0].Name
	}
	return text.Counted(int64(len(f.Sources)), "shard")
}

// CheckScope says how much was checked, and for whom. It may hold any bytes.
func CheckScope(f *report.Findings) string {
	scope := text.Counted(f.Keys, "key") + ", " + text.Bytes(f.MemoryBytes)
	if len(f.Filters) > 0 {
		scope += ", selected by " + strings.Join(f.Filters, " ")
	}
	if hidden := text.Hidden(f.Masked, f.Redacted); hidden != "" {
		scope += "; names are " + hidden
	}
	if f.Owner != "" {
		scope += "; findings of " + f.Owner
	}
	return scope
}

// Place is the finding's pattern, or words for the whole data set.
func Place(finding *report.Finding) string {
	if finding.IsWhole() {
		return "(whole dump)"
	}
	return string(cmp.Or(finding.Pattern, text.EmptyName))
}

// Examples lists up to n examples, each name passed through show.
func Examples(finding *report.Finding, n int, show func(name string) string) string {
	var examples []string
	switch {
	case len(finding.StreamGroups) > 0:
		for _, g := range insight.First(finding.StreamGroups, n) {
			examples = append(examples, fmt.Sprintf("%s of %s (%s pending, %s unread)",
				show(string(g.Group)), show(text.Quote(g.KeyRow().Name())), text.Count(g.Pending), text.Count(g.Lag)))
		}
	case len(finding.Families) > 0 && finding.IsWhole():
		for _, f := range insight.First(finding.Families, n) {
			examples = append(examples, fmt.Sprintf("%s (about %.0f%% of them)", show(string(f.Pattern)), 100*f.Share))
		}
	default:
		examples = keyExamples(finding, n, show)
	}
	return strings.Join(slices.Compact(examples), ", ") // long names may be cut to the same text
}

func keyExamples(finding *report.Finding, n int, show func(name string) string) (examples []string) {
	for i := range min(n, len(finding.Examples)) {
		key := &finding.Examples[i]
		var facts []string
		isBig := strings.HasPrefix(finding.Rule, "big-")
		if isBig {
			if key.Type != "string" {
				facts = append(facts, text.Elements(key.Elements, key.Type))
			}
			facts = append(facts, text.Bytes(key.ValueBytes))
		}
		if key.DB != 0 {
			facts = append(facts, fmt.Sprint("db ", key.DB))
		}
		if key.KeyHidden && key.Key == string(finding.Pattern) && !isBig {
			continue // it would only repeat the family
		}
		example := show(text.Quote(key.Name()))
		if facts != nil {
			example += " (" + strings.Join(facts, ", ") + ")"
		}
		examples = append(examples, example)
	}
	return examples
}

// WithinBytes has compose show fewer and fewer findings of each group, until
// its text fits. Showing none must always fit.
func WithinBytes(limit, mostRows int, compose func(rows int) string) string {
	for rows := mostRows; ; rows-- {
		if text := compose(rows); len(text) <= limit || rows == 0 {
			return text
		}
	}
}
