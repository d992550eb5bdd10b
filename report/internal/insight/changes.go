package insight

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// Growth returns a family's change in memory since the baseline, or 0 if there is none.
func Growth(f *report.Family) int64 {
	if f.Before == nil {
		return 0
	}
	return f.MemoryBytes - f.Before.MemoryBytes
}

// FamilyChanges lists the families whose memory is not what it was in the baseline, the largest change first.
func FamilyChanges(r *report.Report) (changes []report.FamilyChange) {
	for i := range r.Families {
		f := &r.Families[i]
		if Growth(f) == 0 {
			continue
		}
		c := report.FamilyChange{Pattern: f.Pattern, Status: report.StatusShrank, Change: report.Change{Before: *f.Before, After: f.Stats}}
		if f.Before.Keys == 0 {
			c.Status = report.StatusNew
		} else if Growth(f) > 0 {
			c.Status = report.StatusGrew
		}
		changes = append(changes, c)
	}
	for _, f := range r.GoneFamilies {
		changes = append(changes, report.FamilyChange{
			Pattern: f.Pattern, Status: report.StatusGone, Approximate: f.Approximate, Change: report.Change{Before: f.Stats},
		})
	}
	size := func(c *report.FamilyChange) int64 { return max(c.Growth(), -c.Growth()) }
	slices.SortStableFunc(changes, func(a, b report.FamilyChange) int { return cmp.Compare(size(&b), size(&a)) })
	return changes
}

// SumChanges adds up both sides of the changes.
func SumChanges(changes []report.FamilyChange) (sum report.Change) {
	for i := range changes {
		sum.Before.Add(&changes[i].Before)
		sum.After.Add(&changes[i].After)
	}
	return sum
}
