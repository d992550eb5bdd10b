package parser

import "fmt"

// Values that the dump stores in containers.

// packedValue reads a value that is one container.
func (d *decoder) packedValue(t *valueType) {
	s := d.in.str()
	d.entry.PackedBytes = s.size
	d.begin()
	d.packedElements(s, t.layout)
}

// ziplistNodes reads a list of RDB 7 to 9: nodes*{ziplist}
func (d *decoder) ziplistNodes(*valueType) {
	d.begin()
	for n := d.in.count(); n > 0 && d.in.err == nil; n-- {
		d.listNode(d.nodeHead(), Ziplist)
	}
}

// The kinds of node.
const (
	bareNode   = 1 // one item
	packedNode = 2
)

// listpackNodes reads a list of RDB 10: nodes*{kind:len str}
func (d *decoder) listpackNodes(*valueType) {
	c, item := &d.in, &d.element.Value
	nodes := c.count()
	if nodes == 1 && c.need(1) && c.buf[c.pos] == packedNode { // so its size is known when it begins
		c.pos++
		s := d.nodeHead()
		d.begin()
		d.listNode(s, Listpack)
		return
	}
	for d.begin(); nodes > 0 && c.err == nil; nodes-- {
		switch kind := c.length(); kind {
		case packedNode:
			d.listNode(d.nodeHead(), Listpack)
		case bareNode:
			s := c.str()
			d.textOf(s, item, Value)
			d.add(item.Len)
			d.visit(c)
			d.visitNode(Node{Layout: Plain, Bytes: item.Len, Stored: s.stored, Elements: 1})
		default:
			c.corrupt(fmt.Sprintf("a node is of kind %d", kind))
		}
	}
}

func (d *decoder) nodeHead() str {
	s := d.in.str()
	d.entry.PackedBytes += s.size
	return s
}

func (d *decoder) listNode(s str, layout Layout) {
	before := d.entry.Elements
	d.packedElements(s, layout)
	d.visitNode(Node{Layout: layout, Bytes: s.size, Stored: s.stored, Elements: d.entry.Elements - before})
}

func (d *decoder) visitNode(n Node) {
	if d.detail >= Outline && d.in.err == nil {
		d.node = n
		d.visitor.Node(&d.node)
	}
}

// packedElements reads the container in s as elements of the entry's type.
func (d *decoder) packedElements(s str, layout Layout) {
	if d.framing {
		d.in.skip(s.stored)
		return
	}
	c := d.open(s)
	if c.src == nil && d.readWhole(c.buf, layout) {
		return
	}
	p, e := &d.packed, &d.element
	p.reset(c, layout, s.size)
	for p.next() {
		switch d.entry.Type {
		case Hash:
			d.part(&e.Name, Name)
			p.another()
			d.part(&e.Value, Value)
			if d.entry.FieldTTLs {
				e.ExpiresAt = p.number()
			}
			d.add(e.Name.Len + e.Value.Len)
		case ZSet:
			d.part(&e.Value, Value)
			p.another()
			if p.inline {
				e.Score = float64(p.text.Int)
			} else {
				e.Score, p.unread = d.score(c, p.unread), 0
			}
			d.add(e.Value.Len + scoreBytes)
		default:
			d.part(&e.Value, Value)
			d.add(e.Value.Len)
		}
		d.visit(c)
	}
	d.close()
}

// A packedSum is the measure of a container's elements.
type packedSum struct {
	elements, bytes, largest int64
}

func (s packedSum) with(size int64) packedSum {
	return packedSum{s.elements + 1, s.bytes + size, max(s.largest, size)}
}

// readWhole is the fast path of packedElements. It returns false, having changed nothing, if it gave up.
func (d *decoder) readWhole(blob []byte, layout Layout) (ok bool) {
	e := &d.entry
	var sum packedSum
	switch {
	case layout == Intset && d.detail < Lengths:
		sum, ok = sumIntset(blob)
	case layout != Listpack || e.FieldTTLs:
		return false
	default:
		sum, ok = sumListpack(blob, e.Type)
	}
	if !ok {
		return false
	}
	if d.detail >= Lengths {
		d.visitListpack(blob)
	}
	e.Elements += sum.elements
	e.ValueBytes += sum.bytes
	e.LargestElement = max(e.LargestElement, sum.largest)
	return true
}
