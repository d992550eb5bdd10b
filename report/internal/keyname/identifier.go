package keyname

import "bytes"

// This file holds the identifiers that are sure on sight. No rule here may depend
// on the value of a digit: the cache of rows in package family relies on that.

const (
	// minGluedDigits is the shortest number that is an identifier although
	// it is glued to a word: order1234, but not oauth2 or sha256.
	minGluedDigits = 4
	// minHexDigits is too long a run of hexadecimal digits to be a word, as feed and ec2 are.
	minHexDigits = 8
	// maxWordBytes is longer than any word that a person would type.
	maxWordBytes = 80

	uuidBytes      = 36
	uuidFirstGroup = 8
)

// isIdentifier reports whether a run of letters and digits, which holds the found
// kinds of byte and follows the shape before, is an identifier as a whole.
func isIdentifier(token []byte, found class, before []byte) bool {
	switch {
	case found == Digit, len(token) > maxWordBytes, found.Only(hexadecimal) && len(token) >= minHexDigits:
		return true
	case found&Digit == 0:
		return false
	case len(token) > 2 && Classes[token[0]] == Digit && token[1] == 'x':
		return KindsIn(token[2:]).Only(hexadecimal)
	case Classes[token[0]] == Digit: // a part of a time: 25T10, 123Z
		date, clock, _ := bytes.Cut(bytes.TrimSuffix(token, []byte("Z")), []byte("T"))
		return len(token) > 2 && KindsIn(date)|KindsIn(clock) == Digit
	default: // a period: 2026-W05, 2026-Q1
		return isOneOf(token[0], "WQ") && KindsIn(token[1:]) == Digit && bytes.HasSuffix(before, []byte(Identifier+"-"))
	}
}

// isUUID reports whether text starts with a UUID, which may have underscores for dashes.
func isUUID(text []byte) bool {
	return fits(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") || fits(text, "xxxxxxxx_xxxx_xxxx_xxxx_xxxxxxxxxxxx")
}

// fits reports whether text starts with a layout, in which 0 is any digit and x any hexadecimal one.
func fits(text []byte, layout string) bool {
	if len(text) < len(layout) {
		return false
	}
	for i := range len(layout) {
		ok := text[i] == layout[i]
		switch layout[i] {
		case '0':
			ok = Classes[text[i]] == Digit
		case 'x':
			ok = Classes[text[i]]&hexadecimal != 0
		}
		if !ok {
			return false
		}
	}
	return true
}

// findEmail returns the bounds of the first e-mail address in text, or zeros.
func findEmail(text []byte) (start, end int) {
	at := bytes.IndexByte(text, '@')
	if at <= 0 {
		return 0, 0
	}
	for start = at; start > 0 && (Classes[text[start-1]]&Alphanumeric != 0 || isOneOf(text[start-1], "._-+")); {
		start--
	}
	for end = at + 1; end < len(text) && (Classes[text[end]]&Alphanumeric != 0 || isOneOf(text[end], ".-")); {
		end++
	}
	domain := bytes.TrimRight(text[at+1:end], ".-")
	if start == at || !bytes.Contains(domain, []byte(".")) {
		return 0, 0
	}
	return start, at + 1 + len(domain)
}
