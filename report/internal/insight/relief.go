package insight

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// GoalPercent is how full a server may be with room to spare.
const GoalPercent = 70

// Relief returns what r calls for, given its Capacity and the efforts of its savings.
// Advice on a selection says nothing of what the other keys could shed.
func Relief(r *report.Report) *report.Relief {
	c := r.Capacity
	if c == nil || r.Advice == nil || len(r.Settings.Filters) > 0 {
		return nil
	}
	needs := c.UsedBytes - c.MaxMemoryBytes/100*GoalPercent
	if needs <= 0 {
		return nil
	}
	share := 1.0
	if i := slices.IndexFunc(r.Sources, func(s report.Source) bool { return s.Name == c.Source }); i >= 0 {
		share = Fraction(r.Sources[i].MemoryBytes, r.Totals.MemoryBytes)
	}
	frees := func(items []int) int64 { return int64(share * float64(freedTogether(r, items))) }

	items := []int{}
	savings, _ := SavingsAndQuestions(r.Advice)
	for i := range savings {
		items = append(items, i)
	}
	slices.SortStableFunc(items, func(a, b int) int { return cmp.Compare(effortOrder(&r.Advice[a]), effortOrder(&r.Advice[b])) })
	// Do without each item that the others can make up for: the most work first, then the smallest.
	for i := range slices.Backward(items) {
		if rest := slices.Delete(slices.Clone(items), i, i+1); frees(rest) >= needs {
			items = rest
		}
	}
	slices.Sort(items)
	return &report.Relief{Items: items, Enough: frees(items) >= needs, FreesBytes: frees(items)}
}

// effortOrder orders items by the work that they take. An upgrade is a change of configuration, but more work than any.
func effortOrder(item *report.Advice) int {
	order := []report.Effort{report.EffortConfig, report.EffortCommand, report.EffortCode}
	if item.Kind == report.AdviceUpgrade {
		return len(order)
	}
	return slices.Index(order, item.Effort)
}

// freedTogether counts once what several of the items would free.
func freedTogether(r *report.Report, indexes []int) (frees int64) {
	sum := newTotal(r)
	for _, i := range slices.Sorted(slices.Values(indexes)) {
		frees += sum.add(&r.Advice[i])
	}
	return frees
}
