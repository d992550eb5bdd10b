package module

import (
	"bytes"
	"math"
	"strconv"

	"github.com/rdblens/rdblens/parser"
)

// RedisJSON and valkey-json share a type name. The version says how a document is stored:
//
//	0     node by node, as RedisJSON 1.0 did
//	2, 3  its text in one string; in 2, the name of an index may follow
//	4     CBOR in one string, from Redis 8.8
const (
	nodesVersion = 0
	cborVersion  = 4
)

// maxDepth bounds the nesting that is followed. The modules allow 128 levels, or by setting a few more.
const maxDepth = 4096

// IsDocument reports whether e holds JSON in a form that a [Document] reads.
func IsDocument(e *parser.Entry) bool {
	return e.Module == documentType && e.ModuleVersion != 1 && e.ModuleVersion <= cborVersion
}

// A Document makes the compact text of JSON values, however a dump stores them. The zero value is ready for use.
//
// A visitor that wants the text asks for [parser.Contents] where [IsDocument] is true, calls Begin,
// and passes on its calls of Bytes and ModuleItem.
type Document struct {
	write   func(piece []byte)
	version uint16
	state   documentState

	text []byte      // that has yet to be written
	open []container // from the outermost
	node uint64      // the kind of node whose content comes next, or 0
	cbor cborState
}

type documentState uint8

const (
	unfinished documentState = iota
	whole
	malformed
)

// A container is an array or object whose length was given in advance.
type container struct {
	isObject     bool
	done, length uint64 // in values, of which a name counts as one
}

// Begin starts the document of e, whose text goes to write in pieces. A piece does not outlive the call.
func (d *Document) Begin(e *parser.Entry, write func(piece []byte)) {
	*d = Document{write: write, version: e.ModuleVersion, text: d.text[:0], open: d.open[:0]}
}

// Bytes takes the next piece of a string that the module saved.
func (d *Document) Bytes(piece []byte) {
	switch {
	case d.state != unfinished:
	case d.version == nodesVersion:
		d.nodeBytes(piece)
	case d.version == cborVersion:
		d.cborBytes(piece)
	default:
		d.write(piece)
	}
	d.flush()
}

// ModuleItem takes the next item that the module saved.
func (d *Document) ModuleItem(item *parser.ModuleItem) {
	switch {
	case d.state != unfinished:
	case d.version == nodesVersion:
		d.nodeItem(item)
	case d.version != cborVersion && item.Kind == parser.ModuleString:
		d.state = whole
	default:
		d.state = malformed
	}
	d.flush()
}

// Whole reports whether all of the text has been written. If it is false after the
// value's last item, the value was not laid out as expected, and its text is of no use.
func (d *Document) Whole() bool { return d.state == whole }

func (d *Document) flush() {
	if len(d.text) > 0 {
		d.write(d.text)
		d.text = d.text[:0]
	}
}

// beginValue writes what separates a name or value from the one before.
func (d *Document) beginValue() {
	if len(d.open) == 0 {
		return
	}
	switch c := &d.open[len(d.open)-1]; {
	case c.isObject && c.done%2 == 1:
		d.text = append(d.text, ':')
	case c.done > 0:
		d.text = append(d.text, ',')
	}
}

// expectsName reports whether the next value is the name of a member.
func (d *Document) expectsName() bool {
	last := len(d.open) - 1
	return last >= 0 && d.open[last].isObject && d.open[last].done%2 == 0
}

// endValue closes the containers that a value completes.
func (d *Document) endValue() {
	const longText = 32 << 10
	if len(d.text) > longText {
		d.flush()
	}
	for ; len(d.open) > 0; d.open = d.open[:len(d.open)-1] {
		c := &d.open[len(d.open)-1]
		if c.done++; c.done < c.length {
			return
		}
		d.text = append(d.text, brackets(c.isObject)[1])
	}
	d.state = whole
}

func brackets(isObject bool) string {
	if isObject {
		return "{}"
	}
	return "[]"
}

func (d *Document) putContainer(isObject bool, length uint64) {
	switch {
	case len(d.open) == maxDepth || length > math.MaxInt64:
		d.state = malformed
	case length == 0:
		d.putWord(brackets(isObject))
	default:
		if isObject {
			length *= 2
		}
		d.text = append(d.text, brackets(isObject)[0])
		d.open = append(d.open, container{isObject: isObject, length: length})
	}
}

// putWord writes the end of a value.
func (d *Document) putWord(word string) {
	d.text = append(d.text, word...)
	d.endValue()
}

func (d *Document) putInt(n int64) {
	d.text = strconv.AppendInt(d.text, n, 10)
	d.endValue()
}

func (d *Document) putUint(n uint64) {
	d.text = strconv.AppendUint(d.text, n, 10)
	d.endValue()
}

// putFloat writes f as RedisJSON does, so that it loads as a float again: 1.0, 1e21, 1e-7.
func (d *Document) putFloat(f float64) {
	var digits [32]byte
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		d.putWord("null")
	case size != 0 && (size < 1e-5 || size >= 1e16):
		mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(digits[:0], f, 'e', -1, 64), []byte("e"))
		power, _ := strconv.Atoi(string(exponent)) // AppendFloat has written it
		d.text = append(append(d.text, mantissa...), 'e')
		d.putInt(int64(power))
	case f == math.Trunc(f):
		d.text = strconv.AppendFloat(d.text, f, 'f', 1, 64)
		d.endValue()
	default:
		d.text = strconv.AppendFloat(d.text, f, 'f', -1, 64)
		d.endValue()
	}
}

// putEscaped writes a piece of a string, which may end inside a character.
func (d *Document) putEscaped(piece []byte) {
	const hex, letters = "0123456789abcdef", "btn fr"
	for _, c := range piece {
		switch {
		case c == '"' || c == '\\':
			d.text = append(d.text, '\\', c)
		case c >= ' ':
			d.text = append(d.text, c)
		case '\b' <= c && c <= '\r' && c != '\v':
			d.text = append(d.text, '\\', letters[c-'\b'])
		default:
			d.text = append(d.text, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
}
