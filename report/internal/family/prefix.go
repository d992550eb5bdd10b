package family

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A leaf is a family on its way down the prefix tree.
type leaf struct {
	*report.Family
	segments []string // those still to go, as text; all but the last end in the separator
}

// Arrange sorts families, most memory first, and returns their tree of prefixes.
func Arrange(families []report.Family, separator string) report.Prefix {
	slices.SortFunc(families, largerFirst)
	leaves := make([]leaf, len(families))
	for i := range families {
		segments := keyname.Segments(families[i].Pattern, separator)
		for j := range len(segments) - 1 {
			segments[j] += keyname.EscapeMarks(separator)
		}
		leaves[i] = leaf{&families[i], segments}
	}
	return prefixNode("", "", leaves)
}

func largerFirst(a, b report.Family) int {
	return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Pattern, b.Pattern))
}

// prefixNode returns the node that adds name to the text before it.
func prefixNode(before, name string, leaves []leaf) report.Prefix {
	node := report.Prefix{Name: name, Pattern: report.Pattern(before + name + "**"), Children: []report.Prefix{}}
	below := map[string][]leaf{}
	for _, l := range leaves {
		node.Add(&l.Stats)
		if len(l.segments) == 1 {
			node.Children = append(node.Children, report.Prefix{
				Name: l.segments[0], Pattern: l.Pattern, Approximate: l.Approximate, Stats: l.Stats, Children: []report.Prefix{},
			})
		} else {
			below[l.segments[0]] = append(below[l.segments[0]], leaf{l.Family, l.segments[1:]})
		}
		node.Approximate = node.Approximate || l.Approximate && name != ""
	}
	for segment, leaves := range below {
		child := prefixNode(before+name, segment, leaves)
		if len(child.Children) == 1 {
			child = child.Children[0]
			child.Name = segment + child.Name
		}
		node.Children = append(node.Children, child)
	}
	slices.SortFunc(node.Children, func(a, b report.Prefix) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Pattern, b.Pattern), strings.Compare(a.Name, b.Name))
	})
	return node
}
