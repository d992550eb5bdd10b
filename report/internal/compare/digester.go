package compare

import (
	"encoding/binary"
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// An elementKind is one of the kinds of part that a value's digest is the sum of.
type elementKind uint64

const (
	fieldElement elementKind = iota
	memberElement
	itemElement
	entryElement
	pathElement
	vectorElement
	lastIDElement
	groupElement
	pendingElement
	nextIndexElement
)

var elementKinds = [...]report.ElementKind{"field", "member", "item", "entry", "path", "vector", "last-id", "group", "pending", "next-index"}

// An element is one part of a value. Several in one place, as the fields of a stream entry, add up.
type element struct {
	kind      elementKind
	name      digest          // of a field, member, group or path
	label     []byte          // the start of that name
	position  parser.StreamID // an index is in its Seq
	digest    digest          // of all these, and of what stands there
	expiresAt int64
}

// A digester takes the digest of what a client can read of a value, and so is blind to its encoding.
// Of a stream it leaves out the counters and times that a server sets anew when it is loaded by commands.
type digester struct {
	parser.NopVisitor
	// onElement gets the fields that have a TTL, and with allElements every element.
	onElement   func(*element)
	allElements bool

	typ        parser.Type
	sum        digest
	count      uint64 // of a list's items, or of the fields of the open stream entry
	element    element
	text       hasher // of the element
	name       hasher // of its field or member alone
	needsNames bool
	consumer   digest // whose pending entries follow; zero for those of the group

	module moduleWalk // nil unless the value is a module's
}

func (d *digester) Begin(e *parser.Entry) parser.Detail {
	d.typ, d.sum, d.count = e.Type, digest{}, 0
	d.element = element{label: d.element.label[:0]}
	d.needsNames = e.FieldTTLs || d.allElements && (e.Type == parser.Hash || e.Type == parser.Set || e.Type == parser.ZSet)
	if e.Type == parser.Module {
		d.module = newModuleWalk(e, d)
	}
	return parser.Contents
}

func (d *digester) Bytes(part parser.Part, piece []byte) {
	if d.module != nil {
		d.module.Bytes(piece)
		return
	}
	d.text.add(piece)
	if d.needsNames && (part == parser.Name || d.typ != parser.Hash) {
		d.name.add(piece)
		d.element.label = appendLabel(d.element.label, piece)
	}
}

func appendLabel[T string | []byte](label []byte, piece T) []byte {
	return append(label, piece[:min(len(piece), report.MaxExcerptBytes-len(label))]...)
}

func (d *digester) Element(e *parser.Element) {
	el := &d.element
	if d.needsNames {
		el.name = d.name.end()
	}
	switch d.typ {
	case parser.String:
		d.sum = d.text.end()
	case parser.Set:
		d.add(memberElement, d.text.end(), never)
	case parser.ZSet:
		d.text.addNumber(math.Float64bits(e.Score))
		d.add(memberElement, d.text.end(), never)
	case parser.Hash:
		d.text.addNumber(uint64(e.Name.Len))
		d.add(fieldElement, d.text.end(), expiryOf(e.ExpiresAt != 0, e.ExpiresAt))
	case parser.Stream:
		if e.ID != el.position {
			el.position, d.count = e.ID, 0
		}
		for _, n := range [...]uint64{uint64(e.Name.Len), d.count, e.ID.Ms, e.ID.Seq} {
			d.text.addNumber(n)
		}
		d.add(entryElement, d.text.end(), never)
	default:
		if el.position.Seq = d.count; d.typ == parser.Array {
			el.position.Seq = e.Index
		}
		d.text.addNumber(el.position.Seq)
		d.add(itemElement, d.text.end(), never)
	}
	d.count, el.label = d.count+1, el.label[:0]
}

// expiryOf keeps the latest time that there is apart from never.
func expiryOf(expires bool, atMs int64) int64 {
	if !expires {
		return never
	}
	return min(atMs, never-1)
}

// add completes d.element.
func (d *digester) add(kind elementKind, sum digest, expiresAt int64) {
	d.sum = d.sum.plus(sum)
	if el := &d.element; d.allElements || expiresAt != never {
		el.kind, el.digest, el.expiresAt = kind, sum, expiresAt
		d.onElement(el)
	}
}

// addState adds a part of a value that is none of its elements. The kind keeps it apart from those.
func (d *digester) addState(kind elementKind, position, state parser.StreamID) {
	d.element.position = position
	text := make([]byte, 0, 72)
	for _, n := range [...]uint64{uint64(kind), position.Ms, position.Seq, state.Ms, state.Seq} {
		text = binary.LittleEndian.AppendUint64(text, n)
	}
	d.add(kind, digestOf(d.consumer.append(d.element.name.append(text))), never)
}

func (d *digester) StreamState(s *parser.StreamState) {
	d.consumer = digest{}
	d.addState(lastIDElement, parser.StreamID{}, s.LastID)
}

func (d *digester) Group(g *parser.Group) {
	d.element.name, d.element.label, d.consumer = digestOf(g.Name), appendLabel(d.element.label[:0], g.Name), digest{}
	d.addState(groupElement, parser.StreamID{}, g.LastDelivered)
}

func (d *digester) Consumer(c *parser.Consumer) { d.consumer = digestOf(c.Name) }
func (d *digester) Pending(id parser.StreamID)  { d.addState(pendingElement, id, parser.StreamID{}) }
func (d *digester) Delivery(*parser.Delivery)   {}

func (d *digester) ModuleItem(item *parser.ModuleItem) { d.module.ModuleItem(item) }

// end returns the digest of the value that has been visited.
func (d *digester) end(e *parser.Entry) digest {
	if e.Type == parser.Array {
		d.consumer = digest{}
		d.addState(nextIndexElement, parser.StreamID{}, parser.StreamID{Seq: e.NextIndex})
	}
	d.endModule()
	return d.sum
}

func (d *digester) endModule() {
	if d.module != nil {
		d.module.end()
		d.module = nil
	}
}
