package redact

import "github.com/rdblens/rdblens/report"

// A DataSet is what hiding must know of the data that a result is about.
type DataSet struct {
	Families  []report.Family // they tell which text many keys share, and which part of a name varies
	Separator string
	Hidden    Level // how much the result hides already
}

// Of returns the data set of which each report is one state. A family counts as it is where it has most keys,
// so that one which falls under the number of keys that shows it does not seem to be gone.
func Of(states ...*report.Report) DataSet {
	d := DataSet{Separator: states[0].Settings.Separator}
	for _, r := range states {
		d.Families, d.Hidden = append(d.Families, r.Families...), max(d.Hidden, LevelOf(r.Settings))
	}
	d.Families = report.SumAlike(d.Families, familyPattern, func(kept, other *report.Family) {
		if other.Keys > kept.Keys {
			*kept = *other
		}
	})
	return d
}

func familyPattern(f *report.Family) report.Pattern { return f.Pattern }

// Alike returns two reports with as much hidden as either has lost already, so that their names can be compared.
func Alike(a, b *report.Report) (*report.Report, *report.Report) {
	both := Of(a, b)
	hide := func(r *report.Report) *report.Report {
		return Hide(r, both.Hidden, DataSet{both.Families, both.Separator, LevelOf(r.Settings)})
	}
	return hide(a), hide(b)
}
