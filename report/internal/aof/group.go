package aof

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A group is a stream's consumer group. A server logs its reads as XCLAIM and XGROUP SETID.
type group struct {
	lastDelivered streamID
	entriesRead   int64 // -1 if unknown
	pending       map[streamID]*delivery
	consumers     map[string]*consumer
	releases      int64 // how often XNACK has released an entry
}

type consumer struct {
	seenAt, activeAt int64
}

type delivery struct {
	owner    *consumer // nil once it is released
	at       int64
	count    int64
	released int64 // its place among the group's releases
}

func newGroup(lastDelivered streamID, entriesRead int64) *group {
	return &group{lastDelivered: lastDelivered, entriesRead: entriesRead, pending: map[streamID]*delivery{}, consumers: map[string]*consumer{}}
}

func (g *group) consumer(name string, now int64) *consumer {
	if g.consumers[name] == nil {
		g.consumers[name] = &consumer{seenAt: now, activeAt: -1}
	}
	return g.consumers[name]
}

func (g *group) encode(dst []byte, version int) []byte {
	dst = appendID(dst, g.lastDelivered)
	if version >= 2 {
		dst = encode.Length(dst, g.entriesRead)
	}
	owned := map[*consumer][]streamID{}
	dst = encode.Length(dst, len(g.pending))
	for _, id := range slices.SortedFunc(maps.Keys(g.pending), streamID.Compare) {
		d := g.pending[id]
		dst = encode.Length(binary.LittleEndian.AppendUint64(appendRawID(dst, id), uint64(d.at)), d.count)
		owned[d.owner] = append(owned[d.owner], id)
	}
	dst = encode.Length(dst, len(g.consumers))
	for _, name := range slices.Sorted(maps.Keys(g.consumers)) {
		c := g.consumers[name]
		dst = binary.LittleEndian.AppendUint64(encode.Text(dst, name), uint64(c.seenAt))
		if version >= 3 {
			dst = binary.LittleEndian.AppendUint64(dst, uint64(c.activeAt))
		}
		dst = appendRawIDs(dst, owned[c])
	}
	if version >= 5 {
		slices.SortStableFunc(owned[nil], func(a, b streamID) int { return cmp.Compare(g.pending[a].released, g.pending[b].released) })
		dst = appendRawIDs(dst, owned[nil])
	}
	return dst
}

func appendRawIDs(dst []byte, ids []streamID) []byte {
	dst = encode.Length(dst, len(ids))
	for _, id := range ids {
		dst = appendRawID(dst, id)
	}
	return dst
}

// group takes a key and the name of a group. The group is nil unless both exist.
func (c *call) group() (*stream, *group) {
	s, name := existing[*stream](c), c.word()
	if s == nil {
		return nil, nil
	}
	return s, s.groups[name]
}

func xGroup(c *call) {
	action := c.oneOf("CREATE", "SETID", "DESTROY", "CREATECONSUMER", "DELCONSUMER")
	if action == "" {
		c.fail()
		return
	}
	if action == "CREATE" && slices.ContainsFunc(c.rest[2:], func(word string) bool { return strings.EqualFold(word, "MKSTREAM") }) {
		orNew(c, c.use(key{c.space, c.rest[0]}), c.decoder.newStream)
	}
	name := c.rest[1]
	switch s, g := c.group(); {
	case s != nil && g == nil && action == "CREATE":
		s.groups[name] = newGroup(c.groupPosition(s))
	case g == nil:
	case action == "SETID":
		g.lastDelivered, g.entriesRead = c.groupPosition(s)
	case action == "DESTROY":
		delete(s.groups, name)
	case action == "CREATECONSUMER":
		g.consumer(c.word(), c.now)
	case action == "DELCONSUMER":
		name := c.word()
		if leaving := g.consumers[name]; leaving != nil {
			maps.DeleteFunc(g.pending, func(_ streamID, d *delivery) bool { return d.owner == leaving })
			delete(g.consumers, name)
		}
	}
}

// groupPosition takes the ID and the options of XGROUP CREATE or SETID.
func (c *call) groupPosition(s *stream) (lastDelivered streamID, entriesRead int64) {
	switch c.oneOf("$", "-", "+") {
	case "$":
		lastDelivered = s.LastID
	case "+":
		lastDelivered = streamID{Ms: math.MaxUint64, Seq: math.MaxUint64}
	case "":
		lastDelivered = c.streamID()
	}
	for entriesRead = -1; c.more(); {
		if c.option("ENTRIESREAD") {
			entriesRead = min(c.int(), s.EntriesAdded)
		} else if !c.option("MKSTREAM") {
			c.fail()
		}
	}
	return lastDelivered, entriesRead
}

func xClaim(c *call) {
	s, g := c.group()
	if g == nil {
		return
	}
	name, _ := c.word(), c.int() // a server logs a minimum idle time of 0
	var ids []streamID
	for c.more() && !c.mayBeOption() {
		ids = append(ids, c.streamID())
	}
	at, count, forces, isDelivery := c.now, int64(-1), false, true
	for c.more() {
		switch c.oneOf("TIME", "RETRYCOUNT", "FORCE", "JUSTID", "LASTID", "IDLE") {
		case "TIME":
			at = c.count()
		case "IDLE":
			at = c.now - c.count()
		case "RETRYCOUNT":
			count = c.int()
		case "FORCE":
			forces = true
		case "JUSTID":
			isDelivery = false
		case "LASTID":
			if id := c.streamID(); id.Compare(g.lastDelivered) > 0 {
				g.lastDelivered = id
			}
		default:
			c.fail()
		}
	}
	if c.format >= redis70 { // older servers add the consumer only with an entry
		g.consumer(name, at)
	}
	for _, id := range ids {
		d, exists := g.pending[id], s.has(id)
		switch {
		case !exists && c.format >= redis70: // older servers hand on an entry that has been deleted
			delete(g.pending, id)
			continue
		case d == nil && exists && forces:
			d = &delivery{count: 1}
			g.pending[id] = d
		case d == nil:
			continue
		}
		if count >= 0 {
			d.count = count
		} else if isDelivery {
			d.count++
		}
		owner := g.consumer(name, at)
		// A server would take the time of its load, but this is when the consumer was really there.
		d.owner, d.at, owner.seenAt, owner.activeAt = owner, at, max(owner.seenAt, at), max(owner.activeAt, at)
	}
}

func xAck(c *call) {
	for _, g := c.group(); g != nil && c.more(); {
		delete(g.pending, c.streamID())
	}
}

func xAckDel(c *call) {
	s, g := c.group()
	ids, refs := c.idsAndReferences()
	for _, id := range ids {
		if g != nil && g.pending[id] != nil {
			delete(g.pending, id)
			s.delete(id, refs)
		}
	}
}

func xNack(c *call) {
	s, g := c.group()
	mode, count, forces := c.oneOf("SILENT", "FAIL", "FATAL"), int64(-1), false
	var ids []streamID
	for c.more() {
		switch {
		case c.option("RETRYCOUNT"):
			count = c.count()
		case c.option("FORCE"):
			forces = true
		default:
			ids = c.streamIDs()
		}
	}
	for _, id := range ids {
		if g == nil || g.pending[id] == nil && (!forces || !s.has(id)) {
			continue
		}
		d := cmp.Or(g.pending[id], &delivery{})
		switch {
		case count >= 0:
			d.count = count
		case mode == "SILENT":
			d.count = max(d.count-1, 0)
		case mode == "FATAL":
			d.count = math.MaxInt64
		}
		g.releases++
		g.pending[id] = &delivery{count: d.count, released: g.releases}
	}
}
