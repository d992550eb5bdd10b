package parser

import "encoding/binary"

// streamScratch holds what a visitor borrows while a stream is read.
type streamScratch struct {
	fields   fieldNames // those that a node's entries may share
	group    Group
	consumer Consumer
	state    StreamState
	delivery Delivery
	limits   IdempotencyLimits
}

// streamValue reads a stream. "2+" marks a part that versions from 2 on have.
//
//	nodes*{base:str listpack}
//	length:len last:id
//	2+  first:id max_deleted:id entries_added:len
//	groups*{group}
//	4+  seconds:len max_size:len producers*{name:str n*{token:str entry:id}} added:len duplicates:len
//
// An id is two lens. A rawid, such as base, is two big-endian u64s.
func (d *decoder) streamValue(t *valueType) {
	c := &d.in
	d.begin()
	for n := c.count(); n > 0 && c.err == nil; n-- {
		d.streamNode()
	}
	// Development builds of Redis 5.0 miscounted, so a wrong length is not damage.
	if length := c.count(); length != d.entry.Elements && !d.framing && c.err == nil {
		d.sawOddStreamLength.Store(true)
	}
	d.streamState(t.version)
	for n := c.count(); n > 0 && c.err == nil; n-- {
		d.streamGroup(t.version)
	}
	if t.version >= 4 {
		d.stream.limits = IdempotencyLimits{Seconds: c.length(), IDs: c.length()}
		d.entry.Idempotent = c.skipIdempotencyRecords()
	}
}

func (d *decoder) streamState(version int) {
	c, state := &d.in, &d.stream.state
	*state = StreamState{LastID: c.streamID(), EntriesAdded: d.entry.Elements}
	if version >= 2 {
		c.streamID() // the first entry's
		state.MaxDeletedID = c.streamID()
		state.EntriesAdded = int64(c.length())
	}
	if d.streams != nil && d.outlining() {
		d.streams.StreamState(state)
	}
}

// streamGroup reads:
//
//	name:str last_delivered:id
//	2+  entries_read:len
//	pending*{rawid delivered:ms deliveries:len}
//	consumers*{name:str seen:ms (3+ active:ms) n*{rawid}}
//	5+  released*{rawid}
func (d *decoder) streamGroup(version int) {
	c, group, consumer := &d.in, &d.stream.group, &d.stream.consumer
	group.Name = d.appendStr(group.Name[:0], c.str())
	group.LastDelivered = c.streamID()
	group.EntriesRead = -1
	if version >= 2 {
		group.EntriesRead = int64(c.length())
	}
	group.Pending = c.count()
	if d.outlining() {
		d.visitor.Group(group)
	}
	for n := group.Pending; n > 0 && c.err == nil; n-- {
		d.delivery()
	}
	for n := c.count(); n > 0 && c.err == nil; n-- {
		consumer.Name = d.appendStr(consumer.Name[:0], c.str())
		consumer.SeenAt = int64(c.u64())
		consumer.ActiveAt = consumer.SeenAt
		if version >= 3 {
			consumer.ActiveAt = int64(c.u64())
		}
		consumer.Pending = c.count()
		if d.outlining() {
			d.visitor.Consumer(consumer)
		}
		for n := consumer.Pending; n > 0 && c.err == nil; n-- {
			d.pending()
		}
	}
	if version >= 5 {
		c.skip(c.count() * rawIDBytes)
	}
}

func (d *decoder) outlining() bool {
	return d.detail >= Outline && d.in.err == nil
}

func (d *decoder) pending() StreamID {
	id := d.in.rawID()
	if d.outlining() {
		d.visitor.Pending(id)
	}
	return id
}

func (d *decoder) delivery() {
	c, delivery := &d.in, &d.stream.delivery
	*delivery = Delivery{ID: d.pending(), At: int64(c.u64()), Count: int64(c.length())}
	if d.streams != nil && d.outlining() {
		d.streams.Delivery(delivery)
	}
}

func (c *cursor) skipIdempotencyRecords() (hasProducers bool) {
	producers := c.count()
	for left := producers; left > 0 && c.err == nil; left-- {
		c.skipStr()
		for n := c.count(); n > 0 && c.err == nil; n-- {
			c.skipStr()
			c.streamID()
		}
	}
	c.skipLengths(2)
	return producers > 0
}

func (c *cursor) streamID() StreamID {
	return StreamID{Ms: c.length(), Seq: c.length()}
}

const rawIDBytes = 16

func (c *cursor) rawID() StreamID {
	id := c.take(rawIDBytes)
	return StreamID{Ms: binary.BigEndian.Uint64(id), Seq: binary.BigEndian.Uint64(id[8:])}
}
