package aof

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/encode"
)

type streamID = parser.StreamID

// A stream has nodes as a server's does, since they decide its memory. parser/stream.go draws their bytes.
type stream struct {
	nodes  []*streamNode
	length int64
	parser.StreamState
	limits parser.IdempotencyLimits
	groups map[string]*group

	padsLengths bool // as in a listpack
}

// A streamNode keeps its deleted entries until the last one goes.
type streamNode struct {
	fields  []string // of its first entry; the others that have the same leave them out
	entries []streamEntry
	packed  listpack // the entries, each starting with its flags
	live    int
}

type streamEntry struct {
	id     streamID
	offset int // in packed
}

const deletedFlag, sameFieldsFlag = 1, 2

func (d *decoder) newStream() *stream {
	return &stream{groups: map[string]*group{}, padsLengths: d.padsLengths}
}

func (s *stream) size() (bytes int64) {
	for _, n := range s.nodes {
		bytes += int64(cap(n.packed.bytes) + cap(n.entries)*24)
	}
	for _, g := range s.groups {
		bytes += int64(len(g.pending)+len(g.consumers)+1) * 6 * stringBytes
	}
	return bytes
}

func (n *streamNode) isLive(e streamEntry) bool { return n.packed.bytes[e.offset]&deletedFlag == 0 }

// isFull goes by the servers' defaults.
func (n *streamNode) isFull(pairs []string) bool {
	const maxEntries, maxBytes, headBytes = 100, 4096, 15
	bytes := headBytes + len(n.packed.bytes)
	for _, field := range n.fields {
		bytes += len(field) + 2
	}
	for _, word := range pairs {
		bytes += len(word)
	}
	return len(n.entries) >= maxEntries || bytes >= maxBytes
}

func (s *stream) add(id streamID, pairs []string, startsNode bool) {
	if startsNode {
		n := &streamNode{packed: listpack{padsLengths: s.padsLengths}}
		for i := 0; i < len(pairs); i += 2 {
			n.fields = append(n.fields, pairs[i])
		}
		s.nodes = append(s.nodes, n)
	}
	n := s.nodes[len(s.nodes)-1]
	n.entries = append(n.entries, streamEntry{id, len(n.packed.bytes)})
	flags, base, p := int64(sameFieldsFlag), n.entries[0].id, &n.packed
	for i := 0; i < max(len(pairs), 2*len(n.fields)); i += 2 {
		if len(pairs) != 2*len(n.fields) || pairs[i] != n.fields[i/2] {
			flags = 0
			break
		}
	}
	before := p.count
	p.addInts(flags, int64(id.Ms-base.Ms), int64(id.Seq-base.Seq))
	if flags == 0 {
		p.addInts(int64(len(pairs) / 2))
	}
	for i, word := range pairs {
		if flags == 0 || i%2 == 1 {
			p.add(word)
		}
	}
	p.addInts(int64(p.count - before))
	n.live++
	s.length++
}

// find returns the index of the node that has a live entry, and the entry.
func (s *stream) find(id streamID) (node int, e streamEntry, ok bool) {
	node = sort.Search(len(s.nodes), func(i int) bool { return s.nodes[i].entries[0].id.Compare(id) > 0 }) - 1
	if node < 0 {
		return 0, e, false
	}
	n := s.nodes[node]
	for _, e := range slices.Backward(n.entries) { // after XSETID, the deleted ones may be out of order
		if e.id == id && n.isLive(e) {
			return node, e, true
		}
	}
	return 0, e, false
}

func (s *stream) has(id streamID) bool {
	_, _, ok := s.find(id)
	return ok
}

// remove deletes a live entry, and reports whether its node went with it.
func (s *stream) remove(node int, e streamEntry) bool {
	n := s.nodes[node]
	n.packed.bytes[e.offset] |= deletedFlag
	n.live--
	s.length--
	if n.live == 0 && node == 0 {
		s.nodes[0], s.nodes = nil, s.nodes[1:]
	} else if n.live == 0 {
		s.nodes = slices.Delete(s.nodes, node, node+1)
	}
	return n.live == 0
}

// A references says what deleting an entry does about the groups that have yet to acknowledge it.
type references string

func (c *call) references() references { return references(c.oneOf("KEEPREF", "DELREF", "ACKED")) }

// release reports whether an entry may be deleted, and takes it from the groups if that is asked for.
func (s *stream) release(id streamID, refs references) bool {
	if refs != "DELREF" && refs != "ACKED" {
		return true
	}
	for _, g := range s.groups {
		if refs == "DELREF" {
			delete(g.pending, id)
		} else if g.pending[id] != nil || g.lastDelivered.Compare(id) < 0 {
			return false
		}
	}
	return true
}

func (s *stream) delete(id streamID, refs references) {
	if node, e, ok := s.find(id); s.release(id, refs) && ok {
		s.remove(node, e)
		if id.Compare(s.MaxDeletedID) > 0 {
			s.MaxDeletedID = id
		}
	}
}

// A trim keeps at most maxLength entries, or those from minID on.
type trim struct {
	maxLength *int64
	minID     streamID
	refs      references
}

// trimOption takes one option of XTRIM. Before it logs one, a server turns an approximate bound into the exact one that it reached.
func (c *call) trimOption(t *trim) bool {
	switch option := c.oneOf("MAXLEN", "MINID", "LIMIT"); option {
	case "MAXLEN":
		c.oneOf("=", "~")
		t.maxLength = new(c.count())
	case "MINID":
		c.oneOf("=", "~")
		t.minID = c.streamID()
	case "LIMIT":
		c.count()
	default:
		refs := c.references()
		t.refs = cmp.Or(refs, t.refs)
		return refs != ""
	}
	return true
}

func (s *stream) trim(t trim) {
	for node := 0; node < len(s.nodes); node++ {
		n := s.nodes[node]
		for _, e := range n.entries {
			if t.maxLength != nil && s.length <= *t.maxLength || t.maxLength == nil && e.id.Compare(t.minID) >= 0 {
				return
			}
			if n.isLive(e) && s.release(e.id, t.refs) && s.remove(node, e) {
				node--
			}
		}
	}
}

func (s *stream) firstID() streamID {
	if len(s.nodes) == 0 {
		return streamID{}
	}
	n := s.nodes[0]
	return n.entries[slices.IndexFunc(n.entries, n.isLive)].id
}

func (s *stream) encode(dst []byte, f format) []byte {
	kind, version := f.streamType()
	dst = encode.Length(append(dst, kind), len(s.nodes))
	for _, n := range s.nodes {
		p := listpack{padsLengths: s.padsLengths}
		p.addInts(int64(n.live), int64(len(n.entries)-n.live), int64(len(n.fields)))
		for _, field := range n.fields {
			p.add(field)
		}
		p.addInts(0)
		p.bytes, p.count = append(p.bytes, n.packed.bytes...), p.count+n.packed.count
		dst = p.appendTo(appendRawID(append(dst, 16), n.entries[0].id))
	}
	dst = appendID(encode.Length(dst, s.length), s.LastID)
	if version >= 2 {
		dst = encode.Length(appendID(appendID(dst, s.firstID()), s.MaxDeletedID), s.EntriesAdded)
	}
	dst = encode.Length(dst, len(s.groups))
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		dst = s.groups[name].encode(encode.Text(dst, name), version)
	}
	if version >= 4 {
		const byDefault = 100
		dst = encode.Length(encode.Length(dst, cmp.Or(s.limits.Seconds, byDefault)), cmp.Or(s.limits.IDs, byDefault))
		dst = append(dst, 0, 0, 0) // no producers, and no counts of their IDs
	}
	return dst
}

func appendID(dst []byte, id streamID) []byte {
	return encode.Length(encode.Length(dst, id.Ms), id.Seq)
}

func appendRawID(dst []byte, id streamID) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, id.Ms), id.Seq)
}

func parseStreamID(word string) (id streamID, ok bool) {
	ms, seq, hasSeq := strings.Cut(word, "-")
	var err error
	if id.Ms, err = strconv.ParseUint(ms, 10, 64); err == nil && hasSeq {
		id.Seq, err = strconv.ParseUint(seq, 10, 64)
	}
	return id, err == nil
}

// streamID fails on an ID such as *, which a server replaces before it logs the command.
func (c *call) streamID() streamID {
	id, ok := parseStreamID(c.word())
	if !ok {
		c.fail()
	}
	return id
}

// streamIDs takes IDS, a count, and so many IDs.
func (c *call) streamIDs() (ids []streamID) {
	c.option("IDS")
	for n := c.count(); n > 0 && !c.failed; n-- {
		ids = append(ids, c.streamID())
	}
	return ids
}

func xAdd(c *call) {
	target, creates := c.key(), true
	var t trim
	for c.mayBeOption() {
		switch {
		case c.trimOption(&t):
		case c.option("NOMKSTREAM"):
			creates = false
		case c.option("IDMP"):
			c.droppedIdempotency = c.take(2) != nil
		case c.option("IDMPAUTO"):
			c.droppedIdempotency = c.take(1) != nil
		default:
			c.fail()
		}
	}
	id, pairs := c.streamID(), c.rest
	if len(pairs) == 0 || len(pairs)%2 != 0 {
		c.fail()
	}
	if c.failed || !creates && target.value == nil {
		return
	}
	if s := orNew(c, target, c.decoder.newStream); s != nil && id.Compare(s.LastID) > 0 {
		s.add(id, pairs, len(s.nodes) == 0 || s.nodes[len(s.nodes)-1].isFull(pairs))
		s.LastID = id
		s.EntriesAdded++
		s.trim(t)
	}
}

func xTrim(c *call) {
	s := existing[*stream](c)
	var t trim
	for c.more() {
		if !c.trimOption(&t) {
			c.fail()
		}
	}
	if s != nil {
		s.trim(t)
	}
}

func xDel(c *call) {
	for s := existing[*stream](c); s != nil && c.more(); {
		s.delete(c.streamID(), "")
	}
}

// idsAndReferences takes the rest of XDELEX or XACKDEL, in which the two may come in either order.
func (c *call) idsAndReferences() ([]streamID, references) {
	before, ids, after := c.references(), c.streamIDs(), c.references()
	if c.more() {
		c.fail()
	}
	return ids, cmp.Or(before, after)
}

func xDelEX(c *call) {
	if s := existing[*stream](c); s != nil {
		ids, refs := c.idsAndReferences()
		for _, id := range ids {
			s.delete(id, refs)
		}
	}
}

func xSetID(c *call) {
	s := existing[*stream](c)
	if s == nil {
		return
	}
	for s.LastID = c.streamID(); c.more(); {
		switch {
		case c.option("ENTRIESADDED"):
			s.EntriesAdded = c.count()
		case c.option("MAXDELETEDID"):
			s.MaxDeletedID = cmp.Or(c.streamID(), s.MaxDeletedID)
		default:
			c.fail()
		}
	}
}

func xCfgSet(c *call) {
	for s := existing[*stream](c); s != nil && c.more(); {
		switch {
		case c.option("IDMP-DURATION"):
			s.limits.Seconds = uint64(c.count())
		case c.option("IDMP-MAXSIZE"):
			s.limits.IDs = uint64(c.count())
		default:
			c.fail()
		}
	}
}

// xIdmpRecord would let the stream refuse a repeat of a recent XADD. That memory is not rebuilt.
func xIdmpRecord(c *call) { c.droppedIdempotency = true }
