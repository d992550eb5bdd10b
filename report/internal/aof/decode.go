package aof

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/parser"
)

// quirks are where releases with one format differ.
type quirks struct {
	padsLengths       bool // as in a listpack
	checksGeoDistance bool // see [geoSearch.cells]
}

func quirksOf(f format, serverVersion string) quirks {
	patch, _ := strconv.Atoi(strings.TrimPrefix(serverVersion, "6.2.")) // 0 for any other release
	return quirks{
		padsLengths:       f < redis88 || f.isValkey() && strings.HasPrefix(serverVersion, "9.0."),
		checksGeoDistance: f < redis70 && patch < 7,
	}
}

// A decoder builds values from what the parser finds in stored ones.
type decoder struct {
	values  *parser.ValueDecoder
	checker *parser.ValueDecoder // builds nothing

	quirks

	built      value
	name, text []byte // of the coming element

	// Of a stream.
	id         streamID
	pairs      []string
	startsNode bool
	group      *group
	consumer   *consumer
}

// newDecoder takes the records of the base's hash templates, which its hashes refer to.
func newDecoder(f format, serverVersion string, templates []byte) (*decoder, error) {
	reader, err := readRecords(f, string(templates), nil)
	if err != nil {
		return nil, err
	}
	d := &decoder{checker: reader.NewValueDecoder(nil), quirks: quirksOf(f, serverVersion)}
	d.values = reader.NewValueDecoder(d)
	return d, nil
}

// endOfDump has a checksum of zero, which says that there is none.
const endOfDump = "\xff\x00\x00\x00\x00\x00\x00\x00\x00"

// readRecords passes records that belong to no key to a visitor.
func readRecords(f format, records string, visitor parser.Visitor) (*parser.Reader, error) {
	return parser.NewReader(strings.NewReader(f.header()+records+endOfDump), visitor)
}

// splitPayload takes apart what DUMP gives, and reports whether its checksum matches.
func splitPayload(payload string) (body string, version format, ok bool) {
	const footerBytes = 10
	if len(payload) < footerBytes {
		return "", 0, false
	}
	body = payload[:len(payload)-footerBytes]
	footer := []byte(payload[len(body):])
	sum := binary.LittleEndian.Uint64(footer[2:])
	return body, format(binary.LittleEndian.Uint16(footer)), sum == 0 || sum == parser.Checksum(0, []byte(payload[:len(body)+2]))
}

// decode returns a module's value as it is.
func (k *keyspace) decode(raw stored) value {
	d := k.decoder
	// A number in a listpack takes two bytes, and some 50 once it is a member of a set.
	if measured, err := d.checker.Decode(string(raw)); err == nil && !k.admit(measured.ValueBytes+4*stringBytes*measured.Elements) {
		return unknown{}
	}
	d.built = raw
	decoded, err := d.values.Decode(string(raw))
	if err != nil {
		k.err = fmt.Errorf("%w: a value cannot be decoded: %v", ErrDamaged, err) //nolint:errorlint // its offset is not one in a file
		return unknown{}
	}
	switch v := d.built.(type) {
	case *stream:
		v.limits, k.droppedIdempotency = decoded.Limits, k.droppedIdempotency || decoded.Idempotent
	case *array:
		v.next = decoded.NextIndex
	}
	built := d.built
	*d = decoder{values: d.values, checker: d.checker, quirks: d.quirks}
	return built
}

func (d *decoder) Begin(e *parser.Entry) parser.Detail {
	switch e.Type {
	case parser.String:
		d.built = newByteString()
	case parser.List:
		d.built = newList()
	case parser.Set:
		d.built = newSet()
	case parser.ZSet:
		d.built = newZSet()
	case parser.Hash:
		d.built = newHash()
	case parser.Stream:
		d.built, d.startsNode = d.newStream(), true
	case parser.Array:
		d.built = newArray()
	default:
		return parser.Skip
	}
	return parser.Contents
}

func (d *decoder) Bytes(part parser.Part, piece []byte) {
	if part == parser.Name {
		d.name = append(d.name, piece...)
	} else {
		d.text = append(d.text, piece...)
	}
}

func (d *decoder) Element(e *parser.Element) {
	switch v := d.built.(type) {
	case *byteString:
		v.bytes, d.text = d.text, nil
	case *list:
		v.push(right, string(d.text))
	case set:
		v[string(d.text)] = struct{}{}
	case *zset:
		v.set(string(d.text), e.Score)
	case *hash:
		v.set(string(d.name), string(d.text), e.ExpiresAt)
	case *array:
		v.items.Set(e.Index, string(d.text))
	case *stream:
		if e.ID != d.id {
			d.endEntry(v)
		}
		d.id, d.pairs = e.ID, append(d.pairs, string(d.name), string(d.text))
	}
	d.name, d.text = d.name[:0], d.text[:0]
}

func (d *decoder) endEntry(s *stream) {
	if len(d.pairs) > 0 {
		s.add(d.id, d.pairs, d.startsNode)
		d.pairs, d.startsNode = d.pairs[:0], false
	}
}

func (d *decoder) Node(*parser.Node) {
	if s, ok := d.built.(*stream); ok {
		d.endEntry(s)
		d.startsNode = true
	}
}

func (d *decoder) StreamState(state *parser.StreamState) { d.built.(*stream).StreamState = *state }

func (d *decoder) Group(g *parser.Group) {
	d.group, d.consumer = newGroup(g.LastDelivered, g.EntriesRead), nil
	d.built.(*stream).groups[string(g.Name)] = d.group
}

func (d *decoder) Delivery(p *parser.Delivery) {
	d.group.pending[p.ID] = &delivery{at: p.At, count: p.Count}
}

func (d *decoder) Consumer(c *parser.Consumer) {
	d.consumer = &consumer{seenAt: c.SeenAt, activeAt: c.ActiveAt}
	d.group.consumers[string(c.Name)] = d.consumer
}

func (d *decoder) Pending(id streamID) {
	if p := d.group.pending[id]; p != nil {
		p.owner = d.consumer
	}
}
