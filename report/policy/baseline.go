package policy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A baseline is the memory that growth is measured against.
type baseline struct {
	whole    int64
	declared []int64 // by the family's number
	complete bool
	// samePolicy says that the baseline divides keys among the declared families just as the check does.
	samePolicy bool
}

func (c *Check) readBaseline(r *report.Report, patterns []report.Pattern) (*baseline, error) {
	// Growth does not depend on how else a report groups its keys, or on which of them it calls big.
	ours := c.options.Settings
	ours.Separator = c.policy.Separator
	const ignored = report.OnDepth | report.OnGroups | report.OnBigKeys
	if err := compare.Settings(compare.Side{Name: "it", Settings: r.Settings}, compare.Side{Name: "this run", Settings: ours}, ignored); err != nil {
		return nil, err
	}
	if c.hasRule(ruleMaxGrowth) && compare.PredatesModules(r) {
		return nil, errors.New("it was saved by a release that could not size module values, so they would count as growth; save it again from its dump")
	}
	b := &baseline{
		whole: r.Totals.MemoryBytes, declared: make([]int64, len(c.declared)),
		complete: r.Complete, samePolicy: slices.Equal(r.Settings.Groups[:min(len(r.Settings.Groups), len(patterns))], patterns),
	}
	known := map[report.Pattern]bool{}
	for _, group := range r.Settings.Groups {
		known[group] = true // even if it had no keys, and so has no row
	}
	for i := range r.Families {
		row := &r.Families[i]
		known[row.Pattern] = known[row.Pattern] || !row.Approximate
		number := slices.Index(patterns, row.Pattern)
		if number < 0 && !b.samePolicy && !row.Pattern.IsRemainder() {
			// Read as a name, a row such as user:admin:cart shows that it lies within user:*:cart.
			number = c.matcher.First(keyname.AsName(row.Pattern))
		}
		if number >= 0 {
			b.declared[number] += row.MemoryBytes
		}
	}
	for i := range c.declared {
		if f := &c.declared[i]; f.rules.InForce(ruleMaxGrowth) && !known[f.Pattern] {
			return nil, fmt.Errorf("it lacks the family %#q, which has a max_growth; save it with 'rdblens report --policy'", f.Pattern)
		}
	}
	return b, nil
}
