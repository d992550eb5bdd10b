package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// Findings returns the outcome for all that has been read. Under [Options.Strict], it fails with
// [ErrNoVerdict] if the check would pass although it saw no key, or could not apply a rule.
func (c *Check) Findings() (*report.Findings, error) {
	families, familyOf := c.families()
	if err := c.discovered.Err(); err != nil {
		return nil, err
	}
	c.dataSet = redact.DataSet{Families: rowsOf(families), Separator: c.policy.Separator}
	whole := total(families)
	caveats, unchecked := c.caveats(whole.keys)
	f := &report.Findings{
		SchemaVersion: report.SchemaVersion, Complete: true, Strict: c.options.Strict, Owner: c.options.Owner,
		Rules: c.rulesInForce(), Sources: c.sources(), Keys: whole.keys, MemoryBytes: whole.memory,
		Filters: append([]string{}, c.options.Settings.Filters...), Warnings: append(caveats, c.warnings...),
	}
	breaches := append(c.wholeBreaches(&whole), c.stormBreaches(whole.keys, familyOf)...)
	for i := range families {
		breaches = append(breaches, c.familyBreaches(&families[i], i)...)
	}
	for _, b := range breaches {
		b.Owner = cmp.Or(b.Owner, c.policy.Owner)
		if f.Owner == "" || b.Owner == f.Owner {
			f.Findings = append(f.Findings, b.finding())
		}
	}
	c.Derive(f)
	f.Passed = !slices.ContainsFunc(f.Findings, func(finding report.Finding) bool { return f.Fails(finding.Level) })
	if f.Strict && f.Passed && unchecked != "" {
		return nil, fmt.Errorf("%w under --strict: %s", ErrNoVerdict, unchecked)
	}
	return f, nil
}

// DataSet returns what is needed to hide the names in the last [Check.Findings].
func (c *Check) DataSet() redact.DataSet { return c.dataSet }

func (c *Check) sources() []report.CheckedSource {
	sources := make([]report.CheckedSource, len(c.origins))
	for i, origin := range c.origins {
		sources[i].Name = origin.Name
		if !origin.SavedAt.IsZero() {
			sources[i].SavedAt = &origin.SavedAt
		}
	}
	return sources
}

func (c *Check) rulesInForce() []string {
	names := []string{}
	for r := range ruleCount {
		if c.hasRule(r) && (r != ruleMaxGrowth || c.baseline != nil) && (r != ruleMaxUnevictable || c.checksEviction()) {
			names = append(names, r.String())
		}
	}
	return names
}

func (c *Check) hasRule(r rule) bool {
	return c.general.InForce(r) || c.familyHasRule(r)
}

func (c *Check) familyHasRule(r rule) bool {
	return slices.ContainsFunc(c.declared, func(f declaredFamily) bool { return f.rules.InForce(r) })
}

// finding gives a breach its advice and its examples.
func (b *breach) finding() report.Finding {
	f := b.Finding
	f.Rule, f.Advice, f.Examples = b.rule.String(), b.rule.Advice(), []report.Key{}
	for _, e := range bestExamples(b.examples) {
		f.Examples = append(f.Examples, e.Row())
		if b.rule == ruleStuckGroup {
			f.StreamGroups = append(f.StreamGroups, slices.DeleteFunc(e.Backlogs(), func(g report.GroupBacklog) bool { return !b.rules.isStuck(g) })...)
		}
	}
	return f
}
