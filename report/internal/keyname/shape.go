package keyname

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
)

// A Shape is a pattern in the form that this package works on: a name's own
// bytes, with marks for the separator and the wildcards. It needs no escapes,
// since a name's byte that equals a mark becomes a wildcard.
type Shape string

// The marks are control bytes that text has no use for. The first three all print as *.
const (
	MarkID        = '\x10' // a sure identifier
	MarkToken     = '\x11' // random tokens that were folded
	MarkAny       = '\x12' // other values that were folded
	MarkRest      = '\x13' // **
	MarkSeparator = '\x14'
	MarkAddress   = '\x15' // in a name, a byte of an identifier that has colons in it

	Identifier = string(MarkID)
	Rest       = string(MarkRest)
	FoldMarks  = string(MarkToken) + string(MarkAny)
)

func isMark(c byte) bool { return MarkID <= c && c <= MarkAddress }

func isStar(c byte) bool { return MarkID <= c && c <= MarkAny }

// IsFolded reports whether a segment stands for values that were folded.
func IsFolded[T ~string | ~[]byte](segment T) bool {
	return strings.IndexByte(string(segment), MarkAny) >= 0 || strings.IndexByte(string(segment), MarkToken) >= 0
}

// EndsInRest reports whether a segment ends in **.
func EndsInRest[T string | []byte](segment T) bool {
	return len(segment) > 0 && segment[len(segment)-1] == MarkRest
}

// Segments splits s at its separators.
func (s Shape) Segments() []string {
	return strings.Split(string(s), string(MarkSeparator))
}

// JoinSegments is the inverse of [Shape.Segments].
func JoinSegments(segments []string) Shape {
	return Shape(strings.Join(segments, string(MarkSeparator)))
}

// PlainStars returns text with one MarkID for each run of stars. Texts that print alike then are alike.
func PlainStars(text string) string {
	if !IsFolded(text) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := range len(text) {
		if isStar(text[i]) {
			plain = AppendWildcard(plain)
		} else {
			plain = append(plain, text[i])
		}
	}
	return string(plain)
}

// spanningStar is a * that also takes the colons of an IPv6 or MAC address, a time or a binary identifier.
const spanningStar = "[*]"

// A SegmentSet has a bit for each of the first segments of a name.
type SegmentSet uint32

// Has reports whether the segment with that index is in s.
func (s SegmentSet) Has(segment int) bool { return s>>segment&1 != 0 }

// Text returns s as a printable pattern. In the spanning segments, a star is written [*].
func (s Shape) Text(separator string, spanning SegmentSet) report.Pattern {
	return report.Pattern(strings.Join(s.SegmentTexts(spanning), EscapeMarks(separator)))
}

// SegmentTexts returns the segments of [Shape.Text].
func (s Shape) SegmentTexts(spanning SegmentSet) []string {
	segments := Shape(PlainStars(string(s))).Segments()
	for i, segment := range segments {
		star := "*"
		if spanning.Has(i) {
			star = spanningStar
		}
		segment, remainder := strings.CutSuffix(segment, Rest)
		runs := strings.Split(segment, Identifier)
		for j, run := range runs {
			runs[j] = EscapeMarks(run)
		}
		segments[i] = strings.Join(runs, star)
		if remainder {
			segments[i] += "**"
		}
	}
	return segments
}

// EscapeMarks returns the pattern that matches just literal.
func EscapeMarks(literal string) string {
	var text []byte
	for literal != "" {
		r, size := utf8.DecodeRuneInString(literal)
		switch {
		case r == '*' || r == '?' || r == '[' || r == '\\':
			text = append(text, '\\', byte(r))
		case r == utf8.RuneError || !unicode.IsPrint(r):
			text, size = fmt.Appendf(text, `\x%02x`, literal[0]), 1
		default:
			text = append(text, literal[:size]...)
		}
		literal = literal[size:]
	}
	return string(text)
}

// AppendWildcard keeps two stars from meeting, where they would read as **.
func AppendWildcard(dst []byte) []byte {
	if len(dst) > 0 && dst[len(dst)-1] == MarkID {
		return dst
	}
	return append(dst, MarkID)
}

// appendUnmarked appends literal, with a wildcard for any byte that would pass for a mark.
func appendUnmarked(dst, literal []byte) []byte {
	for _, c := range literal {
		if isMark(c) {
			dst = AppendWildcard(dst)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
