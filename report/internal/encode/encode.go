// Package encode writes the pieces of a dump. Each function appends to dst. The parser's files draw the bytes.
package encode

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The opcodes of the records that are not keys.
const (
	OpFunction = 245
	OpIdle     = 248
	opAux      = 250
	OpResizeDB = 251
	opExpiry   = 252
	OpSelectDB = 254
	OpEnd      = 255
)

// Header returns the start of a dump.
func Header(isValkey bool, version int) string {
	if isValkey {
		return fmt.Sprintf("VALKEY%03d", version)
	}
	return fmt.Sprintf("REDIS%04d", version)
}

// Aux appends a field that describes the dump.
func Aux(dst []byte, name, value string) []byte { return Text(Text(append(dst, opAux), name), value) }

// SelectDB appends the record that starts a database.
func SelectDB(dst []byte, db int) []byte { return Length(append(dst, OpSelectDB), db) }

// Expiry appends the record that gives the next key a time, in Unix milliseconds.
func Expiry(dst []byte, at int64) []byte { return Int(append(dst, opExpiry), at, 8) }

// Length appends a number in its shortest form.
func Length[N int | int64 | uint64](dst []byte, length N) []byte {
	switch n := uint64(length); {
	case n < 1<<6:
		return append(dst, byte(n))
	case n < 1<<14:
		return binary.BigEndian.AppendUint16(dst, 0x4000|uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, 0x80), uint32(n))
	default:
		return binary.BigEndian.AppendUint64(append(dst, 0x81), n)
	}
}

// Text appends a length and bytes.
func Text(dst []byte, text string) []byte { return append(Length(dst, len(text)), text...) }

// Value is Text, but stores a number as one.
func Value(dst []byte, text string) []byte {
	if n, ok := ParseInt(text); ok {
		for form, bytes := range []int{1, 2, 4} {
			if Fits(n, 8*bytes) {
				return Int(append(dst, 0xC0+byte(form)), n, bytes)
			}
		}
	}
	return Text(dst, text)
}

// Int appends the low bytes of n, the lowest first.
func Int(dst []byte, n int64, bytes int) []byte {
	return binary.LittleEndian.AppendUint64(dst, uint64(n))[:len(dst)+bytes]
}

// Fits reports whether so many bits hold n with its sign.
func Fits(n int64, bits int) bool { return n<<(64-bits)>>(64-bits) == n }

// ParseInt accepts only the text that printing a number gives, as a server does for a value: not 007 or +1.
func ParseInt(text string) (int64, bool) {
	digits := strings.TrimPrefix(text, "-")
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}
