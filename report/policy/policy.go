// Package policy holds dumps to written rules: limits on keys, budgets for
// families and for the whole data set, and exceptions that lapse.
//
// [Read] loads a policy, and a [Check] applies it in one pass with bounded memory.
package policy

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
)

// schemaVersion is the newest form of the file that this release reads.
const schemaVersion = 1

// A Policy is a set of rules, and the families that have their own.
type Policy struct {
	Separator string
	Owner     string // of whatever no family's owner answers for
	// CheckLibraryNames holds the names that a known library chose to the naming rules too.
	CheckLibraryNames bool
	Rules             ruleSettings
	Families          []policyFamily // the first match wins
}

// Default returns the policy under which big keys are errors, and the naming and TTL rules are warnings.
func Default() *Policy {
	return &Policy{Separator: ":", Rules: defaultRules()}
}

// Patterns returns the patterns of the policy's families, in order. A report
// that has them as its groups can serve as the policy's baseline.
func (p *Policy) Patterns() []report.Pattern {
	patterns := make([]report.Pattern, len(p.Families))
	for i := range p.Families {
		patterns[i] = p.Families[i].Pattern
	}
	return patterns
}

// BigLimits returns the limits of the rules on big keys, before any family's overrides.
func (p *Policy) BigLimits() report.BigLimits {
	return report.BigLimits{
		StringBytes:     p.Rules.Limit(ruleBigString),
		Elements:        p.Rules[ruleBigCollection].Limits[limitElements],
		CollectionBytes: p.Rules.Limit(ruleBigCollection),
	}
}

// SetBigLimits replaces the limits that BigLimits returns.
func (p *Policy) SetBigLimits(big report.BigLimits) {
	p.Rules[ruleBigString].Limits[mainLimit] = big.StringBytes
	p.Rules[ruleBigCollection].Limits[limitElements] = big.Elements
	p.Rules[ruleBigCollection].Limits[mainLimit] = big.CollectionBytes
}

// Owners returns who answers for which keys, for a report that has the policy's [Policy.Patterns] as its first groups.
func (p *Policy) Owners() *analyze.Owners {
	owners := &analyze.Owners{ByGroup: map[report.Pattern]string{}, Default: p.Owner}
	for _, f := range p.Families {
		if f.Owner != "" {
			owners.ByGroup[f.Pattern] = f.Owner
		}
	}
	return owners
}
