package keyname

import (
	"bytes"
	"cmp"
	"math"
	"slices"
)

// noMatch is higher than the number of any pattern.
const noMatch = math.MaxInt

// A Matcher finds the first of many patterns that matches a name, in one walk. It is safe for concurrent use.
type Matcher struct {
	separator []byte
	root      *branch
	spanning  *branch // the patterns that have [*] once more, or nil
}

// A branch is a node in a trie of the patterns' segments.
type branch struct {
	segment SegmentPattern
	words   map[string]*branch // the next segments that have no star
	filter  SegmentFilter      // of the words
	any     *branch            // the one that is only a star
	stars   starIndex          // the others that have one
	rests   starIndex          // those that end in **
	ending  int                // the first pattern that ends here
	first   int                // the first that ends here or below
}

// NewMatcher returns a Matcher for patterns that were compiled with the same separator.
func NewMatcher(patterns []*Pattern) *Matcher {
	m := &Matcher{root: &branch{ending: noMatch}}
	for number, p := range patterns {
		m.separator = p.separator
		m.root.add(p, number)
		if p.spanning != 0 {
			m.spanning = cmp.Or(m.spanning, &branch{ending: noMatch})
			m.spanning.add(p, number)
		}
	}
	return m
}

// First returns the index of the first pattern that matches name, or -1.
func (m *Matcher) First(name []byte) int {
	if m.separator == nil {
		return -1
	}
	first := m.root.search(name, m.separator, noMatch)
	if m.spanning != nil {
		first = m.spanning.search(joinAddresses(name), m.separator, first)
	}
	if first == noMatch {
		return -1
	}
	return first
}

func (b *branch) add(p *Pattern, number int) {
	for i, segment := range p.segments {
		next := &branch{segment: segment, ending: noMatch, first: number}
		switch {
		case p.remainder && i == len(p.segments)-1:
			b = b.rests.add(next)
		case len(segment) == 2 && len(segment[0])+len(segment[1]) == 0:
			b.any = cmp.Or(b.any, next)
			b = b.any
		case len(segment) > 1:
			b = b.stars.add(next)
		default:
			b = b.addWord(next)
		}
	}
	b.ending = min(b.ending, number)
}

// addWord returns the branch that has the segment of next, which is next itself if there was none.
func (b *branch) addWord(next *branch) *branch {
	word := string(next.segment[0])
	if b.words == nil {
		b.words = map[string]*branch{}
	}
	if b.words[word] == nil {
		b.words[word] = next
		b.filter.Add(next.segment[0])
	}
	return b.words[word]
}

// search returns the first pattern below b that matches name, if it comes before best, or else best.
func (b *branch) search(name, separator []byte, best int) int {
	segment, after, more := cut(name, separator)
	follow := func(next *branch) {
		switch {
		case next == nil || next.first >= best:
		case more:
			best = next.search(after, separator, best)
		default:
			best = min(best, next.ending)
		}
	}
	if b.filter.MayHave(segment) {
		follow(b.words[string(segment)])
	}
	follow(b.any)
	for i := range b.stars {
		for _, next := range b.stars[i].candidates(segment) {
			if next.segment.Match(segment) {
				follow(next)
			}
		}
	}
	segment = lastSegment(name, len(segment), separator)
	for i := range b.rests {
		for _, next := range b.rests[i].candidates(segment) {
			if next.segment.Match(segment) {
				best = min(best, next.ending)
			}
		}
	}
	return best
}

// cut is [bytes.Cut], with two calls fewer for the usual separator.
func cut(name, separator []byte) (segment, after []byte, more bool) {
	if len(separator) > 1 {
		return bytes.Cut(name, separator)
	}
	if end := bytes.IndexByte(name, separator[0]); end >= 0 {
		return name[:end], name[end+1:], true
	}
	return name, nil, false
}

// A SegmentFilter tells most segments from those of a set by their length and first byte, which is quicker than a hash.
type SegmentFilter uint64

func filterBit(segment []byte) SegmentFilter {
	if len(segment) == 0 {
		return 1
	}
	return 1 << ((uint(segment[0]) + 5*uint(len(segment))) % 64)
}

// Add puts a segment in the set.
func (f *SegmentFilter) Add(segment []byte) { *f |= filterBit(segment) }

// MayHave is false only if the segment is not in the set.
func (f SegmentFilter) MayHave(segment []byte) bool { return f&filterBit(segment) != 0 }

// A starIndex finds segment patterns by the text before their first star and after their last.
type starIndex []affixTable

// An affixTable holds the segment patterns whose two ends have certain lengths.
type affixTable struct {
	prefix, suffix int
	filter         SegmentFilter // of the prefixes
	byHash         map[uint64][]*branch
}

func (t *affixTable) hash(segment []byte) uint64 {
	return HashOf(segment[:t.prefix], HashOf(segment[len(segment)-t.suffix:], 0))
}

// add returns the branch that has the segment of next, which is next itself if there was none.
func (x *starIndex) add(next *branch) *branch {
	prefix, suffix := next.segment[0], next.segment[len(next.segment)-1]
	at := slices.IndexFunc(*x, func(t affixTable) bool { return t.prefix == len(prefix) && t.suffix == len(suffix) })
	if at < 0 {
		at = len(*x)
		*x = append(*x, affixTable{prefix: len(prefix), suffix: len(suffix), byHash: map[uint64][]*branch{}})
	}
	table := &(*x)[at]
	table.filter.Add(prefix)
	hash := table.hash(slices.Concat(prefix, suffix))
	for _, known := range table.byHash[hash] {
		if slices.EqualFunc(known.segment, next.segment, bytes.Equal) {
			return known
		}
	}
	table.byHash[hash] = append(table.byHash[hash], next)
	return next
}

// candidates returns the branches whose pattern may match segment.
func (t *affixTable) candidates(segment []byte) []*branch {
	if t.prefix+t.suffix > len(segment) || !t.filter.MayHave(segment[:t.prefix]) {
		return nil
	}
	return t.byHash[t.hash(segment)]
}
