package compare

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"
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
	held []byte
	long *xxh3.Hasher // nil while all of the text is held
}

func (h *hasher) add(piece []byte) {
	const mostHeld = 64 << 10
	if h.held = append(h.held, piece...); len(h.held) > mostHeld {
		h.flush()
	}
}

func (h *hasher) flush() {
	if h.long == nil {
		h.long = xxh3.New()
	}
	_, _ = h.long.Write(h.held) // hashing never fails
	h.held = h.held[:0]
}

func (h *hasher) addNumber(n uint64) { h.held = binary.LittleEndian.AppendUint64(h.held, n) }

// end returns the digest, and begins the next text.
func (h *hasher) end() digest {
	var sum xxh3.Uint128
	if h.long != nil {
		h.flush()
		sum, h.long = h.long.Sum128(), nil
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
