package values

import (
	"bufio"
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An unescaper reads any text with the escapes of JSON undone, since Python writes é as \u00e9, and PHP / as \/.
// It leaves other backslashes as they are. Read needs room for a whole character.
type unescaper struct {
	in *bufio.Reader
}

func (u *unescaper) Read(p []byte) (n int, _ error) {
	const longestEscape = len(`\ud83d\ude00`)
	for n+utf8.UTFMax <= len(p) {
		text, err := u.in.Peek(max(longestEscape, u.in.Buffered()))
		if len(text) == 0 {
			return n, err
		}
		used := bytes.IndexByte(text, '\\')
		switch {
		case used < 0:
			used = copy(p[n:], text)
			n += used
		case used > 0:
			used = copy(p[n:], text[:used])
			n += used
		default:
			var r rune
			r, used = unescape(text)
			n += utf8.EncodeRune(p[n:], r)
		}
		_, _ = u.in.Discard(used) // they are buffered
	}
	return n, nil
}

// unescape returns the character of the escape that text starts with, and the escape's length.
func unescape(text []byte) (rune, int) {
	const unitBytes = len(`\u00e9`)
	if first, ok := escapedUnit(text); ok {
		if second, ok := escapedUnit(text[unitBytes:]); ok && utf16.IsSurrogate(first) {
			return utf16.DecodeRune(first, second), 2 * unitBytes
		}
		return first, unitBytes
	}
	if len(text) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 2
		}
	}
	return '\\', 1
}

func escapedUnit(text []byte) (rune, bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit), err == nil
}

func hasEscape(text []byte) bool {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		if _, length := unescape(text[at:]); length > 1 {
			return true
		}
		text = text[at+1:]
	}
}
