package formats

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// fourDigits holds each number's digits in one word, the first in the lowest byte.
var fourDigits = func() (table [10_000]uint32) {
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
}()

// appendDecimal is strconv.AppendInt in base 10. A listing is mostly short
// numbers of varying length, and this writes them with no branch on that length.
func appendDecimal(dst []byte, n int64) []byte {
	const zeros = 0x30303030
	switch {
	case n < 0:
		return strconv.AppendInt(dst, n, 10)
	case n >= 10_000:
		return binary.LittleEndian.AppendUint32(appendDecimal(dst, n/10_000), fourDigits[n%10_000]|zeros)
	}
	leading := bits.TrailingZeros32(fourDigits[n]|1<<24) / 8
	dst = binary.LittleEndian.AppendUint32(dst, (fourDigits[n]|zeros)>>(8*leading))
	return dst[:len(dst)-leading]
}
