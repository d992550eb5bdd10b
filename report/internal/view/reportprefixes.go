package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// anyRest stands for any rest of a name in a family pattern.
const anyRest = "**"

// A branch is a node of the prefix tree, with the children that there is room for.
type branch struct {
	*report.Prefix
	kept     []*branch
	cut      int64 // children left out
	cutStats report.Stats
}

// prune keeps the n heaviest nodes below root. Kept and cut children still add up to their parent.
func prune(root *report.Prefix, n int, weight func(*report.Stats) float64) *branch {
	// A child weighs no more than its parent, and the sort is stable, so no node is kept without its parent.
	nodes := appendDescendants(nil, root)
	slices.SortStableFunc(nodes, func(a, b *report.Prefix) int { return cmp.Compare(weight(&b.Stats), weight(&a.Stats)) })
	keep := make(map[*report.Prefix]bool)
	for _, node := range insight.First(nodes, n) {
		keep[node] = true
	}
	return newBranch(root, keep)
}

func appendDescendants(nodes []*report.Prefix, parent *report.Prefix) []*report.Prefix {
	for i := range parent.Children {
		nodes = appendDescendants(append(nodes, &parent.Children[i]), &parent.Children[i])
	}
	return nodes
}

func newBranch(node *report.Prefix, keep map[*report.Prefix]bool) *branch {
	b := &branch{Prefix: node}
	for i := range node.Children {
		if child := &node.Children[i]; keep[child] {
			b.kept = append(b.kept, newBranch(child, keep))
		} else {
			b.cut++
			b.cutStats.Add(&child.Stats)
		}
	}
	return b
}

// label is the text that the node adds to its parent's. It ends in ** if all that lies below is hidden.
func (b *branch) label() string {
	if b.cut > 0 && len(b.kept) == 0 {
		return b.Name + anyRest
	}
	return cmp.Or(b.Name, text.EmptyName)
}

// prefixTree draws the heaviest nodes of the prefix tree.
func (b *reportBuilder) prefixTree() Section {
	t := &Table{NameTitle: "Prefix", Code: true, Columns: sizeColumns([]Column{
		{Title: "Elements", Drop: 3}, {Title: "Values", Drop: 2}, {Title: "No TTL", Drop: 1},
	}...)}
	aside := ""
	var draw func(parent *branch, indent, fork, lastFork string)
	draw = func(parent *branch, indent, fork, lastFork string) {
		for i, child := range parent.kept {
			joint := fork
			if i == len(parent.kept)-1 && parent.cut == 0 {
				joint = lastFork
			}
			row := t.Add(indent+joint+child.label(), b.statsCells(&child.Stats)...)
			if child.Approximate {
				markApproximate(row)
				aside = approximateAside
			}
			draw(child, indent+belowJoint.Replace(joint), "├ ", "└ ")
		}
		if parent.cut > 0 && len(parent.kept) > 0 {
			t.Add(indent+lastFork+text.Count(parent.cut)+" more", b.statsCells(&parent.cutStats)...).Remainder = true
		}
	}
	draw(prune(&b.Prefixes, b.families, func(s *report.Stats) float64 { return float64(s.MemoryBytes) }), "", "", "")
	return t.Section("Prefixes", aside)
}

var belowJoint = strings.NewReplacer("├", "│", "└", " ")

// treemap keeps the nodes that have the largest share of any measure, since the map can switch between them.
func (b *reportBuilder) treemap() Section {
	total := &b.Totals
	root := prune(&b.Prefixes, 3*b.families, func(s *report.Stats) float64 {
		return max(insight.Fraction(s.MemoryBytes, total.MemoryBytes), insight.Fraction(s.Keys, total.Keys),
			insight.Fraction(s.ValueBytes, total.ValueBytes), insight.Fraction(s.Elements, total.Elements))
	})
	node := treemapNode("All keys", total)
	b.addChildren(node, root)
	return Section{Title: "Map of prefixes", Aside: "click a prefix to zoom in", Link: "Map", Blocks: []Block{node}}
}

func (b *reportBuilder) addChildren(node *Treemap, parent *branch) {
	for _, kept := range parent.kept {
		child := treemapNode(kept.label(), &kept.Stats)
		child.Pattern, child.Approximate = cmp.Or(text.Clip(string(kept.Pattern), LongestName), text.EmptyName), kept.Approximate
		child.Command = b.commands.KeysOf(kept.Pattern)
		b.addChildren(child, kept)
		node.Children = append(node.Children, child)
	}
	if parent.cut > 0 && len(parent.kept) > 0 {
		node.Children = append(node.Children, treemapNode(text.Count(parent.cut)+" more", &parent.cutStats))
	}
}

func treemapNode(name string, s *report.Stats) *Treemap {
	return &Treemap{
		Name:     text.Clip(name, LongestName),
		Sums:     TreemapSums{Memory: s.MemoryBytes, Keys: s.Keys, Values: s.ValueBytes, Elements: s.Elements, NoTTL: s.NoTTLMemoryBytes},
		Children: []*Treemap{},
	}
}
