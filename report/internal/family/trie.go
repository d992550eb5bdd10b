package family

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// maxUnindexed is how many children are quicker to compare than to hash.
const maxUnindexed = 8

// A trie leads a shape, segment by segment, to the row that counts it.
type trie struct {
	segment  string
	row      int                   // that ends here, or -1
	filter   keyname.SegmentFilter // of the literals
	literals []*trie
	index    map[string]*trie // in place of literals, once there are many
	folds    []foldedChild    // the one with the most fixed text first
}

// A foldedChild is a child whose segment has a wildcard for values that were folded.
type foldedChild struct {
	*trie
	pattern keyname.SegmentPattern
	tokens  bool // the values were random tokens
	rest    bool // they ended in **
}

func newTrie() *trie { return &trie{row: -1} }

// insert adds the way to a row, unless another has it.
func (n *trie) insert(s keyname.Shape, row int) {
	for _, segment := range s.Segments() {
		n = n.child(segment)
	}
	if n.row < 0 {
		n.row = row
	}
}

// child returns the child that has the segment, which it makes if need be.
func (n *trie) child(segment string) *trie {
	if known := n.literal([]byte(segment)); known != nil {
		return known
	}
	if at := slices.IndexFunc(n.folds, func(f foldedChild) bool { return f.segment == segment }); at >= 0 {
		return n.folds[at].trie
	}
	child := &trie{segment: segment, row: -1}
	if keyname.IsFolded(segment) {
		n.addFold(child)
		return child
	}
	n.filter.Add([]byte(segment))
	switch {
	case n.index != nil:
		n.index[segment] = child
	case len(n.literals) < maxUnindexed:
		n.literals = append(n.literals, child)
	default:
		n.index = map[string]*trie{segment: child}
		for _, literal := range n.literals {
			n.index[literal.segment] = literal
		}
		n.literals = nil
	}
	return child
}

func (n *trie) addFold(child *trie) {
	stars := strings.NewReplacer(string(keyname.MarkToken), string(keyname.MarkAny), keyname.Rest, "").Replace(child.segment)
	n.folds = append(n.folds, foldedChild{
		trie: child, pattern: bytes.Split([]byte(stars), []byte{keyname.MarkAny}),
		tokens: strings.IndexByte(child.segment, keyname.MarkToken) >= 0, rest: keyname.EndsInRest(child.segment),
	})
	slices.SortFunc(n.folds, func(a, b foldedChild) int {
		return cmp.Or(cmp.Compare(len(b.segment), len(a.segment)), cmp.Compare(a.segment, b.segment))
	})
}

func (n *trie) literal(segment []byte) *trie {
	if n.index != nil {
		return n.index[string(segment)]
	}
	for _, child := range n.literals {
		if child.segment == string(segment) {
			return child
		}
	}
	return nil
}

func (f *foldedChild) matches(segment []byte) bool {
	return keyname.EndsInRest(segment) == f.rest && (len(f.segment) == 1 || f.pattern.Match(segment))
}

func cutSegment(marked []byte) (segment, after []byte, more bool) {
	end := bytes.IndexByte(marked, keyname.MarkSeparator) //nolint:modernize // bytes.Cut costs each segment another call
	if end < 0 {
		return marked, nil, false
	}
	return marked[:end], marked[end+1:], true
}

// find returns the row for a shape, or -1. At each segment, it prefers the way with the most fixed text.
func (n *trie) find(marked []byte) int {
	segment, after, more := cutSegment(marked)
	try := func(child *trie) int {
		if more {
			return child.find(after)
		}
		return child.row
	}
	row := -1
	if child := n.literal(segment); child != nil {
		row = try(child)
	}
	for i := 0; row < 0 && i < len(n.folds); i++ {
		if n.folds[i].matches(segment) {
			row = try(n.folds[i].trie)
		}
	}
	return row
}

// follow is a stricter find, for routes that were made from only some of the shapes. It never turns
// back from a literal, and gives a wildcard no value of another kind than those that it was made from.
func (n *trie) follow(marked []byte) int {
	for {
		segment, after, more := cutSegment(marked)
		var next *trie
		if n.filter.MayHave(segment) {
			next = n.literal(segment)
		}
		switch {
		case next == nil:
			return n.followFolds(segment, after, more)
		case !more:
			return next.row
		}
		n, marked = next, after
	}
}

func (n *trie) followFolds(segment, after []byte, more bool) int {
	if string(segment) == keyname.Identifier {
		return -1
	}
	for i := range n.folds {
		f := &n.folds[i]
		if more && f.isLeaf() || !f.matches(segment) || f.tokens && len(segment) < keyname.MinLongToken && keyname.IsPlain(segment) {
			continue
		}
		row := f.row
		if more {
			row = f.follow(after)
		}
		if row >= 0 {
			return row
		}
	}
	return -1
}

func (n *trie) isLeaf() bool { return n.filter == 0 && len(n.folds) == 0 }
