package policy

import (
	"time"

	"github.com/rdblens/rdblens/report"
)

// A policyFamily is the keys that have an owner, budgets or exceptions of their own.
type policyFamily struct {
	Line    int
	Pattern report.Pattern
	Owner   string

	// The family's exception is Persistent, and the overrides of rules that are not budgets.
	Persistent bool
	Overrides  ruleSettings
	Until      string    // as written; empty for never
	LapsesAt   time.Time // the first moment without the exception
}

// HasLapsed reports whether the family's exception is over.
func (f *policyFamily) HasLapsed(now time.Time) bool {
	return f.Until != "" && !now.Before(f.LapsesAt)
}

// Excepts reports whether the family's exception touches a rule.
func (f *policyFamily) Excepts(r rule) bool {
	return r < keyRuleCount && f.Overrides[r] != noOverride || r == ruleTTLRequired && f.Persistent
}

// Resolve returns the general rules as they apply to the family.
func (f *policyFamily) Resolve(general ruleSettings, now time.Time) ruleSettings {
	lapsed := f.HasLapsed(now)
	for r := range ruleCount {
		if r >= keyRuleCount {
			general[r].Limits = noLimits // these limits are the whole data set's
		}
		if r.IsBudget() || !lapsed {
			general[r] = general[r].With(f.Overrides[r])
		}
	}
	if f.Persistent && !lapsed {
		general[ruleTTLRequired].Level = levelOff
	}
	return general
}
