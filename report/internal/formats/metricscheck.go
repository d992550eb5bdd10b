package formats

import (
	"io"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/view"
)

// Check writes the gauges of findings. The policy bounds their
// number, whatever the keys are: only the first 20 findings of a rule and level get a series of their own.
func (metrics Metrics) Check(w io.Writer, f *report.Findings) error {
	const familiesPerGroup = 20
	m := &gauges{Metrics: metrics}
	m.single("check_passed", "Whether the data set passed its policy.", oneIf(f.Passed))
	m.single("check_complete", "Whether every key of the inputs was seen.", oneIf(f.Complete))
	m.single("check_keys", "Keys that were checked.", f.Keys)

	m.gauge("check_rule_passed", "Whether a rule in force has no finding that fails the check.")
	for _, rule := range f.Rules {
		fails := func(finding report.Finding) bool { return finding.Rule == rule && f.Fails(finding.Level) }
		m.sample(oneIf(!slices.ContainsFunc(f.Findings, fails)), "rule", rule)
	}

	labels := func(finding *report.Finding, more ...string) []string {
		return append([]string{"rule", finding.Rule, "level", string(finding.Level), "owner", finding.Owner}, more...)
	}
	m.gauge("check_findings", "Findings by rule, level and owner.")
	for i := range f.Findings {
		m.sample(1, labels(&f.Findings[i])...)
	}
	m.gauge("check_finding_keys", "Keys in the findings, by rule, level and owner.")
	for i := range f.Findings {
		m.sample(f.Findings[i].Keys, labels(&f.Findings[i])...)
	}
	m.gauge("check_family_keys", "Keys in the largest findings, by family.")
	for _, group := range view.GroupFindings(f) {
		for _, finding := range insight.First(group, familiesPerGroup) {
			if !finding.IsWhole() {
				m.sample(finding.Keys, labels(&finding, "pattern", string(finding.Pattern))...)
			}
		}
	}
	if f.Keys == 0 {
		return m.write(w, "# "+view.NoKeys+"\n")
	}
	return m.write(w, "")
}
