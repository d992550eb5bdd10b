package family

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A trie leads a shape, segment by segment, to the pattern that takes it.
type trie struct {
	segment  []byte
	pattern  int                   // that ends here, or -1
	literals []*trie               // the children with no folded values, in order
	filter   keyname.SegmentFilter // of those
	folds    []*trie               // the others, the one with the most fixed text first

	// Of a segment that stands for folded values:
	runs   keyname.SegmentPattern
	tokens bool // they were random tokens
}

func newTrie() *trie { return &trie{pattern: -1} }

func inOrder(n *trie, segment []byte) int { return bytes.Compare(n.segment, segment) }

func longerFirst(n *trie, segment []byte) int {
	return cmp.Or(cmp.Compare(len(segment), len(n.segment)), inOrder(n, segment))
}

// insert adds the way to a pattern.
func (n *trie) insert(shape []byte, pattern int) {
	for segment := range bytes.SplitSeq(shape, []byte{keyname.MarkSeparator}) {
		children, order := &n.folds, longerFirst
		if !keyname.IsFolded(segment) {
			children, order = &n.literals, inOrder
			n.filter.Add(segment)
		}
		at, found := slices.BinarySearchFunc(*children, segment, order)
		if !found {
			*children = slices.Insert(*children, at, newChild(segment))
		}
		n = (*children)[at]
	}
	n.pattern = pattern
}

func newChild(segment []byte) *trie {
	n := &trie{segment: segment, pattern: -1, tokens: bytes.IndexByte(segment, keyname.MarkToken) >= 0}
	if keyname.IsFolded(segment) {
		stars := bytes.ReplaceAll(bytes.TrimSuffix(segment, []byte(keyname.Rest)), []byte{keyname.MarkToken}, []byte{keyname.MarkAny})
		n.runs = bytes.Split(stars, []byte{keyname.MarkAny})
	}
	return n
}

// find returns the pattern for a shape, or -1. At each segment, it prefers the way with the most fixed text.
//
// Patterns that were made from only some of the shapes call for caution. It then never turns
// back from a literal, and gives a wildcard no value of another kind than it was made from.
func (n *trie) find(shape []byte, cautious bool) int {
	segment := shape
	if end := bytes.IndexByte(shape, keyname.MarkSeparator); end >= 0 { //nolint:modernize // bytes.Cut costs each segment another call
		segment = shape[:end]
	}
	try := func(child *trie) int {
		if len(segment) < len(shape) {
			return child.find(shape[len(segment)+1:], cautious)
		}
		return child.pattern
	}
	if n.filter.MayHave(segment) {
		if at, found := slices.BinarySearchFunc(n.literals, segment, inOrder); found {
			if pattern := try(n.literals[at]); pattern >= 0 || cautious {
				return pattern
			}
		}
	}
	for _, fold := range n.folds {
		if fold.takes(segment) && (!cautious || fold.isLike(segment)) {
			if pattern := try(fold); pattern >= 0 {
				return pattern
			}
		}
	}
	return -1
}

func (n *trie) takes(segment []byte) bool {
	return keyname.EndsInRest(segment) == keyname.EndsInRest(n.segment) && (len(n.segment) == 1 || n.runs.Match(segment))
}

func (n *trie) isLike(segment []byte) bool {
	return string(segment) != keyname.Identifier && (!n.tokens || len(segment) >= keyname.MinLongToken || !keyname.IsPlain(segment))
}
