package module

import (
	"encoding/binary"
	"math"
	"strconv"
)

// RedisJSON writes CBOR (RFC 8949) with every length given in advance. An item starts with a head:
// three bits of its major type, and five of a number, or of how many bytes the number takes.
// An array of numbers of one kind is a tag (RFC 8746) and a string of bytes.
const (
	cborUnsigned = iota
	cborNegative
	cborByteString
	cborText
	cborArray
	cborMap
	cborTag
	cborSimple
)

type cborState struct {
	word   [9]byte // a head, or a number of a typed array, which may come in two pieces
	filled int
	text   uint64       // bytes that are left of a string
	packed packedNumber // of the typed array that is open
	left   uint64       // its numbers to come
}

// A packedNumber is the kind of number in a typed array. All are little-endian.
type packedNumber struct {
	bytes int
	put   func(d *Document, bits uint64)
}

var packedNumbers = map[uint64]packedNumber{
	64: {1, (*Document).putUint},
	69: {2, (*Document).putUint},
	70: {4, (*Document).putUint},
	71: {8, (*Document).putUint},
	72: {1, func(d *Document, bits uint64) { d.putInt(int64(int8(bits))) }},
	77: {2, func(d *Document, bits uint64) { d.putInt(int64(int16(bits))) }},
	78: {4, func(d *Document, bits uint64) { d.putInt(int64(int32(bits))) }},
	79: {8, func(d *Document, bits uint64) { d.putInt(int64(bits)) }},
	84: {2, (*Document).putFloat16},
	85: {4, (*Document).putFloat32},
	86: {8, (*Document).putFloat64},
	// RedisJSON's own tag, for bfloat16.
	0x10000: {2, func(d *Document, bits uint64) { d.putFloat32(bits << 16) }},
}

func (d *Document) cborBytes(piece []byte) {
	c := &d.cbor
	for len(piece) > 0 && d.state == unfinished {
		if c.text > 0 {
			n := min(c.text, uint64(len(piece)))
			d.putEscaped(piece[:n])
			if piece, c.text = piece[n:], c.text-n; c.text == 0 {
				d.putWord(`"`)
			}
			continue
		}
		c.word[c.filled], piece = piece[0], piece[1:]
		c.filled++
		switch {
		case c.left > 0 && c.filled == c.packed.bytes:
			d.cborPacked()
		case c.left == 0 && c.filled == cborHeadBytes(c.word[0]):
			d.cborHead()
		}
	}
}

func cborHeadBytes(first byte) int {
	if info := first & 31; 24 <= info && info <= 27 {
		return 1 + 1<<(info-24)
	}
	return 1
}

func (d *Document) cborPacked() {
	c := &d.cbor
	clear(c.word[c.filled:])
	d.beginValue()
	c.packed.put(d, binary.LittleEndian.Uint64(c.word[:]))
	if c.filled, c.left = 0, c.left-1; c.left == 0 {
		c.packed = packedNumber{}
	}
}

func (d *Document) cborHead() {
	c := &d.cbor
	major, info := c.word[0]>>5, c.word[0]&31
	n := uint64(info)
	if c.filled > 1 {
		n = 0
		for _, b := range c.word[1:c.filled] {
			n = n<<8 | uint64(b)
		}
	}
	c.filled = 0
	isTagged := c.packed.bytes > 0
	if info > 27 || isTagged != (major == cborByteString) || d.expectsName() && major != cborText {
		d.state = malformed
		return
	}
	if !isTagged {
		d.beginValue()
	}
	switch major {
	case cborUnsigned:
		d.putUint(n)
	case cborNegative:
		d.putInt(^int64(n))
	case cborText:
		if c.text, d.text = n, append(d.text, '"'); n == 0 {
			d.putWord(`"`)
		}
	case cborArray, cborMap:
		d.putContainer(major == cborMap, n)
	case cborTag:
		if c.packed = packedNumbers[n]; c.packed.bytes == 0 {
			d.state = malformed
		}
	case cborByteString:
		if c.left = n / uint64(c.packed.bytes); c.left == 0 {
			c.packed = packedNumber{}
		}
		d.putContainer(false, c.left)
	case cborSimple:
		d.cborSimple(info, n)
	}
}

func (d *Document) cborSimple(info byte, bits uint64) {
	switch info {
	case 20, 21:
		d.putWord(strconv.FormatBool(info == 21))
	case 22:
		d.putWord("null")
	case 25:
		d.putFloat16(bits)
	case 26:
		d.putFloat32(bits)
	case 27:
		d.putFloat64(bits)
	default:
		d.state = malformed
	}
}

func (d *Document) putFloat16(bits uint64) {
	// In the places of a float32 the exponent is too small by the difference of the two biases.
	widened := math.Float32frombits(uint32(bits&0x8000<<16 | bits&0x7fff<<13))
	d.putFloat(math.Ldexp(float64(widened), 127-15))
}

func (d *Document) putFloat32(bits uint64) { d.putFloat(float64(math.Float32frombits(uint32(bits)))) }
func (d *Document) putFloat64(bits uint64) { d.putFloat(math.Float64frombits(bits)) }
