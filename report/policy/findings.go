package policy

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Findings returns the outcome for all that has been read.
func (c *Check) Findings() (*report.Findings, error) {
	return c.findings(redact.Show), c.discovered.Err()
}

// MaskedFindings returns the same outcome, with the tokens and addresses in names hidden.
func (c *Check) MaskedFindings() *report.Findings { return c.findings(redact.Mask) }

// RedactedFindings also hides the parts of names that few keys have in common.
func (c *Check) RedactedFindings() *report.Findings { return c.findings(redact.Redact) }

func (c *Check) findings(level redact.Level) *report.Findings {
	families, familyOf := c.families()
	whole := total(families)
	names := redact.New(level, rowsOf(families), c.policy.Separator)
	f := &report.Findings{
		SchemaVersion: report.SchemaVersion, Complete: c.isComplete(), Strict: c.options.Strict, Owner: c.options.Owner,
		Findings: []report.Finding{}, Rules: c.rulesInForce(),
		Sources: c.sources(), Keys: whole.keys, MemoryBytes: whole.memory,
		Filters: append([]string{}, names.Filters(c.options.Filters)...),
		Masked:  level == redact.Mask, Redacted: level == redact.Redact,
		Warnings: append(c.caveats(whole.keys, names), c.warnings...),
	}
	breaches := append(c.wholeBreaches(&whole), c.stormBreaches(whole.keys, familyOf, names)...)
	for i, family := range c.hidePatterns(families, names) {
		breaches = append(breaches, c.familyBreaches(&family, i)...)
	}
	slices.SortStableFunc(breaches, func(a, b breach) int {
		// "error" sorts before "warning".
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.rule, b.rule), cmp.Compare(b.Keys, a.Keys), cmp.Compare(a.Pattern, b.Pattern))
	})
	for _, b := range breaches {
		b.Owner = cmp.Or(b.Owner, c.policy.Owner)
		if f.Owner == "" || b.Owner == f.Owner {
			f.Findings = append(f.Findings, b.finding(level, names))
		}
	}
	f.Passed = !slices.ContainsFunc(f.Findings, func(finding report.Finding) bool { return f.Fails(finding.Level) })
	return f
}

func (c *Check) isComplete() bool {
	return !slices.ContainsFunc(c.warnings, func(w report.Warning) bool {
		return w.Code == report.WarningAppendOnly || w.Code == report.WarningPartial
	})
}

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
		if c.hasRule(r) && (r != ruleMaxGrowth || c.baseline != nil) {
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

// hidePatterns sums the discovered families whose patterns come out the same.
// The policy's own stay apart, and keep their places, since each has its own rules.
func (c *Check) hidePatterns(families []checkedFamily, names *redact.Names) []checkedFamily {
	families = slices.Clone(families)
	for i := range families {
		f := &families[i]
		if pattern := names.Pattern(f.Pattern); pattern != f.Pattern {
			f.Pattern, f.Library = pattern, ""
		}
	}
	declared, discovered := families[:len(c.declared)], families[len(c.declared):]
	return append(declared, redact.SumAlike(discovered, func(f *checkedFamily) string { return f.Pattern }, (*checkedFamily).add)...)
}

// finding completes a breach.
func (b *breach) finding(level redact.Level, names *redact.Names) report.Finding {
	f := b.Finding
	f.Rule, f.Advice = b.rule.String(), b.rule.Advice()
	best := bestExamples(b.examples)
	if b.rule == ruleBigCollection && len(best) > 0 {
		f.Advice = cmp.Or(remedyFor(best[0].Row(), f.Library), f.Advice)
	}
	f.Message = f.Problem + " " + f.Advice
	if f.Owner != "" {
		f.Message += " Owner: " + f.Owner + "."
	}
	f.Examples = []report.Key{}
	if level == redact.Redact && !b.rule.IsRanked() {
		return f // examples that were drawn by a hash of their names would tell who they are
	}
	for _, e := range best {
		f.Examples = append(f.Examples, e.Row())
		if b.rule == ruleStuckGroup {
			f.StreamGroups = append(f.StreamGroups, slices.DeleteFunc(e.Backlogs(), func(g report.GroupBacklog) bool { return !b.rules.isStuck(g) })...)
		}
	}
	names.Keys(f.Examples, func(k *report.Key) int64 { return k.ValueBytes })
	f.StreamGroups = names.StreamGroups(f.StreamGroups)
	return f
}

// remedyFor returns, as a sentence, what suits a big collection better than a split. It is empty if nothing does.
func remedyFor(worst report.Key, library string) string {
	worst.Library = library
	if remedy := insight.Remedy(&worst, report.DefaultBigLimits()); remedy != "" {
		return text.Capitalized(remedy) + "."
	}
	return ""
}
