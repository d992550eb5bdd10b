package aof

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// Bit 0 of a bitmap is the highest of its first byte.

func (t *byteString) bits(offset int64, width uint) (n uint64) {
	for at := offset; at < offset+int64(width); at++ {
		n = n<<1 | uint64(t.bytes[at/8]>>(7-at%8)&1)
	}
	return n
}

func (t *byteString) setBits(offset int64, width uint, n uint64) {
	for at := offset + int64(width) - 1; at >= offset; at, n = at-1, n>>1 {
		shift := 7 - at%8
		t.bytes[at/8] = t.bytes[at/8]&^(1<<shift) | byte(n&1)<<shift
	}
}

func setBit(c *call) {
	t, offset, bit := orNew(c, c.key(), newByteString), c.count(), c.count()
	if t != nil && c.grow(t, offset/8+1) {
		t.setBits(offset, 1, uint64(bit))
	}
}

// A bitInteger is where BITFIELD keeps a number.
type bitInteger struct {
	isSigned bool
	width    uint
	offset   int64
}

// bitInteger takes a type and an offset, such as u8 #3.
func (c *call) bitInteger() bitInteger {
	kind := c.word()
	width, widthErr := strconv.ParseUint(kind[min(1, len(kind)):], 10, 7)
	number, countsFields := strings.CutPrefix(c.word(), "#")
	offset, offsetErr := strconv.ParseUint(number, 10, 48)
	isSigned := strings.HasPrefix(kind, "i")
	if widthErr != nil || offsetErr != nil || width == 0 || width > 64 || width == 64 && !isSigned {
		c.fail()
		return bitInteger{width: 1}
	}
	if countsFields {
		offset *= width
	}
	return bitInteger{isSigned, uint(width), int64(offset)}
}

func (b bitInteger) read(t *byteString) int64 {
	n := int64(t.bits(b.offset, b.width))
	if b.isSigned {
		return n << (64 - b.width) >> (64 - b.width)
	}
	return n
}

// write stores old plus step, as the OVERFLOW option says.
func (b bitInteger) write(t *byteString, old, step int64, overflow string) {
	least, most := int64(0), int64(math.MaxUint64>>1>>(63-min(b.width, 63)))
	if b.isSigned {
		most = math.MaxInt64 >> (64 - b.width)
		least = -most - 1
	}
	sum := old + step
	saturated := min(max(sum, least), most)
	switch {
	// SET takes a negative number as a huge unsigned one. A server's test for signed ones overflows on the lowest.
	case step > 0 && sum < old, old < 0 && (!b.isSigned || b.width < 64 && most-old < 0):
		saturated = most
	case step < 0 && sum > old:
		saturated = least
	}
	switch {
	case overflow == "WRAP":
		t.setBits(b.offset, b.width, uint64(sum))
	case overflow == "SAT" || saturated == sum:
		t.setBits(b.offset, b.width, uint64(saturated))
	}
}

func bitField(c *call) {
	s, overflow := c.key(), "WRAP"
	for c.more() {
		switch action := c.oneOf("OVERFLOW", "GET", "SET", "INCRBY"); action {
		case "":
			c.fail()
		case "OVERFLOW":
			overflow = c.oneOf("WRAP", "SAT", "FAIL")
		case "GET":
			c.bitInteger()
		default:
			t, b, n := orNew(c, s, newByteString), c.bitInteger(), c.int()
			if t == nil || !c.grow(t, (b.offset+int64(b.width)+7)/8) {
				return
			}
			if action == "SET" {
				b.write(t, n, 0, overflow)
			} else {
				b.write(t, b.read(t), n, overflow)
			}
		}
	}
}

// The bits of one word of BITOP's sources.
type sourceBits struct {
	first      uint64
	anyOther   uint64
	all        uint64
	odd, twice uint64 // set in an odd number of them, and in at least two
}

var bitOperations = map[string]func(sourceBits) uint64{
	"AND":   func(b sourceBits) uint64 { return b.all },
	"OR":    func(b sourceBits) uint64 { return b.first | b.anyOther },
	"XOR":   func(b sourceBits) uint64 { return b.odd },
	"NOT":   func(b sourceBits) uint64 { return ^b.first },
	"DIFF":  func(b sourceBits) uint64 { return b.first &^ b.anyOther },
	"DIFF1": func(b sourceBits) uint64 { return b.anyOther &^ b.first },
	"ANDOR": func(b sourceBits) uint64 { return b.first & b.anyOther },
	"ONE":   func(b sourceBits) uint64 { return b.odd &^ b.twice },
}

func bitOp(c *call) {
	operation, to := bitOperations[strings.ToUpper(c.word())], c.key()
	if operation == nil {
		c.fail()
		return
	}
	var sources [][]byte
	length := 0
	for c.more() {
		t, ok := valueOf[*byteString](c, c.key())
		if !ok {
			return
		} else if t == nil {
			t = newByteString()
		}
		sources, length = append(sources, t.bytes), max(length, len(t.bytes))
	}
	result := make([]byte, 0, length+8)
	for i := 0; i < length; i += 8 {
		first := wordAt(sources[0], i)
		b := sourceBits{first: first, all: first, odd: first}
		for _, source := range sources[1:] {
			next := wordAt(source, i)
			b = sourceBits{first, b.anyOther | next, b.all & next, b.odd ^ next, b.twice | b.odd&next}
		}
		result = binary.LittleEndian.AppendUint64(result, operation(b))
	}
	to.contents = contents{}
	if length > 0 {
		c.store(to, &byteString{result[:length]})
	}
}

// wordAt pads bytes with zeros.
func wordAt(bytes []byte, i int) uint64 {
	if i+8 <= len(bytes) {
		return binary.LittleEndian.Uint64(bytes[i:])
	}
	var word [8]byte
	copy(word[:], bytes[min(i, len(bytes)):])
	return binary.LittleEndian.Uint64(word[:])
}

func byteAt(bytes []byte, i int) byte {
	if i < len(bytes) {
		return bytes[i]
	}
	return 0
}
