package module

import (
	"math"
	"math/bits"
	"strconv"
)

// redisJSON lays a document out as the module's ijson library does. A slot is one word.
//
// All strings are kept once for the whole server, which a single document cannot show. So each
// string value counts in full, as it does for MEMORY USAGE, and names count only there.
type redisJSON struct {
	*Reader
	inlinesIntegers bool // from Redis 8.2
	isCompact       bool // from 8.4: short strings fit their slot, and arrays of numbers are packed
}

func newRedisJSON(r *Reader) jsonModule {
	return &redisJSON{r, r.server.isFrom(8, 2), r.server.isFrom(8, 4)}
}

// A numberKind has a bit for each demand that a number makes on a packed array.
type numberKind uint16

const (
	notNumber numberKind = 1 << iota
	float
	signed   // a negative integer
	unsigned // any other
	// The bits that a signed integer or a float needs, and then those that an unsigned integer does.
	over8Signed
	over16Signed
	over32Signed
	over8
	over16
	over32
)

// packedBytes returns the size of each number in a packed array of these kinds, or 0 if there is no such array.
func (k numberKind) packedBytes() int64 {
	switch {
	case k&notNumber != 0 || k&float != 0 && k&(signed|unsigned) != 0:
		return 0
	case k&(signed|float) != 0:
		return 1 << bits.OnesCount16(uint16(k&(over8Signed|over16Signed|over32Signed)))
	}
	return 1 << bits.OnesCount16(uint16(k&(over8|over16|over32)))
}

func (j *redisJSON) root() { j.allocate(pointerBytes) }

// stringBytes returns what a string asks for.
func (j *redisJSON) stringBytes(length int64) int64 {
	const longestInSlot = 7
	switch {
	case length == 0 || j.isCompact && length <= longestInSlot:
		return 0
	case j.isCompact:
		return (8 + length + 7) &^ 7
	}
	return (16 + length + 7) &^ 7
}

// placeInStrings is the mean cost of a string in the set of all strings.
const placeInStrings = 14

func (j *redisJSON) name(length int64) int64 {
	request := j.stringBytes(length)
	j.value.Usage += request
	return j.allocation(request) + placeInStrings
}

func (j *redisJSON) text(length int64) {
	if request := j.stringBytes(length); request > 0 {
		j.allocate(request)
		j.value.Bytes += placeInStrings
	}
}

func (j *redisJSON) number(text []byte, _ int64) numberKind {
	var n int64
	var kind numberKind
	if isFloat(text) {
		kind = floatKind(text)
	} else {
		n, _ = strconv.ParseInt(string(text), 10, 64) // one out of range comes back as the limit
		kind = integerKind(n)
	}
	in := j.document.innermost()
	switch isInteger := kind&float == 0; {
	case isInteger && (-128 <= n && n < 384 || j.inlinesIntegers && n == n<<3>>3):
	case j.isCompact && !in.isObject && len(j.document.levels) > 1:
		in.boxed++ // unless its array turns out to be packed
	case j.inlinesIntegers:
		j.allocate(8)
	case isInteger && n == n<<40>>40:
		j.allocate(4)
	default:
		j.allocate(16)
	}
	return kind
}

// floatKind takes a float to fit 16 bits if it has no more digits than those hold.
func floatKind(text []byte) numberKind {
	const digitsOfFloat16 = 11
	f, _ := strconv.ParseFloat(string(text), 64)
	switch {
	case bits.TrailingZeros64(math.Float64bits(f)) > 52-digitsOfFloat16:
		return float | over8Signed
	case float64(float32(f)) == f:
		return float | over8Signed | over16Signed
	}
	return float | over8Signed | over16Signed | over32Signed
}

func integerKind(n int64) numberKind {
	kind, length := unsigned, bits.Len64(uint64(n))
	if n < 0 {
		kind, length = signed, bits.Len64(uint64(^n))
	}
	for i, limit := range [...]int{8, 16, 32} {
		if length >= limit {
			kind |= over8Signed << i
		}
		if length > limit {
			kind |= over8 << i
		}
	}
	return kind
}

// room returns the capacity of a container. One that is parsed from text doubles as it grows; CBOR gives its length.
func (j *redisJSON) room(length int64) int64 {
	if j.version == cborVersion {
		return length
	}
	return max(4, int64(1)<<bits.Len64(uint64(length-1)))
}

func (j *redisJSON) array(c level) {
	header, each := int64(16), int64(pointerBytes)
	if j.isCompact {
		header = 8
	}
	switch packed := c.numbers.packedBytes(); {
	case c.length == 0:
		return
	case j.isCompact && packed > 0:
		each = packed
	default:
		j.take(8 * c.boxed)
	}
	j.allocate((header + each*j.room(c.length) + 7) &^ 7)
}

func (j *redisJSON) object(length int64) {
	const header, pairBytes = 16, 16
	if room := j.room(length); length > 0 {
		j.allocate(header + pairBytes*room + pointerBytes*(room+room/4))
	}
}
