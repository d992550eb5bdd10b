package compare

import (
	"github.com/rdblens/rdblens/report"
)

// SetBaseline notes in r what its totals and families were in baseline, and fails as Diff does. Both must hide names alike.
// A family gets no Before if baseline cannot tell its keys from others.
func SetBaseline(r, baseline *report.Report, name string) error {
	if err := checkComparable(baseline.Settings, r.Settings); err != nil {
		return err
	}
	changes := map[report.Pattern]report.FamilyChange{}
	r.GoneFamilies = nil
	for _, change := range diffFamilies(baseline, r) {
		changes[change.Pattern] = change
		if change.After.Keys == 0 && change.Before.Keys > 0 && r.Complete {
			r.GoneFamilies = append(r.GoneFamilies, report.GoneFamily{Pattern: change.Pattern, Approximate: change.Approximate, Stats: change.Before})
		}
	}
	for i := range r.Families {
		row := &r.Families[i]
		row.Before = nil
		change, found := changes[row.Pattern]
		if found && !change.Approximate && change.After == row.Stats && (change.Before.Keys > 0 || change.Status == report.StatusNew) {
			row.Before = &change.Before
		}
	}
	r.Baseline = &report.Baseline{Name: name, SavedAt: latestSave(baseline.Sources), Totals: baseline.Totals}
	r.Warnings = appendUnseen(r.Warnings, comparisonWarnings(baseline, r))
	return nil
}
