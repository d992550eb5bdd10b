package plan

import (
	"encoding/binary"
	"math"
	"sort"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// An entryIndex holds the IDs of the stream that is being read, since what its groups need is known only after them.
type entryIndex struct {
	parser.NopVisitor
	spools spool.Set
	ids    *spool.Spool
	last   parser.StreamID

	// The least of all groups.
	delivered, pending parser.StreamID
}

const idBytes = 16

var highestID = parser.StreamID{Ms: math.MaxUint64, Seq: math.MaxUint64}

func newEntryIndex() *entryIndex {
	x := new(entryIndex)
	x.ids = x.spools.New(1 << 20)
	return x
}

func (x *entryIndex) Begin(e *parser.Entry) parser.Detail {
	if e.Type != parser.Stream {
		return parser.Skip
	}
	x.ids.Reset()
	x.last, x.delivered, x.pending = parser.StreamID{}, highestID, highestID
	return parser.Lengths
}

func (x *entryIndex) Element(e *parser.Element) {
	if e.ID != x.last {
		x.last = e.ID
		x.ids.MakeRoom()
		x.ids.Buf = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(x.ids.Buf, e.ID.Ms), e.ID.Seq)
	}
}

func (x *entryIndex) Group(g *parser.Group) {
	if g.LastDelivered.Compare(x.delivered) < 0 {
		x.delivered = g.LastDelivered
	}
}

func (x *entryIndex) Pending(id parser.StreamID) {
	if id.Compare(x.pending) < 0 {
		x.pending = id
	}
}

func (x *entryIndex) id(i int) parser.StreamID {
	var stored [idBytes]byte
	x.ids.Fill(stored[:], int64(i)*idBytes)
	return parser.StreamID{Ms: binary.BigEndian.Uint64(stored[:]), Seq: binary.BigEndian.Uint64(stored[8:])}
}

// countBefore returns how many entries come before the first that meets the test. All later ones must meet it too.
func (x *entryIndex) countBefore(test func(parser.StreamID) bool) int64 {
	return int64(sort.Search(int(x.ids.Size()/idBytes), func(i int) bool { return test(x.id(i)) }))
}

// isNeeded reports whether a group has yet to read or to acknowledge the entry, or an older one.
func (x *entryIndex) isNeeded(id parser.StreamID) bool {
	return id.Compare(x.delivered) > 0 || id.Compare(x.pending) >= 0
}
