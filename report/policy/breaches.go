package policy

import (
	"github.com/rdblens/rdblens/report"
)

// A breach is a finding that still lacks its advice and the rows of its examples.
type breach struct {
	report.Finding
	rule     rule
	rules    *keyRules
	examples []example
}

func newBreach(r rule, rules *keyRules, keys int64, problem string) breach {
	return breach{Finding: report.Finding{Level: rules.ruleSettings[r].Level, Keys: keys, Problem: problem}, rule: r, rules: rules}
}

// familyBreaches takes the family with its place among all, which for one of the policy's is its number.
func (c *Check) familyBreaches(f *checkedFamily, number int) (breaches []breach) {
	for r := range keyRuleCount {
		if n := f.counts.offenders[r]; n > 0 {
			b := newBreach(r, f.rules, n, keyProblem(r, &f.rules.ruleSettings, n))
			b.examples = f.examples[r]
			breaches = append(breaches, b)
		}
	}
	if f.declared != nil {
		var before *int64
		if c.baseline != nil {
			before = &c.baseline.declared[number]
		}
		breaches = append(breaches, budgetBreaches(&f.counts, f.rules, before)...)
	}
	for i := range breaches {
		b := &breaches[i]
		b.Pattern, b.Owner, b.Approximate, b.Library, b.Declared = f.Pattern, f.owner(), f.Approximate, f.Library, f.declared != nil
		if f.declared != nil && f.declared.HasLapsed(c.options.Now) && f.declared.Excepts(b.rule) {
			b.Problem += " The exception lapsed after " + f.declared.Until + "."
		}
	}
	return breaches
}

// budgetBreaches holds a family, or the whole data set, to its budgets. before is its memory in the baseline, if there is one.
func budgetBreaches(sums *counts, rules *keyRules, before *int64) (breaches []breach) {
	add := func(r rule, problem string) {
		breaches = append(breaches, newBreach(r, rules, sums.keys, problem))
	}
	if limit := rules.Limit(ruleMaxMemory); rules.InForce(ruleMaxMemory) && sums.memory > limit {
		add(ruleMaxMemory, memoryProblem(sums.memory, limit))
	}
	if limit := rules.Limit(ruleMaxKeys); rules.InForce(ruleMaxKeys) && sums.keys > limit {
		add(ruleMaxKeys, keysProblem(sums.keys, limit))
	}
	if limit := rules.Limit(ruleMaxGrowth); rules.InForce(ruleMaxGrowth) && before != nil && isOverPercent(sums.memory-*before, *before, limit) {
		add(ruleMaxGrowth, growthProblem(*before, sums.memory, limit))
	}
	return breaches
}

func (c *Check) wholeBreaches(whole *counts) []breach {
	rules := c.general
	var before *int64
	if c.baseline != nil {
		before = &c.baseline.whole
	}
	breaches := budgetBreaches(whole, rules, before)
	add := func(r rule, problem string) {
		breaches = append(breaches, newBreach(r, rules, whole.keys, problem))
	}
	if least := rules.Limit(ruleMinKeys); rules.InForce(ruleMinKeys) && whole.keys < least {
		add(ruleMinKeys, tooFewKeysProblem(whole.keys, least))
	}
	if problem := c.evictionProblem(); problem != "" {
		add(ruleMaxUnevictable, problem)
	}
	var staleAges []int64
	for _, origin := range c.origins {
		age := c.options.Now.Unix() - origin.Clock.Unix()
		if rules.InForce(ruleMaxDumpAge) && age > rules.Limit(ruleMaxDumpAge) {
			staleAges = append(staleAges, age)
		}
	}
	if staleAges != nil {
		add(ruleMaxDumpAge, ageProblem(staleAges, len(c.origins), rules.Limit(ruleMaxDumpAge)))
	}
	return breaches
}

// stormBreaches returns one for each of the worst seconds that breaks the rule.
// It is about the family that has most of that second's keys, or else about the whole data set.
func (c *Check) stormBreaches(allKeys int64, familyOf func(name []byte) *checkedFamily) (breaches []breach) {
	byPattern := map[report.Pattern]*checkedFamily{}
	peaks := c.peaks.Rows(func(name []byte) (report.Pattern, bool) {
		f := familyOf(name)
		if f == nil {
			return "", false
		}
		byPattern[f.Pattern] = f
		return f.Pattern, true
	})
	for _, peak := range peaks {
		problem := stormProblem(&peak, allKeys, &c.general.ruleSettings[ruleExpiryStorm].Limits)
		if problem == "" {
			continue
		}
		b := newBreach(ruleExpiryStorm, c.general, peak.Keys, problem)
		b.Approximate, b.Families = peak.Approximate, peak.Families
		if len(peak.Families) > 0 && peak.Families[0].Share > 0.5 {
			f := byPattern[peak.Families[0].Pattern]
			b.Pattern, b.Owner = f.Pattern, f.owner()
		}
		breaches = append(breaches, b)
	}
	return breaches
}
