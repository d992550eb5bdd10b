package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// These write JSON strings without allocating, which encoding/json cannot. They also escape
// the control characters that JSON lets through and a terminal would obey.

// LongestJSONText is how much of a streamed text is held to learn whether it is UTF-8. A longer one is written as base64.
const LongestJSONText = 4 << 20

// AppendJSONString appends text in quotes.
func AppendJSONString[T string | []byte](dst []byte, text T) []byte {
	return append(AppendJSONText(append(dst, '"'), text), '"')
}

// AppendJSONText appends what stands between the quotes. A byte that is not UTF-8 becomes U+FFFD.
func AppendJSONText[T string | []byte](dst []byte, text T) []byte {
	for {
		var used int
		dst, used = AppendJSONUTF8(dst, text)
		if used == len(text) {
			return dst
		}
		dst, text = utf8.AppendRune(dst, utf8.RuneError), text[used+1:]
	}
}

// AppendJSONUTF8 is [AppendJSONText] up to the first byte that is not UTF-8. It returns how many bytes it has used.
func AppendJSONUTF8[T string | []byte](dst []byte, text T) (_ []byte, used int) {
	for used < len(text) {
		if used+8 <= len(text) {
			// All eight bytes are appended, but only the plain ones at their start are kept.
			word := binary.LittleEndian.Uint64([]byte(text[used : used+8]))
			n := plainBytes(word)
			dst, used = binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n], used+n
			if n == 8 {
				continue
			}
		}
		switch c := text[used]; {
		case c == '"' || c == '\\':
			dst, used = append(dst, '\\', c), used+1
		case ' ' <= c && c <= '~':
			dst, used = append(dst, c), used+1
		default:
			r, size := utf8.DecodeRune([]byte(text[used:]))
			if r == utf8.RuneError && size == 1 {
				return dst, used
			}
			dst, used = appendRune(dst, r), used+size
		}
	}
	return dst, used
}

// plainBytes returns how many bytes at the start of a little-endian word stand for themselves.
func plainBytes(word uint64) int {
	const each = 0x0101010101010101
	// The first byte that is not plain gets its top bit set. A carry can only spoil the bytes after it.
	special := word | (word + each) | (word - ' '*each) | ((word ^ '"'*each) - each) | ((word ^ '\\'*each) - each)
	return bits.TrailingZeros64(special&(0x80*each)) / 8
}

func appendRune(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case '\b' <= r && r <= '\r' && r != '\v':
		return append(dst, '\\', "btn-fr"[r-'\b'])
	case r < 0xa0 || r == '\u2028' || r == '\u2029':
		return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	}
	return utf8.AppendRune(dst, r)
}

// escapes holds the JSON text of what redis-cli prints for each byte.
var escapes = func() (table [256]string) {
	for c := range table {
		table[c] = string(AppendJSONText(nil, AppendEscaped(nil, []byte{byte(c)})))
	}
	return table
}()

func appendEscaped(dst, data []byte) []byte {
	for _, c := range data {
		dst = append(dst, escapes[c]...)
	}
	return dst
}

// AppendJSONName appends the value of a "key" member. A name that is not UTF-8 is
// escaped as redis-cli prints it, and followed by a "key_base64" member.
// A long name goes out through long, which may be nil.
func AppendJSONName(dst, name []byte, long *Overflow) []byte {
	dst = append(dst, '"')
	if utf8.Valid(name) {
		return append(long.Text(dst, name, AppendJSONText), '"')
	}
	dst = append(long.Text(dst, name, appendEscaped), `","key_base64":"`...)
	return append(long.Base64(dst, name), '"')
}
