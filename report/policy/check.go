package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/summary"
)

// Options say how a policy is applied.
type Options struct {
	Now    time.Time // the clock for until and max-dump-age
	Strict bool      // warnings fail too
	Owner  string    // give only this owner's findings
	// Settings are those that the dumps are scanned with. Keys that the policy does not name are grouped by their Depth and Groups.
	Settings report.Settings
	// Limit is what max-unevictable goes by. Without both of its parts, that rule is not checked.
	Limit forecast.Limit
	// Baseline is what growth is measured against. Without it, growth is not checked.
	Baseline *report.Report
}

// ErrNoVerdict says that a check has seen too little to pass.
var ErrNoVerdict = errors.New("no verdict")

// A Check holds the dumps of one data set to a policy. It serves one goroutine at a time.
//
// A key counts in the first of the policy's families that matches it, or else
// in the family that a report would give it.
type Check struct {
	policy   *Policy
	options  Options
	baseline *baseline // nil without one

	declared []declaredFamily
	matcher  *keyname.Matcher // of the declared families

	general    *keyRules // for all other keys
	discovered *family.Table[discoveredSums]

	declaredExamples, discoveredExamples exampleStore

	peaks     summary.ExpiryPeaks // empty unless expiry-storm is in force
	origins   []report.Origin
	evictions []*report.Eviction // of each server, if that rule is checked
	warnings  []report.Warning
	dataSet   redact.DataSet
}

// A declaredFamily is a family of the policy, during a check.
type declaredFamily struct {
	*policyFamily
	rules  *keyRules
	counts counts
	// Of its pattern: whether it has a capital, and the segment where a final ** starts, or -1.
	hasCapital  bool
	restSegment int
}

// NewCheck returns a Check that has read nothing yet. It fails if the options do not suit the policy.
func NewCheck(p *Policy, o Options) (*Check, error) {
	table, err := family.NewTable(family.Options{Separator: p.Separator}, (*discoveredSums).add)
	if err != nil {
		return nil, err
	}
	c := &Check{policy: p, options: o, general: newKeyRules(p.Rules), discovered: table}
	if err := c.declareFamilies(); err != nil {
		return nil, err
	}
	if o.Owner != "" {
		c.options.Owner, err = findOwner(c.policy, o.Owner)
		if err != nil {
			return nil, err
		}
	}
	if o.Baseline != nil {
		c.baseline, err = c.readBaseline(o.Baseline, p.Patterns())
		if err != nil {
			return nil, fmt.Errorf("--baseline: %w", err)
		}
	}
	return c, nil
}

// declareFamilies takes those of the policy, and after them each --group as a family with no rules of its own.
func (c *Check) declareFamilies() error {
	families := slices.Clone(c.policy.Families)
	named := map[report.Pattern]bool{}
	for i := range families {
		named[families[i].Pattern] = true
	}
	for _, group := range c.options.Settings.Groups {
		if !named[group] {
			named[group] = true
			families = append(families, policyFamily{Pattern: group, Overrides: noOverrides()})
		}
	}
	patterns := make([]*keyname.Pattern, len(families))
	// Families with the same rules share them, so that thousands still fit a core's cache.
	shared := map[ruleSettings]*keyRules{}
	for i := range families {
		f := &families[i]
		var err error
		patterns[i], err = keyname.CompilePattern(f.Pattern, c.policy.Separator)
		if err != nil {
			return err
		}
		resolved := f.Resolve(c.policy.Rules, c.options.Now)
		if shared[resolved] == nil {
			shared[resolved] = newKeyRules(resolved)
		}
		declared := declaredFamily{policyFamily: f, rules: shared[resolved], hasCapital: hasCapitalInWord(f.Pattern), restSegment: -1}
		if f.Pattern.IsRemainder() {
			declared.restSegment = len(keyname.Segments(f.Pattern, c.policy.Separator)) - 1
		}
		c.declared = append(c.declared, declared)
	}
	c.matcher = keyname.NewMatcher(patterns)
	return nil
}

// findOwner refuses a name that the policy lacks, since a misspelt one would pass every time.
func findOwner(p *Policy, name string) (string, error) {
	owners := []string{p.Owner}
	for i := range p.Families {
		owners = append(owners, p.Families[i].Owner)
	}
	slices.Sort(owners)
	owners = slices.DeleteFunc(slices.Compact(owners), func(owner string) bool { return owner == "" })
	inOtherCase := slices.IndexFunc(owners, func(owner string) bool { return strings.EqualFold(owner, name) })
	switch {
	case slices.Contains(owners, name):
		return name, nil
	case inOtherCase >= 0:
		return owners[inOtherCase], nil
	case len(owners) == 0:
		return "", fmt.Errorf("--owner %q: the policy names no owners", name)
	}
	return "", fmt.Errorf("--owner %q: the policy has no such owner; %s", name, hintFor(name, owners))
}

// Read runs s, and checks its keys as one more shard. After a failure the check is of no further use.
func (c *Check) Read(ctx context.Context, s *scan.Scan) error {
	var workers []*worker
	var expiries *summary.ExpiryCounter
	if c.general.InForce(ruleExpiryStorm) {
		expiries = summary.NewExpiryCounter(s.Origin().Clock.Unix())
	}
	err := c.run(ctx, s, func(lane *scan.Lane) scan.Worker {
		w := newWorker(lane, c, expiries)
		workers = append(workers, w)
		return w
	})
	if err != nil {
		return err
	}
	if expiries != nil {
		c.peaks.Merge(expiries.Peaks())
	}
	for _, w := range workers {
		for i := range w.declared {
			c.declared[i].counts.add(&w.declared[i])
		}
	}
	c.origins = append(c.origins, *s.Origin())
	c.warnings = append(c.warnings, s.Warnings()...)
	if !s.Source().Complete {
		return fmt.Errorf("%s: %w: the append-only commands after the dump are not read", s.Origin().Name, ErrNoVerdict)
	}
	return nil
}
