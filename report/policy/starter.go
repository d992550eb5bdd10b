package policy

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

const (
	// A starter policy names this many of the heaviest families, and those with big keys.
	heavyStarterFamilies = 30
	// Past this many families with big keys, it relaxes the rule for all in place of listing them.
	mostStarterExceptions = 50
)

// WriteStarter writes a commented policy for the families that have been read, which
// the same dumps pass. The check must be of the [Default] policy, with any limits.
func (c *Check) WriteStarter(w io.Writer) error {
	families, _ := c.families()
	if err := c.discovered.Err(); err != nil {
		return err
	}
	s := starter{Writer: bufio.NewWriter(w), policy: c.policy, whole: total(families)}
	for i := range families {
		matcher, err := keyname.CompilePattern(families[i].Pattern, c.policy.Separator)
		if err != nil {
			return err
		}
		s.families = append(s.families, starterFamily{&families[i], matcher})
	}
	for _, r := range bigRules {
		offending := slices.DeleteFunc(slices.Clone(s.families), func(f starterFamily) bool { return f.counts.offenders[r] == 0 })
		// An exception for a remainder would reach the keys of every family under it anyway.
		s.relaxed[r] = len(offending) > mostStarterExceptions || slices.ContainsFunc(offending, func(f starterFamily) bool { return !f.isNameable() })
	}
	s.writeHead(c.options.Settings.Filters)
	s.writeRules()
	s.writeFamilies()
	return s.Flush()
}

var bigRules = [...]rule{ruleBigString, ruleBigCollection}

type starter struct {
	*bufio.Writer
	policy   *Policy
	families []starterFamily // most memory first
	whole    counts
	relaxed  [keyRuleCount]bool // the rule is a warning for every family
}

type starterFamily struct {
	*checkedFamily
	matcher *keyname.Pattern
}

// liesWithin reports whether other's pattern is the broader one, as q:* is beside q:events.
func (f *starterFamily) liesWithin(other *starterFamily) bool {
	return other.matcher.Match(keyname.AsName(f.Pattern))
}

// isNameable is false for a remainder, and for the family of the empty name.
func (f *starterFamily) isNameable() bool {
	return f.Pattern != "" && !f.Pattern.IsRemainder()
}

func (s *starter) writeHead(filters []string) {
	fmt.Fprintf(s, "# A starter policy, drawn from %s that take %s.\n", text.Counted(s.whole.keys, "key"), text.Bytes(s.whole.memory))
	if len(filters) > 0 {
		fmt.Fprintf(s, "# They were selected with %q; check with the same flags.\n", strings.Join(filters, " "))
	}
	fmt.Fprintf(s, `# Those keys pass it: what is wrong today is a warning, and budgets are 1.5 times today's figures.
# Name the owners, tighten what you can, and run: rdblens check --policy THIS_FILE DUMP
schema_version: %d
separator: %q
# owner: platform    # answers for whatever no family's owner does
`, schemaVersion, s.policy.Separator)
}

func (s *starter) writeRules() {
	limits := &s.policy.Rules
	level := func(r rule) string {
		if s.relaxed[r] {
			return fmt.Sprintf("level: warning}    # broken by %s today", text.Counted(s.whole.offenders[r], "key"))
		}
		return fmt.Sprintf("level: %s}", limits[r].Level)
	}
	fmt.Fprintf(s, `
rules:    # each is error, warning or off
  big-string:     {max: %s, %s
  big-collection: {max_elements: %d, max: %s, %s
  key-length:     {max: %d, %s
  key-segments:   {min: %d, %s
  key-lowercase:  {%s    # identifiers are exempt, as are the names that a known library chose
  key-characters: {%s    # no spaces, control or non-ASCII bytes
  ttl-required:   {%s    # or a family's "persistent" reason
  max-memory:     {max: %s, level: error}    # of all keys together
  # max-growth:   {max: 20%%, level: warning}    # against --baseline
  # stuck-group:  warning    # as in a report; or give limits, as {max_pending: 10000}
  # expiry-storm: {max: 5%%, level: warning}    # of all keys, in one second
  # These two catch a dead backup job.
  min-keys:       {min: %d, level: error}
  # max-dump-age: {max: 36h, level: error}
`,
		text.ExactSize(limits.Limit(ruleBigString)), level(ruleBigString),
		limits[ruleBigCollection].Limits[limitElements], text.ExactSize(limits.Limit(ruleBigCollection)), level(ruleBigCollection),
		limits.Limit(ruleKeyLength), level(ruleKeyLength), limits.Limit(ruleKeySegments), level(ruleKeySegments),
		level(ruleKeyLowercase), level(ruleKeyCharacters), level(ruleTTLRequired),
		memoryBudget(s.whole.memory), s.whole.keys/2)
}

func (s *starter) writeFamilies() {
	fmt.Fprint(s, `
# The first match wins. A * stops at the separator, and ** is any rest of a name. A family may also have:
#   max_keys: 5000000
#   max_growth: 20%      against --baseline
#   until: 2030-12-31    the last day of its "persistent" and "rules"
families:
`)
	listed := s.pickFamilies()
	for i, f := range listed {
		s.writeFamily(f, s.reach(f, listed[:i]))
	}
}

// reach sums the keys that f's pattern may take in the policy: its own, and those of overlapping families not listed earlier.
func (s *starter) reach(f *starterFamily, earlier []*starterFamily) *counts {
	sum := f.counts
	for i := range s.families {
		other := &s.families[i]
		switch {
		case other == f || !f.matcher.Overlaps(other.matcher) || slices.Contains(earlier, other):
		case f.Approximate || !f.liesWithin(other):
			sum.add(&other.counts)
		case strings.Contains(string(f.Pattern), "*"):
			// A broader family holds at most a few keys that f matches. The budget has room for them, but one may be big.
			sum.offenders.add(&other.counts.offenders)
		}
	}
	return &sum
}

// pickFamilies returns the families to list: the heaviest first, but none before a narrower one that it overlaps.
func (s *starter) pickFamilies() []*starterFamily {
	var picked []*starterFamily
	for i := range s.families {
		if f := &s.families[i]; f.isNameable() {
			picked = append(picked, f)
		}
	}
	heavy := min(len(picked), heavyStarterFamilies)
	light := slices.DeleteFunc(picked[heavy:], func(f *starterFamily) bool { return len(s.exceptions(&f.counts)) == 0 })

	var ordered []*starterFamily
	for _, f := range picked[:heavy+len(light)] {
		at := slices.IndexFunc(ordered, func(earlier *starterFamily) bool {
			return keyname.NarrowerFirst(f.Pattern, earlier.Pattern) < 0 && f.matcher.Overlaps(earlier.matcher)
		})
		if at < 0 {
			at = len(ordered)
		}
		ordered = slices.Insert(ordered, at, f)
	}
	return ordered
}

// exceptions returns the rules that these keys need relaxed in order to pass.
func (s *starter) exceptions(sums *counts) (needed []rule) {
	for _, r := range bigRules {
		if sums.offenders[r] > 0 && !s.relaxed[r] {
			needed = append(needed, r)
		}
	}
	return needed
}

func (s *starter) writeFamily(f *starterFamily, reach *counts) {
	fmt.Fprintf(s, "\n  - pattern: '%s'    # %s, %s\n    # owner: TEAM\n",
		strings.ReplaceAll(string(f.Pattern), "'", "''"), text.Counted(f.counts.keys, "key"), text.Bytes(f.counts.memory))
	if n := f.counts.offenders[ruleTTLRequired]; n > 0 {
		fmt.Fprintf(s, "    # persistent: REASON    # %s\n", keyProblem(ruleTTLRequired, nil, n))
	}
	fmt.Fprintf(s, "    max_memory: %s\n", memoryBudget(reach.memory))
	for i, r := range s.exceptions(reach) {
		if i == 0 {
			fmt.Fprint(s, "    rules:\n")
		}
		fmt.Fprintf(s, "      %s: warning    # %s\n", r, keyProblem(r, &s.policy.Rules, reach.offenders[r]))
	}
}

// memoryBudget is half as much again, rounded up to a unit that leaves at least two digits.
func memoryBudget(memory int64) string {
	budget, unit := max(memory+memory/2, 1), int64(1<<10)
	for budget>>10 >= 10*unit {
		unit <<= 10
	}
	return text.ExactSize((budget + unit - 1) / unit * unit)
}
