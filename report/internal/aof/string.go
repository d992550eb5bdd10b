package aof

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A byteString is a string value, which may be a bitmap or a HyperLogLog.
type byteString struct{ bytes []byte }

func newByteString() *byteString { return &byteString{} }

func (t *byteString) size() int64 { return int64(cap(t.bytes)) }

func (t *byteString) encode(dst []byte, f format) []byte {
	if len(t.bytes) <= len("-2147483648") { // it may be stored as a number
		return literal(t.bytes).encode(dst, f)
	}
	return append(encode.Length(append(dst, typeString), len(t.bytes)), t.bytes...)
}

// A literal is a string value as a command gave it. Most are only replaced, so one is copied only when a command looks inside.
type literal string

func (l literal) size() int64 { return int64(len(l)) }
func (l literal) encode(dst []byte, _ format) []byte {
	return encode.Value(append(dst, typeString), string(l))
}

// grow pads t with zeros up to a length, and reports whether it may be that long.
func (c *call) grow(t *byteString, length int64) bool {
	more := length - int64(len(t.bytes))
	if more > 0 && c.admit(more) {
		t.bytes = append(t.bytes, make([]byte, more)...)
	}
	return length <= int64(len(t.bytes))
}

func (s *slot) setString(v value, expiresAt int64) {
	if expiresAt == keepExpiry {
		expiresAt = s.expiresAt
	}
	s.contents = contents{value: v, expiresAt: expiresAt}
}

func setString(c *call) { c.set(c.key(), literal(c.word())) }

// set takes the options of SET.
func (c *call) set(s *slot, v value) {
	expiresAt, allowed := int64(noExpiry), true
	for c.more() {
		switch {
		case c.expiryOption(&expiresAt), c.option("GET"):
		case c.option("NX"):
			allowed = !c.exists(s)
		case c.option("XX"):
			allowed = c.exists(s)
		case c.oneOf("IFEQ", "IFNE", "IFDEQ", "IFDNE") != "":
			c.word() // a server logs the command only if the comparison held
		default:
			c.fail()
		}
	}
	if expiresAt == keepExpiry {
		c.exists(s)
	}
	if allowed {
		s.setString(v, expiresAt)
	}
}

func setNX(c *call) {
	if s := c.key(); !c.exists(s) {
		s.setString(literal(c.word()), noExpiry)
	}
}

func setEX(unit timeUnit) func(*call) {
	return func(c *call) {
		s, at := c.key(), c.time(unit)
		s.setString(literal(c.word()), at)
	}
}

// splitMSet also serves MSETNX, which a server logs only if it set every key.
func splitMSet(words []string, each func(*rule, []string)) {
	for i := 1; i < len(words); i += 2 {
		each(rulesByName["SET"], words[i-1:min(i+2, len(words))]) // the first word is not read
	}
}

// msetEXPairs cuts MSETEX into its keys and values, and its options.
func msetEXPairs(words []string) (pairs, options []string) {
	n, _ := strconv.ParseUint(words[1], 10, 30)
	end := 2 + 2*min(max(int(n), 1), len(words)/2-1)
	return words[2:end], words[end:]
}

func msetEXKeys(dst, words []string) []string {
	pairs, _ := msetEXPairs(words)
	return every(2)(dst, words[1:2+len(pairs)])
}

func splitMSetEX(words []string, each func(*rule, []string)) {
	pairs, options := msetEXPairs(words)
	// The condition held, or the command would not be in the log.
	set := slices.DeleteFunc(append(make([]string, 3), options...), func(word string) bool {
		return strings.EqualFold(word, "NX") || strings.EqualFold(word, "XX")
	})
	for pair := range slices.Chunk(pairs, 2) {
		copy(set[1:], pair)
		each(rulesByName["SET"], set)
	}
}

func appendString(c *call) {
	if t := orNew(c, c.key(), newByteString); t != nil {
		t.bytes = append(t.bytes, c.word()...)
	}
}

func setRange(c *call) {
	s, offset, part := c.key(), min(c.count(), math.MaxInt64/2), c.word()
	if part == "" {
		return
	}
	if t := orNew(c, s, newByteString); t != nil && c.grow(t, offset+int64(len(part))) {
		copy(t.bytes[offset:], part)
	}
}

func increment(sign int64) func(*call) {
	return func(c *call) {
		s, step := c.key(), sign
		if c.more() {
			step *= c.int()
		}
		if t := orNew(c, s, func() *byteString { return &byteString{[]byte{'0'}} }); t != nil {
			if sum, ok := addTo(string(t.bytes), step); ok {
				t.bytes = strconv.AppendInt(t.bytes[:0], sum, 10)
			}
		}
	}
}

// addTo fails if the text is no number, or the sum overflows.
func addTo(number string, step int64) (sum int64, ok bool) {
	n, ok := encode.ParseInt(number)
	return n + step, ok && (n+step > n) == (step > 0)
}
