package plan

import (
	"bytes"
	"encoding/binary"

	"github.com/rdblens/rdblens/report/internal/text"
)

// appendWord appends name as one word for both redis-cli and awk, so with its
// spaces escaped. It is always quoted, so that a line cut short never names another key.
func appendWord(dst, name []byte) []byte {
	if isPlainASCII(name) || text.IsBare(name) {
		return append(append(append(dst, '"'), name...), '"')
	}
	start := len(dst)
	dst = text.AppendQuoted(dst, name)
	return append(dst[:start], bytes.ReplaceAll(dst[start:], []byte(" "), []byte(`\x20`))...)
}

// isPlainASCII accepts most of the names that text.IsBare does, eight bytes at a time: those of
// at least that length whose bytes are all from ( to ~, with no backslash.
func isPlainASCII(name []byte) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	if len(name) < 8 {
		return false
	}
	var found uint64
	for i := 0; i < len(name); i += 8 {
		word := binary.LittleEndian.Uint64(name[min(i, len(name)-8):])
		// Each term sets the high bit of a byte that is too high, too low, or a backslash.
		found |= word | (word + ones) | (word - '('*ones) | ((word ^ '\\'*ones) - ones)
	}
	return found&highBits == 0
}
