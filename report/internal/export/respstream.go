package export

import "github.com/rdblens/rdblens/parser"

// A streamState is what a respEncoder remembers of the current stream.
type streamState struct {
	entries *idTable
	lastID  parser.StreamID // of the entry whose XADD is being gathered

	// The dump gives a group's pending entries with their history first, and then again by consumer.
	group      []byte
	deliveries *idTable // with the time and the count
	unowned    int      // the deliveries that no consumer has claimed so far
	consumer   []byte
	inConsumer bool
}

func (s *streamState) reset() {
	s.entries.reset()
	s.unowned = 0
}

func (r *respEncoder) streamField(id parser.StreamID) {
	if r.wordCount == 0 || id != r.stream.lastID {
		r.sendWords()
		r.endStepIfFull()
		r.stream.lastID = id
		r.stream.entries.add(id)
		r.addWord(r.number[0].id(id))
	}
	r.addText(r.name)
	r.addText(r.value)
	r.loader.count(1, r.name.Size()+r.value.Size())
}

func (r *respEncoder) StreamState(s *parser.StreamState) {
	if r.typ != parser.Stream {
		return
	}
	l := &r.loader
	r.sendWords()
	if !l.started() { // this creates an empty stream, and changes none of its counters
		l.do("XGROUP", []byte("CREATE"), l.key(), l.key(), []byte("0"), []byte("MKSTREAM"))
		l.do("XGROUP", []byte("DESTROY"), l.key(), l.key())
	}
	lastID := r.number[0].id(s.LastID)
	l.do("XSETID", l.key(), lastID)
	if s.EntriesAdded > int64(r.stream.entries.count) {
		l.doAlone("XSETID", lastID,
			[]byte("ENTRIESADDED"), r.number[1].int(s.EntriesAdded), []byte("MAXDELETEDID"), r.number[2].id(s.MaxDeletedID))
	}
}

func (r *respEncoder) Group(g *parser.Group) {
	if r.typ != parser.Stream {
		return
	}
	l, s := &r.loader, &r.stream
	r.endGroup()
	r.endStepIfFull()
	s.group, s.inConsumer = append(s.group[:0], g.Name...), false
	s.deliveries.reset()
	lastDelivered := r.number[0].id(g.LastDelivered)
	l.do("XGROUP", []byte("CREATE"), l.key(), s.group, lastDelivered)
	if g.EntriesRead >= 0 { // apart, so that the group is made where this option is unknown
		l.do("XGROUP", []byte("SETID"), l.key(), s.group, lastDelivered, []byte("ENTRIESREAD"), r.number[1].int(g.EntriesRead))
	}
}

func (r *respEncoder) Delivery(d *parser.Delivery) {
	if r.typ != parser.Stream {
		return
	}
	if _, exists := r.stream.entries.find(d.ID); !exists {
		r.keyCounts[deletedPending]++
		return
	}
	r.stream.deliveries.add(d.ID, d.At, d.Count)
	r.stream.unowned++
}

func (r *respEncoder) Consumer(c *parser.Consumer) {
	if r.typ != parser.Stream {
		return
	}
	l, s := &r.loader, &r.stream
	r.endStepIfFull()
	s.consumer, s.inConsumer = append(s.consumer[:0], c.Name...), true
	l.do("XGROUP", []byte("CREATECONSUMER"), l.key(), s.group, s.consumer)
}

func (r *respEncoder) Pending(id parser.StreamID) {
	l, s := &r.loader, &r.stream
	if r.typ != parser.Stream || !s.inConsumer {
		return
	}
	delivery, found := s.deliveries.find(id)
	if !found {
		return
	}
	s.unowned--
	r.endStepIfFull()
	l.do("XCLAIM", l.key(), s.group, s.consumer, []byte("0"), r.number[0].id(id),
		[]byte("TIME"), r.number[1].int(delivery.number(0)), []byte("RETRYCOUNT"), r.number[2].int(delivery.number(1)),
		[]byte("FORCE"), []byte("JUSTID"))
}

// endGroup restores the entries that XNACK had released. They have no consumer, and no time of delivery.
func (r *respEncoder) endGroup() {
	l, s := &r.loader, &r.stream
	for i := 0; s.unowned > 0 && i < s.deliveries.count; i++ {
		if delivery := s.deliveries.row(i); delivery.number(0) == 0 {
			r.keyCounts[releasedPending]++
			l.doAlone("XNACK", s.group, []byte("FAIL"), []byte("IDS"), []byte("1"), r.number[0].id(delivery.id()),
				[]byte("RETRYCOUNT"), r.number[1].int(delivery.number(1)), []byte("FORCE"))
		}
	}
	s.unowned = 0
}

func (r *respEncoder) endStream(e *parser.Entry) {
	r.endGroup()
	if e.Idempotent {
		r.keyCounts[idempotentStreams] = 1
	}
}
