package policy

import (
	"cmp"

	"github.com/rdblens/rdblens/report"
)

// A ruleSetting is a rule's level and limits. As an override, it has an empty level and Unset limits where it changes nothing.
type ruleSetting struct {
	Level  report.Level
	Limits ruleLimits
	// NeedsNoLimit marks a stuck-group that was asked for with no limits, and so means what a report does by stuck.
	NeedsNoLimit bool
}

// ruleLimits are the values of a rule's Fields.
type ruleLimits [4]int64

// The places in Limits. Most rules have only the first.
const (
	mainLimit      = 0
	limitElements  = 1 // of big-collection
	limitStormKeys = 1 // of expiry-storm
)

// The places in the Limits of stuck-group.
const (
	limitPending = iota
	limitLag
	limitAge
	limitSilence
)

const (
	// unset is a limit that was not given.
	unset = -1
	// levelOff turns a rule off.
	levelOff report.Level = "off"
)

// noLimits has every limit unset.
var noLimits = ruleLimits{unset, unset, unset, unset}

// noOverride changes nothing.
var noOverride = ruleSetting{Limits: noLimits}

// With returns s as an override changes it.
func (s ruleSetting) With(override ruleSetting) ruleSetting {
	s.Level, s.NeedsNoLimit = cmp.Or(override.Level, s.Level), s.NeedsNoLimit || override.NeedsNoLimit
	for i, limit := range override.Limits {
		if limit != unset {
			s.Limits[i] = limit
		}
	}
	return s
}

// ruleSettings hold one setting for each rule.
type ruleSettings [ruleCount]ruleSetting

// noOverrides returns settings that change nothing.
func noOverrides() (all ruleSettings) {
	for r := range all {
		all[r] = noOverride
	}
	return all
}

// defaultRules returns the settings of an empty policy.
func defaultRules() ruleSettings {
	all := noOverrides()
	for r := range all {
		all[r].Level = table[r].level
		for i, field := range table[r].fields {
			all[r].Limits[i] = field.Default
		}
	}
	return all
}

// InForce reports whether a rule is on, and has a limit if it needs one.
func (s *ruleSettings) InForce(r rule) bool {
	return s[r].Level != levelOff && (s[r].Limits != noLimits || r.Fields() == nil || s[r].NeedsNoLimit)
}

// Limit returns a rule's first limit.
func (s *ruleSettings) Limit(r rule) int64 { return s[r].Limits[mainLimit] }

// A ruleSet is some of the rules that judge one key at a time.
type ruleSet uint16

// Has reports whether r is in the set.
func (s ruleSet) Has(r rule) bool { return s>>r&1 != 0 }

// Without returns the set less r.
func (s ruleSet) Without(r rule) ruleSet { return s &^ (1 << r) }

// If returns the set of just r if yes is true, and else the empty set.
func (r rule) If(yes bool) ruleSet {
	if yes {
		return 1 << r
	}
	return 0
}

// namingRules is the rules on how keys are named.
const namingRules ruleSet = 1<<ruleKeyLength | 1<<ruleKeySegments | 1<<ruleKeyLowercase | 1<<ruleKeyCharacters
