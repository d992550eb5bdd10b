package compare

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/rdblens/rdblens/parser"
)

// A digest stands for some data. That of a value is the sum of those of its elements, so
// it does not depend on their order in the dump. Where order counts, an element includes its place.
type digest struct{ hi, lo uint64 }

func (d digest) plus(other digest) digest {
	lo, carry := bits.Add64(d.lo, other.lo, 0)
	return digest{d.hi + other.hi + carry, lo}
}

func (d digest) negated() digest { return digest{^d.hi, ^d.lo}.plus(digest{lo: 1}) }

func (d digest) append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, d.hi), d.lo)
}

func digestAt(data []byte) digest {
	return digest{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])}
}

func digestOf(data []byte) digest {
	sum := xxh3.Hash128(data)
	return digest{sum.Hi, sum.Lo}
}

// A hasher takes the digest of a text that arrives in pieces. It holds a short one, which is hashed much faster at once.
type hasher struct {
	held    []byte
	long    *xxh3.Hasher
	streams bool
}

func (h *hasher) add(piece []byte) {
	const mostHeld = 64 << 10
	if len(h.held)+len(piece) <= mostHeld {
		h.held = append(h.held, piece...)
		return
	}
	if !h.streams {
		h.long, h.streams = xxh3.New(), true
	}
	_, _ = h.long.Write(h.held) // hashing never fails
	_, _ = h.long.Write(piece)
	h.held = h.held[:0]
}

func (h *hasher) addNumber(n uint64) { h.held = binary.LittleEndian.AppendUint64(h.held, n) }

// end returns the digest, and begins the next text.
func (h *hasher) end() digest {
	var sum xxh3.Uint128
	if h.streams {
		_, _ = h.long.Write(h.held)
		sum, h.streams = h.long.Sum128(), false
	} else {
		sum = xxh3.Hash128(h.held)
	}
	h.held = h.held[:0]
	return digest{sum.Hi, sum.Lo}
}

// endWith is end, after the digest of the text's place.
func (h *hasher) endWith(place digest) digest {
	h.held = place.append(h.held)
	return h.end()
}

func (h *hasher) addID(id parser.StreamID) {
	h.addNumber(id.Ms)
	h.addNumber(id.Seq)
}
