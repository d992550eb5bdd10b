package memory

import "github.com/rdblens/rdblens/parser"

// A raxAccounting is how MEMORY USAGE counts the raxes of a stream.
type raxAccounting uint8

const (
	guessesIDRaxes raxAccounting = iota // a flat price per key and node, and nothing for raxes of names
	countsIDRaxes
	countsAllRaxes
)

// A streamMeter follows the load of a stream.
type streamMeter struct {
	*Model
	total         size
	lastNodeBytes int64

	ids        raxSizer // of the nodes, then of each list of pending entries in turn
	groups     raxSizer
	consumers  raxSizer // of the current group
	inConsumer bool
	union      pendingUnion

	groupBytes []int64 // of the first PricedGroups
	groupStart int64   // the total before the current group
}

// PricedGroups is how many groups of a stream [Meter.GroupBytes] knows.
const PricedGroups = 1024

func newStreamMeter(m *Model) streamMeter {
	sizer := raxSizer{classes: &m.sizeClasses}
	return streamMeter{Model: m, ids: sizer, groups: sizer, consumers: sizer}
}

func (s *streamMeter) begin() {
	s.total, s.inConsumer = s.structOf(s.stream), false
	if s.omitsStreamHeader {
		s.total.usage = 0
	}
	s.ids.reset()
	s.groups.reset()
	s.consumers.reset()
	s.union.reset()
	s.groupBytes, s.lastNodeBytes = s.groupBytes[:0], 0
}

func (s *streamMeter) node(n *parser.Node) {
	s.ids.addID(n.Base)
	s.total.add(s.blob(n.Bytes))
	s.lastNodeBytes = n.Bytes
}

func (s *streamMeter) addGroup(name []byte) {
	s.endGroup()
	s.groups.add(name)
	s.groupStart = s.total.bytes
	s.total.add(s.structOf(s.group))
}

func (s *streamMeter) addConsumer(name []byte) {
	s.endIDs()
	s.inConsumer = true
	s.consumers.add(name)
	text := s.sds(int64(len(name)))
	if s.raxAccounting != countsAllRaxes {
		text.usage = int64(len(name))
	}
	s.total.add(s.structOf(s.consumer).plus(text))
}

func (s *streamMeter) addPending(id parser.StreamID) {
	s.ids.addID(id)
	if s.inConsumer {
		return // it shares the group's entry
	}
	s.total.add(s.structOf(s.pendingEntry))
	if s.indexesPending {
		const listNodeBytes = 24 // in the list of the groups that wait for the ID
		s.total.add(hidden(s.allocation(listNodeBytes)))
		s.union.add(id, s.groups.keys-1)
	}
}

func (s *streamMeter) endIDs() {
	const guessPerKey, guessPerNode = 16, 244
	tree := s.ids.end()
	total := exact(s.allocation(s.rax) + tree.bytes)
	if s.raxAccounting == guessesIDRaxes {
		total.usage = guessPerKey*tree.keys + guessPerNode*tree.nodes
	}
	s.total.add(total)
	if s.groups.keys > 0 && !s.inConsumer {
		s.union.endGroup(tree)
	}
}

// sideRax returns the size of a rax other than those of nodes and of pending entries.
func (m *Model) sideRax(tree raxSize) size {
	if m.raxAccounting == countsAllRaxes {
		return exact(m.allocation(m.rax) + tree.bytes)
	}
	return hidden(m.allocation(m.rax) + tree.bytes)
}

// endGroup ends the current group or, before the first, the stream's nodes.
func (s *streamMeter) endGroup() {
	s.endIDs()
	s.inConsumer = false
	if s.groups.keys == 0 {
		return
	}
	s.total.add(s.sideRax(s.consumers.end()))
	if len(s.groupBytes) < PricedGroups {
		s.groupBytes = append(s.groupBytes, s.total.bytes-s.groupStart)
	}
}

func (s *streamMeter) end() size {
	const listBytes = 48 // each pending ID has a list of the groups that wait for it
	s.endGroup()
	if s.groups.keys > 0 {
		s.total.add(s.sideRax(s.groups.end()))
	}
	if s.indexesPending && s.union.all.keys > 0 {
		tree := s.union.end(&s.ids)
		index := s.sideRax(tree).plus(hidden(listBytes * tree.keys))
		s.total.add(index)
		s.union.apportion(index.bytes, s.groupBytes)
	}
	return s.total
}
