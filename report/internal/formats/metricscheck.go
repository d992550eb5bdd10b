package formats

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// Check writes the gauges of findings. The policy bounds their
// number, whatever the keys are: only the first 20 findings of a rule and level get a series of their own.
func (m *metricsWriter) Check(f *report.Findings) {
	const familiesPerGroup = 20
	if f.Keys == 0 {
		fmt.Fprintln(m.out, "#", view.NoKeys)
	}
	m.single("check_passed", "Whether the data set passed its policy.", oneIf(f.Passed))
	m.single("check_complete", "Whether every key of the inputs was seen.", oneIf(f.Complete))
	m.single("check_keys", "Keys that were checked.", f.Keys)

	m.gauge("check_rule_passed", "Whether a rule in force has no finding that fails the check.")
	for _, rule := range f.Rules {
		fails := func(finding report.Finding) bool { return finding.Rule == rule && f.Fails(finding.Level) }
		m.sample(oneIf(!slices.ContainsFunc(f.Findings, fails)), "rule", rule)
	}

	sums := sumByOwner(f)
	m.gauge("check_findings", "Findings by rule, level and owner.")
	for _, sum := range sums {
		m.sample(sum.findings, sum.labels[:]...)
	}
	m.gauge("check_finding_keys", "Keys in the findings, by rule, level and owner.")
	for _, sum := range sums {
		m.sample(sum.keys, sum.labels[:]...)
	}

	m.gauge("check_family_keys", "Keys in the largest findings, by family.")
	for _, group := range view.GroupFindings(f) {
		shown, _ := group.Head(familiesPerGroup)
		for _, sum := range sumByPattern(shown) {
			labels := ownerLabels(&sum)
			m.sample(sum.Keys, append(labels[:], "pattern", string(sum.Pattern))...)
		}
	}
}

// sumByPattern keeps a series from being repeated when two of a policy's patterns are hidden alike.
func sumByPattern(group view.FindingGroup) (sums []report.Finding) {
	for _, finding := range group {
		at := slices.IndexFunc(sums, func(sum report.Finding) bool { return sum.Pattern == finding.Pattern && sum.Owner == finding.Owner })
		if at >= 0 {
			sums[at].Keys += finding.Keys
		} else if !finding.IsWhole() {
			sums = append(sums, finding)
		}
	}
	return sums
}

type ownerSum struct {
	labels         [6]string
	findings, keys int64
}

func ownerLabels(finding *report.Finding) [6]string {
	return [...]string{"rule", finding.Rule, "level", string(finding.Level), "owner", finding.Owner}
}

func sumByOwner(f *report.Findings) (sums []ownerSum) {
	index := map[[6]string]int{}
	for i := range f.Findings {
		labels := ownerLabels(&f.Findings[i])
		at, seen := index[labels]
		if !seen {
			at, index[labels] = len(sums), len(sums)
			sums = append(sums, ownerSum{labels: labels})
		}
		sums[at].findings++
		sums[at].keys += f.Findings[i].Keys
	}
	return sums
}
