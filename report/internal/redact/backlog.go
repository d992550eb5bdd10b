package redact

import (
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// StreamGroups returns groups with their names and their streams' hidden, and sorted anew.
func (n *Names) StreamGroups(groups []report.GroupBacklog) []report.GroupBacklog {
	groups = slices.Clone(groups)
	for i := range groups {
		g, key := &groups[i], groups[i].KeyRow()
		n.Key(key)
		g.Key, g.KeyBase64, g.KeyTruncated, g.KeyHidden, g.Source = key.Key, key.KeyBase64, key.KeyTruncated, key.KeyHidden, key.Source
		g.Group = n.Part(g.Group, 0)
	}
	slices.SortStableFunc(groups, scan.CompareBacklogs)
	return groups
}
