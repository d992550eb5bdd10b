package policy

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A rule is an index into the table of rules. Findings follow this order.
type rule uint8

// The rules.
const (
	// These judge one key at a time.
	ruleBigString rule = iota
	ruleBigCollection
	ruleKeyLength
	ruleKeySegments
	ruleKeyLowercase
	ruleKeyCharacters
	ruleTTLRequired
	ruleStuckGroup

	// Budgets hold a family, or the whole data set.
	ruleMaxMemory
	ruleMaxKeys
	ruleMaxGrowth

	// These hold only the whole data set.
	ruleMaxDumpAge
	ruleMinKeys
	ruleExpiryStorm
	ruleMaxUnevictable

	ruleCount
	keyRuleCount = ruleMaxMemory // the number of rules that judge one key at a time
)

func (r rule) String() string { return table[r].name }

// ruleNamed is the inverse of String.
func ruleNamed(name string) rule {
	for r := range ruleCount {
		if r.String() == name {
			return r
		}
	}
	return ruleCount
}

// Advice says what to do about a finding.
func (r rule) Advice() string { return table[r].advice }

// Fields returns the rule's limits, in the order of a setting's Limits.
func (r rule) Fields() []ruleField { return table[r].fields }

// IsBudget reports whether the rule limits a sum over a family or the whole data set.
func (r rule) IsBudget() bool { return ruleMaxMemory <= r && r <= ruleMaxGrowth }

// IsAboutWhole reports whether the rule has no meaning for one family.
func (r rule) IsAboutWhole() bool { return r > ruleMaxGrowth }

// IsRanked reports whether the rule's examples are the worst offenders. Those of other rules are drawn at random.
func (r rule) IsRanked() bool {
	return r == ruleBigString || r == ruleBigCollection || r == ruleStuckGroup
}

// A ruleField is one limit of a rule, as a policy writes it.
type ruleField struct {
	Name    string
	Parse   func(string) (int64, error)
	Default int64
}

// table describes each rule. One whose limits all default to Unset is off until it gets one.
var table = [ruleCount]struct {
	name   string
	level  report.Level
	fields []ruleField
	advice string
}{
	ruleBigString: {
		"big-string", report.LevelError,
		[]ruleField{{"max", text.ParseSize, report.DefaultBigLimits().StringBytes}},
		`Have its author store less in it; "rdblens advise" prices what suits these values.`,
	},
	ruleBigCollection: {
		"big-collection", report.LevelError,
		[]ruleField{
			{"max", text.ParseSize, report.DefaultBigLimits().CollectionBytes},
			{"max_elements", text.ParseCount, report.DefaultBigLimits().Elements},
		},
		`Have its author keep less in it, or split it; "rdblens show" says how.`,
	},
	ruleKeyLength: {
		"key-length", report.LevelWarning, []ruleField{{"max", text.ParseSize, 44}},
		"Shorten the prefix, or hash the long part of the name.",
	},
	ruleKeySegments: {
		"key-segments", report.LevelWarning, []ruleField{{"min", text.ParseCount, 2}},
		"Name keys by business, entity and ID, as in shop:order:1042.",
	},
	ruleKeyLowercase: {
		"key-lowercase", report.LevelWarning, nil,
		"Write the fixed parts of the name in lower case.",
	},
	ruleKeyCharacters: {
		"key-characters", report.LevelWarning, nil,
		"Encode or hash free text before it goes into a name.",
	},
	ruleTTLRequired: {
		"ttl-required", report.LevelWarning, nil,
		`Set a TTL on write and run "rdblens plan expire", or give the family a "persistent" reason in the policy.`,
	},
	ruleStuckGroup: {
		"stuck-group", report.LevelError,
		[]ruleField{
			{"max_pending", text.ParseCount, unset},
			{"max_lag", text.ParseCount, unset},
			{"max_age", parseSeconds, unset},
			{"max_silence", parseSeconds, unset},
		},
		"Restart the group's consumers and have them claim what is pending with XAUTOCLAIM, or ask its owner whether anything still uses the group.",
	},
	ruleMaxMemory: {
		"max-memory", report.LevelError, []ruleField{{"max", text.ParseSize, unset}},
		"Delete or expire what is not needed, or agree on a higher budget.",
	},
	ruleMaxKeys: {
		"max-keys", report.LevelError, []ruleField{{"max", text.ParseCount, unset}},
		"Delete or expire what is not needed, or agree on a higher budget.",
	},
	ruleMaxGrowth: {
		"max-growth", report.LevelError, []ruleField{{"max", parsePercent, unset}},
		`Find what changed since the baseline; "rdblens diff" lists what grew.`,
	},
	ruleMaxDumpAge: {
		"max-dump-age", report.LevelError, []ruleField{{"max", parseSeconds, unset}},
		"Check that the backup job still runs, and that this is its newest file.",
	},
	ruleMinKeys: {
		"min-keys", report.LevelError, []ruleField{{"min", text.ParseCount, unset}},
		"Check that the backup came from the right server, and that the server was not flushed.",
	},
	ruleExpiryStorm: {
		"expiry-storm", report.LevelError,
		[]ruleField{{"max", parsePercent, unset}, {"max_keys", text.ParseCount, unset}},
		"Add a random few minutes to each TTL, so that the keys do not all expire, and get rebuilt, at once.",
	},
	ruleMaxUnevictable: {
		"max-unevictable", report.LevelError, []ruleField{{"max", parsePercent, hundredPercent}},
		`Raise maxmemory or store less; under a volatile policy, a TTL lets a key be evicted. "rdblens advise" says what frees most.`,
	},
}

// hundredPercent is 100%, in the hundredths of a percent that limits are kept in.
const hundredPercent = 10_000

var percentSyntax = regexp.MustCompile(`^\+?(\d{1,9}(?:\.\d+)?)\s*[%％]$`)

// parsePercent insists on the percent sign, since a bare 0.5 could mean 50% or 0.5%.
func parsePercent(text string) (int64, error) {
	match := percentSyntax.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not a percentage; write one such as 20%%", text)
	}
	percent, err := strconv.ParseFloat(match[1], 64)
	return int64(math.Round(percent * hundredPercent / 100)), err
}

// isOverPercent reports whether part is more than a limit in percent of whole.
func isOverPercent(part, whole, limit int64) bool {
	return float64(part)*hundredPercent > float64(whole)*float64(limit)
}

func parseSeconds(s string) (int64, error) {
	span, err := text.ParseDuration(s)
	return int64(span / time.Second), err
}
