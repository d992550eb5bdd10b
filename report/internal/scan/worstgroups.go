package scan

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// listedGroups is how many groups a report lists.
const listedGroups = 20

// WorstGroups holds the groups that are furthest behind, in order. The zero value is empty.
type WorstGroups []report.GroupBacklog

// Admits reports whether a group that is behind by this many entries may enter.
func (w WorstGroups) Admits(behind int64) bool {
	return behind > 0 && (len(w) < listedGroups || behind >= w[listedGroups-1].Behind())
}

// Add enters groups.
func (w *WorstGroups) Add(groups ...report.GroupBacklog) {
	for _, g := range groups {
		at, _ := slices.BinarySearchFunc(*w, g, CompareBacklogs)
		if at < listedGroups {
			*w = slices.Insert((*w)[:min(len(*w), listedGroups-1)], at, g)
		}
	}
}

// CompareBacklogs puts the group that is further behind first.
func CompareBacklogs(a, b report.GroupBacklog) int {
	if a.Behind() != b.Behind() {
		return cmp.Compare(b.Behind(), a.Behind())
	}
	return cmp.Or(cmp.Compare(a.DB, b.DB), bytes.Compare(a.KeyRow().Name(), b.KeyRow().Name()),
		cmp.Compare(a.Group, b.Group), cmp.Compare(a.Source, b.Source), cmp.Compare(b.Pending, a.Pending), cmp.Compare(b.Entries, a.Entries))
}
