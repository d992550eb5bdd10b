package aof

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A list has room at both ends.
type list struct {
	store []string // its items start at head
	head  int
}

// An end is one of a list or a sorted set.
type end bool

const left, right end = false, true

func newList() *list { return &list{} }

func (l *list) items() []string { return l.store[l.head:] }
func (l *list) len() int        { return len(l.items()) }

func (l *list) size() (bytes int64) {
	for _, item := range l.items() {
		bytes += stringBytes + int64(len(item))
	}
	return bytes
}

// encode leaves it to whoever loads the list to pack it into nodes.
func (l *list) encode(dst []byte, _ format) []byte {
	return appendValues(encode.Length(append(dst, typeList), l.len()), l.items())
}

func (l *list) push(at end, item string) {
	if at == left && l.head == 0 || at == right && len(l.store) == cap(l.store) {
		room, items := l.len()/2+2, l.items()
		l.store, l.head = append(make([]string, room, len(items)+2*room), items...), room
	}
	if at == left {
		l.head--
		l.store[l.head] = item
	} else {
		l.store = append(l.store, item)
	}
}

// keep drops the items outside the bounds.
func (l *list) keep(from, to int) {
	clear(l.items()[:from])
	clear(l.items()[to:])
	l.store, l.head = l.store[:l.head+to], l.head+from
}

func (l *list) drop(at end, n int) {
	if at == left {
		l.keep(n, l.len())
	} else {
		l.keep(0, l.len()-n)
	}
}

// index returns where the item is that lies i from an end.
func (l *list) index(from end, i int) int {
	if from == left {
		return i
	}
	return l.len() - 1 - i
}

func push(at end, creates bool) func(*call) {
	return func(c *call) {
		s := c.key()
		if !creates && s.value == nil {
			return
		}
		for l := orNew(c, s, newList); l != nil && c.more(); {
			l.push(at, c.word())
		}
	}
}

// countOr1 takes a count, if there is one.
func (c *call) countOr1() int64 {
	if c.more() {
		return c.count()
	}
	return 1
}

func pop(at end) func(*call) {
	return func(c *call) {
		if l := existing[*list](c); l != nil {
			l.drop(at, int(min(c.countOr1(), int64(l.len()))))
		}
	}
}

func lSet(c *call) {
	l, i := existing[*list](c), c.int()
	if l != nil && i < 0 {
		i += int64(l.len())
	}
	if l != nil && i >= 0 && i < int64(l.len()) {
		l.items()[i] = c.word()
	}
}

func lInsert(c *call) {
	l, where := existing[*list](c), c.oneOf("BEFORE", "AFTER")
	if where == "" {
		c.fail()
	}
	if l == nil {
		return
	}
	if i := slices.Index(l.items(), c.word()); i >= 0 {
		if where == "AFTER" {
			i++
		}
		l.store = slices.Insert(l.store, l.head+i, c.word())
	}
}

// lRem moves only the items between the last match and the end that it searches from, since queues remove near an end.
func lRem(c *call) {
	l, count, unwanted := existing[*list](c), c.int(), c.word()
	if l == nil {
		return
	}
	from, items := end(count < 0), l.items()
	searched, found := 0, 0
	for ; searched < len(items) && (count == 0 || int64(found) < max(count, -count)); searched++ {
		if items[l.index(from, searched)] == unwanted {
			found++
		}
	}
	for i, to := searched-1, searched-1; i >= 0; i-- {
		if item := items[l.index(from, i)]; item != unwanted {
			items[l.index(from, to)] = item
			to--
		}
	}
	l.drop(from, found)
}

func lTrim(c *call) {
	if l := existing[*list](c); l != nil {
		l.keep(indexRange(c.int(), c.int(), l.len()))
	}
}

func (c *call) end() end {
	name := c.oneOf("LEFT", "RIGHT")
	if name == "" {
		c.fail()
	}
	return name == "RIGHT"
}

func lMove(c *call) {
	source, target, from, to := existing[*list](c), c.key(), right, left
	if c.more() {
		from, to = c.end(), c.end()
	}
	if source == nil || source.len() == 0 {
		return
	}
	if l := orNew(c, target, newList); l != nil {
		item := source.items()[source.index(from, 0)]
		source.drop(from, 1)
		l.push(to, item)
	}
}
