package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Derive sums, orders and words the findings. Call it again after hiding their names.
func (c *Check) Derive(f *report.Findings) {
	findings := c.sumAlike(f.Findings)
	for i := range findings {
		finding := &findings[i]
		r := ruleNamed(finding.Rule)
		finding.Examples = slices.Clone(finding.Examples)
		slices.SortStableFunc(finding.Examples, func(a, b report.Key) int {
			return cmp.Or(cmp.Compare(b.ValueBytes, a.ValueBytes), redact.CompareKeys(&a, &b))
		})
		finding.Examples = insight.First(finding.Examples, perFinding)
		if f.Redacted && !r.IsRanked() {
			finding.Examples = []report.Key{} // examples that were drawn by a hash of their names would tell who they are
		}
		if f.Redacted && !strings.ContainsFunc(string(finding.Pattern), unicode.IsLetter) {
			finding.Library = "" // it would all but spell the name
		}
		finding.Advice = r.Advice()
		if r == ruleBigCollection && len(finding.Examples) > 0 {
			finding.Advice = cmp.Or(remedyFor(finding.Examples[0], finding.Library), finding.Advice)
		}
		finding.Message = finding.Problem + " " + finding.Advice
		if finding.Owner != "" {
			finding.Message += " Owner: " + finding.Owner + "."
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		// "error" sorts before "warning".
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(ruleNamed(a.Rule), ruleNamed(b.Rule)), cmp.Compare(b.Keys, a.Keys), cmp.Compare(a.Pattern, b.Pattern))
	})
	f.Findings = findings
}

// sumAlike adds up the findings of one rule on keys whose families look the same, once they are cut at --depth or hidden.
// The policy's own families stay apart, since each has its own rules.
func (c *Check) sumAlike(findings []report.Finding) []report.Finding {
	apart, alike := []report.Finding{}, []report.Finding{}
	for _, f := range findings {
		if f.Declared || ruleNamed(f.Rule) >= keyRuleCount {
			apart = append(apart, f)
			continue
		}
		f.Pattern = c.atDepth(f.Pattern)
		alike = append(alike, f)
	}
	return append(apart, report.SumAlike(alike, func(f *report.Finding) string { return f.Rule + " " + string(f.Pattern) }, func(into, from *report.Finding) {
		into.Keys += from.Keys
		into.Approximate = into.Approximate || from.Approximate
		into.Examples, into.StreamGroups = slices.Concat(into.Examples, from.Examples), slices.Concat(into.StreamGroups, from.StreamGroups)
		into.Problem = keyProblem(ruleNamed(into.Rule), &c.general.ruleSettings, into.Keys)
		if into.Library != from.Library {
			into.Library = ""
		}
	})...)
}

// atDepth cuts a pattern as a report does. The check itself goes by whole names, so that no verdict depends on --depth.
func (c *Check) atDepth(pattern report.Pattern) report.Pattern {
	segments, depth := keyname.Segments(pattern, c.policy.Separator), c.options.Settings.Depth
	if depth == 0 || len(segments) <= depth {
		return pattern
	}
	return report.Pattern(strings.Join(append(segments[:depth], "**"), keyname.EscapeMarks(c.policy.Separator)))
}

// remedyFor returns, as a sentence, what suits a big collection better than a split. It is empty if nothing does.
func remedyFor(worst report.Key, library string) string {
	worst.Library = library
	if remedy := insight.Remedy(&worst, report.DefaultBigLimits()); remedy != "" {
		return text.Capitalized(remedy) + "."
	}
	return ""
}
