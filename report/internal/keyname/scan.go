package keyname

import (
	"bytes"
	"cmp"
)

const (
	// maxSegmentBytes is how much of a segment a shape keeps. The rest is an identifier.
	maxSegmentBytes = 160
	// maxShapeBytes is the length past which a shape takes no more segments, and ends in **.
	maxShapeBytes = 320
	// MaxSegments is the depth of a shape if none is asked for.
	MaxSegments = 24
	// ScanRoom is more than any shape takes.
	ScanRoom = maxShapeBytes + maxSegmentBytes + maskBytes
)

// JavaHeader starts a String that Java has serialized, as Spring's RedisTemplate
// does to names by default. Two bytes of length follow it.
const JavaHeader = "\xac\xed\x00\x05t"

const javaHeaderBytes = len(JavaHeader) + 2

// A Scanner turns names into shapes. It serves one goroutine.
type Scanner struct {
	separator []byte
	depth     int // the most segments to keep

	useMasks bool // the separator allows the shortcut
	masks    masks
	buffer   [ScanRoom]byte
	marked   []byte // the last name that had an address or a binary identifier, with its marks
	query    []byte // the last segment that had a query string, without its values
}

// NewScanner returns a Scanner that keeps depth segments, or [MaxSegments] for 0.
func NewScanner(separator string, depth int) Scanner {
	return Scanner{
		separator: []byte(separator), depth: min(cmp.Or(depth, MaxSegments), MaxSegments),
		useMasks: len(separator) == 1 && Classes[separator[0]] == Punctuation,
	}
}

// ShapeOf is [Scanner.Scan] into a buffer of the scanner's own, which the next call writes over.
func (s *Scanner) ShapeOf(name []byte) ([]byte, SegmentSet) { return s.Scan(s.buffer[:0], name) }

// Scan returns the shape of name, written over buffer, which has a capacity of at
// least ScanRoom. It also returns the segments in which an identifier spans the separator.
func (s *Scanner) Scan(buffer, name []byte) ([]byte, SegmentSet) {
	if s.useMasks && len(name) < maskBytes && cap(name) >= maskBytes {
		s.masks.fill(name, s.separator[0])
		if shape := s.masks.shape(buffer, name, s.depth); shape != nil {
			return shape, 0
		}
	}
	return s.scanBytes(buffer, name)
}

func (s *Scanner) scanBytes(buffer, name []byte) (dst []byte, spanning SegmentSet) {
	dst, name = buffer[:0], s.markSpans(name)
	// A * cannot stand for a length that happens to be the separator.
	const header = javaHeaderBytes
	if len(name) >= header && string(name[:len(JavaHeader)]) == JavaHeader &&
		!bytes.Contains(name[:min(len(name), header+len(s.separator)-1)], s.separator) {
		dst, name = append(append(dst, JavaHeader...), MarkID), name[header:]
	}
	for number := 0; ; number++ {
		segment, after, more := bytes.Cut(name, s.separator)
		found := KindsIn(segment)
		if found&Control != 0 && string(s.separator) == ":" && bytes.Contains(segment, []byte{MarkAddress, MarkAddress}) {
			spanning |= 1 << number
		}
		if found&Punctuation != 0 && bytes.IndexByte(segment, '=') >= 0 {
			s.query = appendWithoutValues(s.query[:0], segment)
			segment = s.query
		}
		dst = appendSegment(dst, segment, number == 0)
		if !more {
			return dst, spanning
		}
		dst, name = append(dst, MarkSeparator), after
		if number+1 == s.depth || len(dst) >= maxShapeBytes {
			return append(dst, MarkRest), spanning
		}
	}
}

// markSpans returns name, or a copy with a mark for each byte of the identifiers that may hold a colon.
func (s *Scanner) markSpans(name []byte) []byte {
	marked, byColons := name, string(s.separator) == ":"
	mark := func(start, end int) {
		if &marked[0] == &name[0] {
			s.marked = append(s.marked[:0], name...)
			marked = s.marked
		}
		c := byte(MarkID)
		if bytes.IndexByte(name[start:end], ':') >= 0 {
			c = MarkAddress
		}
		for i := start; i < end; i++ {
			marked[i] = c
		}
	}
	// No wildcard spans another separator.
	for start, end := range addresses(name) {
		if byColons || !bytes.Contains(name[max(start+1-len(s.separator), 0):min(end-1+len(s.separator), len(name))], s.separator) {
			mark(start, end)
		}
	}
	if isPrintable(name) {
		return marked
	}
	for at := 0; at < len(name); {
		part := name[at:]
		if !byColons {
			part, _, _ = bytes.Cut(part, s.separator)
		}
		for start, end := range binaryIDs(part) {
			mark(at+start, at+end)
		}
		at += len(part) + len(s.separator)
	}
	return marked
}

// appendWithoutValues appends a segment with a wildcard for each value of its query string, if it has one.
func appendWithoutValues(dst, segment []byte) []byte {
	several := bytes.IndexByte(segment, '&') >= 0
	for more := true; more && len(dst) <= maxSegmentBytes; {
		var field []byte
		field, segment, more = bytes.Cut(segment, []byte("&"))
		name, _, hasValue := bytes.Cut(field, []byte("="))
		if hasValue && (several || bytes.IndexByte(name, '?') >= 0) && !bytes.HasSuffix(name, []byte(" ")) {
			dst = append(append(dst, name...), '=', MarkID)
		} else {
			dst = append(dst, field...)
		}
		if more {
			dst = append(dst, '&')
		}
	}
	return dst
}

// appendSegment appends the shape of a segment.
func appendSegment(dst, segment []byte, first bool) []byte {
	// A shape is never longer than its text, so that bounds the work on a huge name too.
	kept := segment[:min(len(segment), maxSegmentBytes)]
	if len(kept) < len(segment) {
		return AppendWildcard(appendTokens(dst, kept[:len(kept)-Trailing(kept, InToken)], first))
	}
	return appendTokens(dst, segment, first)
}

// appendTokens appends the shape of text that punctuation divides into tokens.
func appendTokens(dst, text []byte, first bool) []byte {
	if start, end := findEmail(text); end > 0 {
		if first {
			// With no segment before it, login_ann@example.com most likely has a prefix.
			start += bytes.LastIndexByte(text[start:start+bytes.IndexByte(text[start:], '@')], '_') + 1
		}
		return appendTokens(AppendIdentifier(appendTokens(dst, text[:start], first)), text[end:], first)
	}
	if len(text) > 1 && isOneOf(text[0], "+-") && Classes[text[1]] == Digit && StartsSegment(dst) {
		dst, text = AppendWildcard(dst), text[1:] // a sign
	}
	for len(text) > 0 {
		length, found := Leading(text, Alphanumeric)
		switch {
		case length == 0:
			dst, length = appendUnmarked(dst, text[:1]), 1
		case length >= uuidFirstGroup && isUUID(text[length-uuidFirstGroup:]):
			glued := text[:length-uuidFirstGroup]
			dst, length = AppendIdentifier(appendToken(dst, glued, KindsIn(glued))), len(glued)+uuidBytes
		default:
			dst = appendToken(dst, text[:length], found)
		}
		text = text[length:]
	}
	return dst
}

// StartsSegment reports whether a new segment follows the shape before.
func StartsSegment(before []byte) bool {
	return len(before) == 0 || before[len(before)-1] == MarkSeparator
}

// appendToken appends the shape of a run of ASCII letters and digits.
func appendToken(dst, token []byte, found class) []byte {
	if len(token) > 0 && isIdentifier(token, found, dst) {
		return AppendIdentifier(dst)
	}
	for found&Digit != 0 && len(token) > 0 {
		letters, _ := Leading(token, Letter)
		digits, _ := Leading(token[letters:], Digit)
		if digits >= minGluedDigits {
			dst = AppendIdentifier(append(dst, token[:letters]...))
		} else {
			dst = append(dst, token[:letters+digits]...)
		}
		token = token[letters+digits:]
	}
	return append(dst, token...)
}

// AppendIdentifier appends a wildcard. The parts of a date, an address or a version share one.
func AppendIdentifier(dst []byte) []byte {
	if n := len(dst); n >= 2 && dst[n-2] == MarkID {
		switch dst[n-1] {
		case '-', '.', '+', ':', ' ':
			return dst[:n-1]
		}
	}
	return AppendWildcard(dst)
}
