package text

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendEscaped appends name as redis-cli prints it, without the quotes. The result is printable ASCII.
func AppendEscaped(dst, name []byte) []byte {
	for _, c := range name {
		dst = appendEscapedByte(dst, c)
	}
	return dst
}

func appendEscapedByte(dst []byte, c byte) []byte {
	const hex = "0123456789abcdef"
	if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
		return append(dst, c)
	}
	if i := strings.IndexByte(controls, c); i >= 0 {
		return append(dst, '\\', letters[i])
	}
	return append(dst, '\\', 'x', hex[c>>4], hex[c&15])
}

// The bytes that redis-cli escapes by letter, and their letters.
const (
	controls = "\n\r\t\a\b\"\\"
	letters  = `nrtab"\`
)

// AppendQuoted appends name as one word that redis-cli reads back to the same
// bytes, and that is safe on a terminal. A name is quoted only if it needs to
// be, and printable characters of any script stay as they are.
func AppendQuoted(dst, name []byte) []byte {
	if IsBare(name) {
		return append(dst, name...)
	}
	return append(AppendInQuotes(append(dst, '"'), name), '"')
}

// AppendInQuotes appends what AppendQuoted puts between the quotes.
func AppendInQuotes(dst, name []byte) []byte {
	for len(name) > 0 {
		size := printableRune(name)
		if size > 1 {
			dst = append(dst, name[:size]...)
		} else {
			dst, size = appendEscapedByte(dst, name[0]), 1
		}
		name = name[size:]
	}
	return dst
}

// Quote returns name as AppendQuoted writes it.
func Quote(name []byte) string {
	return string(AppendQuoted(nil, name))
}

// IsBare reports whether AppendQuoted leaves name as it is.
func IsBare(name []byte) bool {
	for i := 0; i < len(name); {
		if c := name[i]; c < utf8.RuneSelf {
			if c <= ' ' || c == '"' || c == '\'' || c == '\\' || c == 0x7f {
				return false
			}
			i++
		} else if size := printableRune(name[i:]); size > 0 {
			i += size
		} else {
			return false
		}
	}
	return len(name) > 0
}

// printableRune returns the length of the character that starts text, or 0 if it
// is invalid, invisible, or would steer the text around it.
func printableRune(text []byte) int {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError || !unicode.IsPrint(r) {
		return 0
	}
	return size
}

// Unescape undoes AppendEscaped. It also undoes AppendQuoted, once the quotes are off.
func Unescape(text string) ([]byte, error) {
	name := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			name = append(name, text[i])
			continue
		}
		i++
		if i == len(text) {
			return nil, errors.New("the name ends in a lone backslash")
		}
		if j := strings.IndexByte(letters, text[i]); j >= 0 {
			name = append(name, controls[j])
			continue
		}
		code := text[i+1 : min(i+3, len(text))]
		c, err := strconv.ParseUint(code, 16, 8)
		if text[i] != 'x' || len(code) < 2 || err != nil {
			return nil, errors.New(`a backslash must come before one of nrtab"\ or xHH`)
		}
		name, i = append(name, byte(c)), i+2
	}
	return name, nil
}

// Printable escapes whatever in text is not a printable character, and leaves
// the rest alone. It suits text that is shown but never read back.
func Printable(text string) string {
	var shown []byte
	for rest := []byte(text); len(rest) > 0; {
		size := printableRune(rest)
		if size > 0 {
			shown = append(shown, rest[:size]...)
		} else {
			shown, size = appendEscapedByte(shown, rest[0]), 1
		}
		rest = rest[size:]
	}
	return string(shown)
}

// ShellWord quotes text as one word of a POSIX shell command, if it needs quotes.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/:@%+"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
