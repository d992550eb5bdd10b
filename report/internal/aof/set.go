package aof

import (
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report/internal/encode"
)

type set map[string]struct{}

func newSet() set { return set{} }

func (s set) len() int { return len(s) }

func (s set) has(member string) bool {
	_, ok := s[member]
	return ok
}

func (s set) size() (bytes int64) {
	for member := range s {
		bytes += 2*stringBytes + int64(len(member))
	}
	return bytes
}

func (s set) sorted() []string {
	members := slices.AppendSeq(make([]string, 0, len(s)), maps.Keys(s))
	slices.Sort(members)
	return members
}

func (s set) encode(dst []byte, f format) []byte {
	members := s.sorted()
	if packed, ok := appendIntset(dst, members); ok {
		return packed
	}
	if f.hasListpackSets() && len(members) <= maxPackedMembers && areShort(members) {
		return appendPacked(append(dst, typeSetListpack), members, f)
	}
	return appendValues(encode.Length(append(dst, typeSet), len(members)), members)
}

func sAdd(c *call) {
	for s := orNew(c, c.key(), newSet); s != nil && c.more(); {
		s[c.word()] = struct{}{}
	}
}

func sRem(c *call) {
	for s := existing[set](c); c.more(); {
		delete(s, c.word())
	}
}

func sMove(c *call) {
	from, target, member := existing[set](c), c.key(), c.word()
	if !from.has(member) {
		return
	}
	if to := orNew(c, target, newSet); to != nil {
		delete(from, member)
		to[member] = struct{}{}
	}
}

// An operation makes one set, or sorted set, of several.
type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// members returns the members of the result.
func members[V any, M ~map[string]V](op operation, sources []M) set {
	result := newSet()
	if op == union {
		for _, source := range sources {
			for member := range source {
				result[member] = struct{}{}
			}
		}
		return result
	}
	if op == intersection {
		sources = slices.SortedFunc(slices.Values(sources), func(a, b M) int { return len(a) - len(b) })
	}
	for member := range sources[0] {
		if !slices.ContainsFunc(sources[1:], func(other M) bool {
			_, has := other[member]
			return has == (op == difference)
		}) {
			result[member] = struct{}{}
		}
	}
	return result
}

func storeSets(op operation) func(*call) {
	return func(c *call) {
		to := c.key()
		var sources []set
		for c.more() {
			s, ok := valueOf[set](c, c.key())
			if !ok {
				return
			}
			sources = append(sources, s)
		}
		c.store(to, members(op, sources))
	}
}
