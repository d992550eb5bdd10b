package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/summary"
	"github.com/rdblens/rdblens/report/internal/text"
)

// checksEviction reports whether max-unevictable is in force, and has what it needs.
func (c *Check) checksEviction() bool {
	o := &c.options
	return c.general.InForce(ruleMaxUnevictable) && o.Limit.Bytes > 0 && o.Limit.Policy != "" && len(o.Settings.Filters) == 0
}

// run scans a dump with the check's workers. If eviction is checked, it also sums the server as a report does.
func (c *Check) run(ctx context.Context, s *scan.Scan, newWorker scan.NewWorker) error {
	if !c.checksEviction() {
		return s.Run(ctx, scan.Lanes-1, newWorker) // a lane may hold counts by rule for each key of its batch
	}
	oneFamily := family.Options{Separator: c.policy.Separator, Groups: []report.Pattern{"**"}}
	sums, err := summary.New(summary.Options{Families: oneFamily, Evictor: forecast.NewEvictor(forecast.Limit{}, c.options.Settings)})
	if err != nil {
		return err
	}
	if err := sums.Read(ctx, s, newWorker); err != nil {
		return err
	}
	r := sums.Report(c.options.Settings)
	r.Sources = c.options.Limit.Apply(r.Sources)
	if e := forecast.EvictionOf(r); e != nil {
		c.evictions = append(c.evictions, e)
	}
	return nil
}

// evictionProblem tells of the servers that break max-unevictable. It is empty if none does.
func (c *Check) evictionProblem() string {
	limit := c.general.Limit(ruleMaxUnevictable)
	over := slices.DeleteFunc(slices.Clone(c.evictions), func(e *report.Eviction) bool {
		return !isOverPercent(e.UnevictableBytes, e.MaxMemoryBytes, limit)
	})
	if len(over) == 0 {
		return ""
	}
	worst := slices.MaxFunc(over, func(a, b *report.Eviction) int { return cmp.Compare(a.UnevictableBytes, b.UnevictableBytes) })
	problem := fmt.Sprintf("Under %s, %s cannot be evicted, which is %s of maxmemory",
		worst.Policy, text.Bytes(worst.UnevictableBytes), text.Share(worst.UnevictableBytes, worst.MaxMemoryBytes))
	if len(c.evictions) > 1 {
		problem += fmt.Sprintf(" on the worst of %d shards", len(c.evictions))
	}
	if worst.WritesFail {
		return problem + ", so writes fail."
	}
	return problem + ", and the limit is " + percent(limit) + "."
}
