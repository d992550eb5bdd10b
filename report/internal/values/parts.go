package values

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

const (
	maxParts     = 8    // in a report
	minPartShare = 0.01 // of a part that is reported
	maxPathDepth = 16
	maxPartNodes = 8192
	manyRecords  = 10

	anyName = "*"
	anyItem = "[]"
)

// A partTree sums the bytes of values by field name or JSON path.
//
// A name may be data, as a user's is in a hash of users. What tells the program's own names is that they
// recur from record to record, where a record is a hash, a field of a stream's entry, or a JSON object.
type partTree struct {
	foldName      func(name []byte) []byte
	root          partNode
	nodes         int
	key           int  // numbers the current key, from 1
	records       int  // numbers the latest record, from 1
	keyRecord     int  // the record of the current key's fields, or 0
	elements      int  // numbers the current element, from 1
	standsForMany bool // two elements like the current one stand for manyRecords
	total         float64
}

type partNode struct {
	bytes         float64 // that belong to no child
	keys, records tally   // that have this name
	elements      tally   // that have it, among those that stand for many
	ownRecords    int     // that stand at this position, and whose names are its children
	children      map[string]*partNode
}

// A tally counts numbered things, each of which may come several times in a row.
type tally struct{ count, last int }

func (t *tally) add(number int) {
	if t.last != number {
		t.count, t.last = t.count+1, number
	}
}

func newPartTree(foldName func(name []byte) []byte) *partTree {
	return &partTree{foldName: foldName}
}

func (t *partTree) nextKey() {
	t.key, t.keyRecord = t.key+1, 0
}

// newRecord counts a record at a position, and returns its number.
func (t *partTree) newRecord(at *partNode) int {
	at.ownRecords++
	t.records++
	return t.records
}

// add counts an element of the current key, so many times.
func (t *partTree) add(of parser.Type, e *Element, format report.ValueFormat, times float64) {
	t.total += times * float64(e.bytes())
	t.elements++
	t.standsForMany = of != parser.Hash && e.StandsFor >= manyRecords/2
	switch {
	case of == parser.Hash || of == parser.Stream:
		if of == parser.Stream || t.keyRecord == 0 {
			t.keyRecord = t.newRecord(&t.root)
		}
		t.child(&t.root, string(t.foldName(e.Name)), t.keyRecord).bytes += times * float64(e.bytes())
	case format == report.FormatJSON:
		t.addJSON(e, times)
	}
}

func (t *partTree) child(n *partNode, name string, record int) *partNode {
	if n.children[name] == nil && t.nodes >= maxPartNodes {
		name = anyName
	}
	child := n.childNamed(name)
	if child.keys.count == 0 {
		t.nodes++
	}
	child.keys.add(t.key)
	child.records.add(record)
	if t.standsForMany {
		child.elements.add(t.elements)
	}
	return child
}

func (n *partNode) childNamed(name string) *partNode {
	if n.children == nil {
		n.children = map[string]*partNode{}
	}
	if n.children[name] == nil {
		n.children[name] = new(partNode)
	}
	return n.children[name]
}

// heaviest returns the parts that hold the most bytes, and uses the tree up.
func (t *partTree) heaviest() []report.ValuePart {
	parts := []report.ValuePart{}
	var visit func(n *partNode, path string)
	visit = func(n *partNode, path string) {
		if s := share(n.bytes, t.total); s >= minPartShare && n != &t.root {
			parts = append(parts, report.ValuePart{Name: report.Part(strings.TrimPrefix(path, ".")), Share: s, SampledKeys: int64(min(n.keys.count, t.key))})
		}
		n.foldIdentifiers(t.key)
		for name, child := range n.children {
			if name != anyItem {
				name = "." + name
			}
			visit(child, path+name)
		}
	}
	visit(&t.root, "")
	return heaviestFirst(parts)
}

// heaviestFirst rounds and sorts parts, and keeps as many as a report holds.
func heaviestFirst(parts []report.ValuePart) []report.ValuePart {
	for i := range parts {
		parts[i].Share = share(parts[i].Share, 1)
	}
	slices.SortFunc(parts, func(a, b report.ValuePart) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name))
	})
	return parts[:min(len(parts), maxParts)]
}

// foldIdentifiers joins the children whose names may be data. A name stays if it is in many records, or in
// most records of a few keys. Among very many names, it must be in most and outweigh the usual name too.
func (n *partNode) foldIdentifiers(keys int) {
	const fewKeys, manyNames, standsOut = 3, 60, 10
	names, total := slices.Sorted(maps.Keys(n.children)), n.totalBytes()-n.bytes
	for _, name := range names {
		child := n.children[name]
		isInMost := child.records.count > n.ownRecords/2
		stays := child.records.count >= manyRecords || child.elements.count >= 2 || isInMost && min(child.keys.count, keys) >= fewKeys
		if len(names) > manyNames {
			stays = stays && isInMost && child.totalBytes() > standsOut*total/float64(len(names))
		}
		if !stays && name != anyName && name != anyItem {
			delete(n.children, name)
			n.childNamed(anyName).merge(child)
		}
	}
}

func (n *partNode) totalBytes() float64 {
	total := n.bytes
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		total += n.children[name].totalBytes()
	}
	return total
}

func (n *partNode) merge(other *partNode) {
	n.bytes += other.bytes
	n.keys.count += other.keys.count
	n.records.count += other.records.count
	n.elements.count = max(n.elements.count, other.elements.count) // they may be the same element
	n.ownRecords += other.ownRecords
	for name, child := range other.children {
		n.childNamed(name).merge(child)
	}
}
