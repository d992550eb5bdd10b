package keyname

import "strings"

// A class is a set of kinds of byte.
type class uint8

// The kinds of byte, and the sets of them that have a name.
const (
	Digit     class = 1 << iota
	lowerHex        // a to f
	lowerRest       // g to z
	upperHex
	upperRest
	NonASCII // over 127: UTF-8, another encoding, or binary
	Punctuation
	Control // the marks of a shape among them

	Lower        = lowerHex | lowerRest
	Upper        = upperHex | upperRest
	Letter       = Lower | Upper
	Alphanumeric = Letter | Digit
	hexadecimal  = Digit | lowerHex | upperHex
	InToken      = Alphanumeric | NonASCII
	anyByte      = ^class(0)
)

// Classes has the kind of each byte.
var Classes = func() (table [256]class) {
	for _, span := range []struct {
		first, last int
		class       class
	}{
		{0, 0x7f, Control},
		{' ', '~', Punctuation},
		{'0', '9', Digit},
		{'a', 'f', lowerHex},
		{'g', 'z', lowerRest},
		{'A', 'F', upperHex},
		{'G', 'Z', upperRest},
		{0x80, 0xff, NonASCII},
	} {
		for c := span.first; c <= span.last; c++ {
			table[c] = span.class
		}
	}
	return table
}()

// Only reports whether c holds nothing outside allowed.
func (c class) Only(allowed class) bool { return c&^allowed == 0 }

// Leading returns how many bytes at the start of text are of the allowed kinds, and the kinds among them.
func Leading[T ~string | ~[]byte](text T, allowed class) (length int, found class) {
	for length < len(text) && Classes[text[length]]&allowed != 0 {
		found |= Classes[text[length]]
		length++
	}
	return length, found
}

// Trailing returns how many bytes at the end of text are of the allowed kinds.
func Trailing[T ~string | ~[]byte](text T, allowed class) (length int) {
	for length < len(text) && Classes[text[len(text)-1-length]]&allowed != 0 {
		length++
	}
	return length
}

// KindsIn returns the kinds of byte in text.
func KindsIn[T ~string | ~[]byte](text T) class {
	_, found := Leading(text, anyByte)
	return found
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
