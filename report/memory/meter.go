package memory

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
)

// A Cost is what one key takes in a server.
type Cost struct {
	Bytes    int64 // allocated for the key, but for its share of the keyspace tables
	Usage    int64 // what MEMORY USAGE key SAMPLES 0 replies
	Encoding Encoding
}

// A Meter measures keys. It must be the [parser.Visitor] of the reader or batch
// that they come from, and it serves one goroutine. Calls with more detail than it asked for do no harm.
type Meter struct {
	model  *Model
	debian *Model // the same with that allocator, once it is asked for
	task   task

	collection collectionMeter
	list       listMeter
	stream     streamMeter
	array      arrayMeter
	modules    *module.Reader // once there is a module's value
	module     module.Value
	templated  size // the values of such a hash
}

// A task is what a Meter does with the inside of the current value.
type task uint8

const (
	sizeFromEntry task = iota
	loadSet
	loadZSet
	loadHash
	copyListNodes
	repackList
	loadStream
	loadArray
	loadModule
	loadTemplated
)

// NewMeter returns a Meter for the model.
func (m *Model) NewMeter() *Meter {
	return &Meter{
		model:      m,
		collection: collectionMeter{Model: m},
		list:       listMeter{Model: m},
		stream:     newStreamMeter(m),
		array:      arrayMeter{Model: m},
	}
}

// Measure returns the cost of the key that Next has just returned.
func (m *Meter) Measure(e *parser.Entry) Cost {
	if e.Type == parser.String {
		return m.model.stringKey(e)
	}
	value, encoding := m.value(e)
	total := m.model.key(e).plus(value)
	return Cost{total.bytes, total.usage, encoding}
}

func (m *Meter) value(e *parser.Entry) (size, Encoding) {
	switch m.task {
	case loadSet:
		return m.collection.set(e)
	case loadZSet:
		return m.collection.zset(e)
	case loadHash:
		return m.collection.hash(e)
	case copyListNodes, repackList:
		return m.list.end()
	case loadStream:
		return m.stream.end(), stream
	case loadArray:
		return m.array.end(), slicedArray
	case loadModule:
		if e.Module == parser.PathHashName {
			return m.moduleValue(e), pathHash
		}
		return m.moduleValue(e), raw
	case loadTemplated:
		return m.templatedHash(e)
	}
	return m.model.storedBlob(e)
}

// GroupBytes returns what the stream that was last measured would shed with its consumer group
// number i, counted from 0 in the dump's order. It returns 0 past the first 1,024 groups.
func (m *Meter) GroupBytes(i int) int64 {
	if m.task != loadStream || i >= len(m.stream.groupBytes) {
		return 0
	}
	return m.stream.groupBytes[i]
}

// Begin implements [parser.Visitor].
func (m *Meter) Begin(e *parser.Entry) parser.Detail {
	m.task = sizeFromEntry
	if e.Type == parser.String {
		return parser.Skip
	}
	return m.begin(e)
}

func (m *Meter) begin(e *parser.Entry) parser.Detail {
	switch e.Type {
	case parser.Set, parser.ZSet, parser.Hash:
		if e.Templated && m.model.templatesHashes {
			return m.beginTemplated(e)
		}
		if m.model.keepsBlob(e) {
			return parser.Skip
		}
		m.task = m.collection.begin(e)
	case parser.List:
		m.task = m.list.begin(e)
		if m.task == copyListNodes {
			return parser.Outline
		}
	case parser.Stream:
		m.task = loadStream
		m.stream.begin()
		return parser.Outline
	case parser.Array:
		m.task = loadArray
		m.array.begin()
	case parser.Module:
		m.task = loadModule
		return m.Modules().Begin(e)
	default:
		return parser.Skip
	}
	return parser.Lengths
}

// Bytes implements [parser.Visitor].
func (m *Meter) Bytes(_ parser.Part, piece []byte) {
	if m.task == loadModule {
		m.modules.Bytes(piece)
	}
}

// Element implements [parser.Visitor].
func (m *Meter) Element(e *parser.Element) {
	switch m.task {
	case loadSet:
		m.collection.member(&e.Value)
	case loadZSet:
		m.collection.scoredMember(e)
	case loadHash:
		m.collection.field(e)
	case loadTemplated:
		m.templated.add(m.model.sds(e.Value.Len))
	case repackList:
		m.list.item(&e.Value)
	case loadArray:
		m.array.element(e)
	}
}

// Node implements [parser.Visitor].
func (m *Meter) Node(n *parser.Node) {
	switch m.task {
	case copyListNodes:
		m.list.node(n)
	case repackList:
		m.list.closeNode(n.Stored)
	case loadStream:
		m.stream.node(n)
	}
}

// Group implements [parser.Visitor].
func (m *Meter) Group(g *parser.Group) { m.stream.addGroup(g.Name) }

// Consumer implements [parser.Visitor].
func (m *Meter) Consumer(c *parser.Consumer) { m.stream.addConsumer(c.Name) }

// Pending implements [parser.Visitor].
func (m *Meter) Pending(id parser.StreamID) { m.stream.addPending(id) }
