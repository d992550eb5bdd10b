package keyname

import (
	"bytes"
	"iter"
	"unicode/utf8"
)

// This file finds binary identifiers, such as a packed integer or a raw UUID. About a third of their
// bytes pass for text, and any may be a colon. What tells their ends is that their width is a multiple of four.

const (
	maxBinaryWidth = 32
	// maxBinaryGap is the most bytes in a row that look like text by chance.
	maxBinaryGap = 8
)

// binaryIDs yields the bounds of the binary identifiers in name.
func binaryIDs(name []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		at := 0
		if bytes.HasPrefix(name, []byte(JavaHeader)) {
			at = javaHeaderBytes
		}
		for at < len(name) {
			run := findBinaryRun(name, at)
			start, end := run.identifier(name, at)
			switch {
			case end == 0:
				at = run.end
			case yield(start, end):
				at = end
			default:
				return
			}
		}
	}
}

// A binaryRun starts and ends with a byte that is not text.
type binaryRun struct {
	start, end        int
	controls, invalid int // how many of its bytes are control bytes, and how many are not UTF-8
}

// findBinaryRun returns the first run from at on. If there is none, it is empty and at the end of name.
func findBinaryRun(name []byte, at int) binaryRun {
	run := binaryRun{start: len(name), end: len(name)}
	var r rune
	var size int
	for ; at < len(name); at += size {
		r, size = utf8.DecodeRune(name[at:])
		control := Classes[name[at]] == Control && !isOneOf(name[at], "\t\n\r")
		switch {
		case at > run.end && (at-run.end > maxBinaryGap || endsInWord(name[run.end:at]) && (Classes[name[at]] == Punctuation || r == 0)):
			return run
		case control:
			run.controls++
		case r == utf8.RuneError && size == 1:
			run.invalid++
		default:
			continue
		}
		run.start, run.end = min(run.start, at), at+1
	}
	return run
}

// identifier returns the bounds of the identifier that the run is in, or zeros if it is odd text. It starts no earlier than from.
func (r binaryRun) identifier(name []byte, from int) (start, end int) {
	if r.controls+r.invalid == 0 {
		return 0, 0
	}
	start, end = r.window(name, from, false)
	if r.controls == 0 {
		// This may be text in another encoding, which its siblings can tell unless a colon has cut it.
		if width := end - start; start > 0 && width&(width-1) == 0 && width-(r.end-r.start) < 4 && bytes.IndexByte(name[start:end], ':') >= 0 {
			return start, end
		}
		return 0, 0
	}
	// Valid text may have control bytes as delimiters, but seldom several zeros.
	if end > 0 || r.invalid == 0 && bytes.Count(name[r.start:r.end], []byte{0}) < 2 {
		return start, end
	}
	if start, end = r.window(name, from, true); end > 0 {
		return start, end
	}
	for start = r.start; start > from && !startsField(name, start); {
		start--
	}
	if letters, _ := Leading(name[start:], Letter); letters >= MinWordLetters {
		start += letters
	}
	for end = r.end; !endsField(name, end); {
		end++
	}
	return start, end
}

// window returns the narrowest bounds of a usual width that hold the run and end a field, or zeros. They must also
// start a field, or have the zeros of a small integer at one end. With glued, any word may stand right before them.
func (r binaryRun) window(name []byte, from int, glued bool) (start, end int) {
	for width := 4; width <= maxBinaryWidth && end == 0; width += 4 {
		last := r.start
		if name[r.start] < ' ' && (width > 4 || glued) {
			last++ // the first byte may be a delimiter
		}
		best := 0
		for at := min(last, len(name)-width); at >= from && at+width > r.start; at-- {
			if signs := r.signsOfField(name, at, width, glued); signs > best {
				best, start, end = signs, min(at, r.start), at+width
			}
		}
	}
	return start, end
}

// signsOfField counts the signs that the identifier starts at an offset and has a width. It returns 0 if it cannot.
func (r binaryRun) signsOfField(name []byte, start, width int, glued bool) (signs int) {
	end := start + width
	whole, bigEndian, littleEndian := startsField(name, start), name[start] == 0, name[end-1] == 0
	hasTwin := whole && endsField(name, end+1+width)
	if !endsField(name, end) || end < r.end && !hasTwin {
		return 0
	}
	before, after := name[min(start, r.start):r.start], name[min(r.end, end):end]
	// The three low bytes of an integer may spell a word.
	wordBefore := hasSmallWord(before) && (len(before) > 3 || !littleEndian || whole || r.controls == 1)
	wordAfter := hasSmallWord(after) && (len(after) > 3 || !bigEndian)
	colon := bytes.IndexByte(before, ':')
	if wordBefore || wordAfter || width == 4 && colon > 0 && endsInWord(name[:start+colon]) {
		return 0
	}
	for _, sign := range [...]bool{whole, bigEndian || littleEndian, glued && width&(width-1) == 0 && (end == len(name) || name[end] == ':')} {
		if sign {
			signs++
		}
	}
	return signs
}

// startsField reports whether name[at] is first, or follows a colon, or a word and punctuation.
func startsField(name []byte, at int) bool {
	return at == 0 || name[at-1] == ':' || Classes[name[at-1]] == Punctuation && endsInWord(name[:at-1])
}

// endsField reports whether the name ends at that offset, or goes on with a colon, or punctuation and a word.
func endsField(name []byte, at int) bool {
	if at >= len(name) {
		return at == len(name)
	}
	return name[at] == ':' || Classes[name[at]] == Punctuation && endsInWord(name[at:min(at+1+MinWordLetters, len(name))])
}

func endsInWord(text []byte) bool {
	return len(text) >= MinWordLetters && KindsIn(text[len(text)-MinWordLetters:]).Only(Lower)
}

func hasSmallWord(text []byte) bool {
	for len(text) > 0 && !endsInWord(text) {
		text = text[:len(text)-1]
	}
	return len(text) > 0
}
