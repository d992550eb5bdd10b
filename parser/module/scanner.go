package module

// A jsonScanner finds the values in a JSON text that comes in pieces. It checks only
// the nesting: a module wrote the text, and the dump's checksum covers it.
type jsonScanner struct {
	state   scanState
	length  int64  // of the string or number so far, with its escapes undone
	start   []byte // the first bytes of a name or number
	isName  bool   // the next string is the name of a member
	hexLeft int    // digits of a \u escape
	code    rune
}

type scanState uint8

const (
	betweenValues scanState = iota
	inWord                  // a number, true, false or null
	inString
	inEscape
	inHex
)

// endsWord marks the bytes that no number, true, false or null has.
var endsWord = [256]bool{',': true, ':': true, ']': true, '}': true, ' ': true, '\t': true, '\r': true, '\n': true}

func (d *documentReader) scan(text []byte) {
	s := &d.scanner
	for len(text) > 0 && !d.misfit {
		n := 1
		switch s.state {
		case betweenValues:
			n = d.scanMark(text[0])
		case inWord:
			for n = 0; n < len(text) && !endsWord[text[n]]; {
				n++
			}
			s.keep(text[:n])
			if n < len(text) {
				d.endWord()
			}
		case inString:
			n = d.scanString(text)
		default:
			s.scanEscape(text[0])
		}
		text = text[n:]
	}
}

// scanMark returns how many bytes it has used, which is none if c starts a word.
func (d *documentReader) scanMark(c byte) int {
	s := &d.scanner
	switch c {
	case '{', '[':
		s.isName = c == '{'
		d.beginContainer(s.isName)
	case '}', ']':
		d.endContainer()
	case ',':
		s.isName = d.innermost().isObject
	case ':':
		s.isName = false
	case ' ', '\t', '\r', '\n':
	case '"':
		s.state, s.length, s.start = inString, 0, s.start[:0]
	default:
		s.state, s.length, s.start = inWord, 0, s.start[:0]
		return 0
	}
	return 1
}

func (d *documentReader) endWord() {
	d.scanner.state = betweenValues
	d.word(d.scanner.start, d.scanner.length)
}

func (d *documentReader) scanString(text []byte) (used int) {
	s, n := &d.scanner, 0
	for n < len(text) && text[n] != '"' && text[n] != '\\' {
		n++
	}
	if s.isName {
		s.keep(text[:n])
	} else {
		s.length += int64(n)
	}
	switch {
	case n == len(text):
		return n
	case text[n] == '\\':
		s.state = inEscape
	case s.isName:
		s.state = betweenValues
		d.name(s.start, s.length)
	default:
		s.state = betweenValues
		d.text(s.length)
	}
	return n + 1
}

func (s *jsonScanner) keep(text []byte) {
	s.start = append(s.start, text[:min(len(text), max(keptText-len(s.start), 0))]...)
	s.length += int64(len(text))
}

// scanEscape keeps an escape as it is written, and counts the bytes that it stands for.
func (s *jsonScanner) scanEscape(c byte) {
	if s.isName && len(s.start) < keptText {
		if s.state == inEscape {
			s.start = append(s.start, '\\')
		}
		s.start = append(s.start, c)
	}
	switch {
	case s.state == inHex:
		s.code = s.code<<4 | rune(c&15+c>>6*9)
		if s.hexLeft--; s.hexLeft == 0 {
			s.state, s.length = inString, s.length+escapedLength(s.code)
		}
	case c == 'u':
		s.state, s.hexLeft, s.code = inHex, 4, 0
	default:
		s.state, s.length = inString, s.length+1
	}
}

func escapedLength(code rune) int64 {
	switch {
	case code < 0x80:
		return 1
	case code < 0x800 || 0xD800 <= code && code < 0xE000: // two such halves make four bytes
		return 2
	}
	return 3
}
