package summary

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// OwnersOf sums families by the owner of each pattern, or else the default one.
// An owner of no key keeps a row, so that its metrics fall to zero and do not vanish.
func OwnersOf(families []report.Family, byPattern map[report.Pattern]string, defaultOwner string) []report.OwnerStats {
	var rows []report.OwnerStats
	for _, owner := range byPattern {
		rows = append(rows, report.OwnerStats{Owner: owner})
	}
	for i := range families {
		rows = append(rows, report.OwnerStats{Owner: cmp.Or(byPattern[families[i].Pattern], defaultOwner), Stats: families[i].Stats})
	}
	return sumOwners(rows)
}

// savedOwners sums the owners of saved reports, or returns nil unless those cover every key.
func savedOwners(rows []report.OwnerStats, totals report.Stats) []report.OwnerStats {
	var sum report.Stats
	for i := range rows {
		sum.Add(&rows[i].Stats)
	}
	if sum != totals {
		return nil
	}
	return sumOwners(rows)
}

func sumOwners(rows []report.OwnerStats) []report.OwnerStats {
	owners := report.SumAlike(rows, func(r *report.OwnerStats) string { return r.Owner }, func(into, from *report.OwnerStats) { into.Add(&from.Stats) })
	slices.SortFunc(owners, func(a, b report.OwnerStats) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Owner, b.Owner))
	})
	return owners
}
