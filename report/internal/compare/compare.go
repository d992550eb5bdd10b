// Package compare finds what changed between two reports.
package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// Diff compares two reports. It fails with [report.ErrIncompatible] if their settings
// would show changes that the data did not undergo. The result shares memory with both.
func Diff(before, after *report.Report) (*report.Diff, error) {
	before, after = redact.Alike(before, after)
	if err := checkComparable(before.Settings, after.Settings); err != nil {
		return nil, err
	}
	return &report.Diff{
		SchemaVersion: report.SchemaVersion,
		Complete:      before.Complete && after.Complete,
		Sources:       report.DiffSources{Before: before.Sources, After: after.Sources},
		Totals:        report.Change{Before: before.Totals, After: after.Totals},
		Types:         diffTypes(before.Types, after.Types),
		Databases:     diffDatabases(before.Databases, after.Databases),
		Families:      diffFamilies(before, after),
		Keys:          diffKeys(before, after),
		Warnings:      diffWarnings(before, after),
		Settings:      after.Settings,
	}, nil
}

func diffFamilies(before, after *report.Report) []report.FamilyChange {
	changes := []report.FamilyChange{}
	for _, pair := range family.Align(before.Families, after.Families, after.Settings.Separator) {
		c := report.FamilyChange{Pattern: pair.Pattern, Approximate: pair.Approximate, Change: report.Change{Before: pair.Before, After: pair.After}}
		switch {
		case c.Before.Keys == 0 && before.Complete:
			c.Status = report.StatusNew
		case c.After.Keys == 0 && after.Complete:
			c.Status = report.StatusGone
		}
		changes = append(changes, c)
	}
	return rankFamilies(changes)
}

// Derive brings the statuses and the order of d in line with its names, which may have been hidden.
func Derive(d *report.Diff) {
	d.Families = rankFamilies(d.Families)
	slices.SortFunc(d.Keys, compareKeyChanges)
}

// rankFamilies sums the changes that have one pattern, and puts the largest first. A sum is new or gone only if all its parts are.
func rankFamilies(changes []report.FamilyChange) []report.FamilyChange {
	changes = report.SumAlike(changes, func(c *report.FamilyChange) report.Pattern { return c.Pattern }, func(into, from *report.FamilyChange) {
		into.Before.Add(&from.Before)
		into.After.Add(&from.After)
		into.Approximate = into.Approximate || from.Approximate
		if into.Status != from.Status {
			into.Status = ""
		}
	})
	for i := range changes {
		switch c := &changes[i]; {
		case c.Before == c.After:
			c.Status = report.StatusUnchanged
		case c.Approximate: // its keys may only have moved to or from another row
			c.Status = report.StatusChanged
		case c.Status != report.StatusNew && c.Status != report.StatusGone:
			c.Status = direction(c.Growth())
		}
	}
	slices.SortFunc(changes, func(a, b report.FamilyChange) int {
		return cmp.Or(largerChange(a.Growth(), b.Growth()), cmp.Compare(a.Pattern, b.Pattern))
	})
	return changes
}

func diffTypes(before, after []report.TypeStats) []report.TypeChange {
	changes := []report.TypeChange{}
	for name, c := range pairRows(before, after, func(t report.TypeStats) (string, report.Stats) { return t.Type, t.Stats }) {
		changes = append(changes, report.TypeChange{Type: name, Change: c})
	}
	slices.SortFunc(changes, func(a, b report.TypeChange) int {
		return cmp.Or(largerChange(a.Growth(), b.Growth()), cmp.Compare(a.Type, b.Type))
	})
	return changes
}

func diffDatabases(before, after []report.DatabaseStats) []report.DatabaseChange {
	changes := []report.DatabaseChange{}
	pairs := pairRows(before, after, func(d report.DatabaseStats) (int, report.Stats) { return d.DB, d.Stats })
	for _, db := range slices.Sorted(maps.Keys(pairs)) {
		changes = append(changes, report.DatabaseChange{DB: db, Change: pairs[db]})
	}
	return changes
}

func pairRows[Row any, Name comparable](before, after []Row, split func(Row) (Name, report.Stats)) map[Name]report.Change {
	pairs := map[Name]report.Change{}
	for _, row := range before {
		name, stats := split(row)
		pairs[name] = report.Change{Before: stats}
	}
	for _, row := range after {
		name, stats := split(row)
		pairs[name] = report.Change{Before: pairs[name].Before, After: stats}
	}
	return pairs
}

func direction(growth int64) report.Status {
	switch {
	case growth > 0:
		return report.StatusGrew
	case growth < 0:
		return report.StatusShrank
	}
	return report.StatusChanged
}

// largerChange orders growths by size whatever their sign, and a rise before an equal fall.
func largerChange(a, b int64) int {
	return cmp.Or(cmp.Compare(max(b, -b), max(a, -a)), cmp.Compare(b, a))
}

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
	r.Baseline = &report.Baseline{Name: name, SavedAt: LatestSave(baseline.Sources), Totals: baseline.Totals}
	r.Warnings = appendUnseen(r.Warnings, comparisonWarnings(baseline, r))
	return nil
}
