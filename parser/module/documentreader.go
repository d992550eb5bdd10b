package module

import "github.com/rdblens/rdblens/parser"

// A jsonModule prices the parts of a document as one module lays them out.
// A value's own slot belongs to its container, so most short values cost nothing more.
type jsonModule interface {
	root()
	// name returns what the module's table of names would keep for one that no other document has.
	name(length int64) (shared int64)
	text(length int64)
	number(text []byte, length int64) numberKind
	array(c level)
	object(length int64)
}

// A documentReader follows the load of a JSON document.
type documentReader struct {
	*Reader
	isOpen  bool
	source  Document
	write   func([]byte) // scan, bound once
	scanner jsonScanner
	module  jsonModule

	levels        []level // levels[0] holds the root
	values, depth int64
	paths         *pathTable // nil unless they are kept
}

// A level is an array or object that is open.
type level struct {
	isObject bool
	length   int64
	numbers  numberKind // of all its values
	boxed    int64      // numbers that need an allocation, unless the array is packed
}

func readDocument(r *Reader) {
	d := &r.document
	if d.Reader == nil {
		d.Reader, d.write, d.module = r, d.scan, newRedisJSON(r)
		if r.server.Valkey {
			d.module = valkeyJSON{r}
		}
	}
	e := parser.Entry{Module: documentType, ModuleVersion: r.version}
	r.detail, r.misfit, r.value.Measured = parser.Contents, !IsDocument(&e), r.server.Valkey
	d.isOpen, d.levels, d.values, d.depth = true, append(d.levels[:0], level{}), 0, 0
	d.scanner.state, d.scanner.isName = betweenValues, false
	d.source.Begin(&e, d.write)
	d.module.root()
	d.paths.begin()
}

func (r *Reader) endDocument() bool {
	d := &r.document
	if d.scanner.state == inWord {
		d.endWord()
	}
	r.value.Elements = max(r.value.Elements, 1)
	r.note("values", d.values)
	r.note("depth", d.depth)
	return d.source.Whole() && d.scanner.state == betweenValues && len(d.levels) == 1 && d.levels[0].length == 1
}

func (d *documentReader) innermost() *level { return &d.levels[len(d.levels)-1] }

func (d *documentReader) beginContainer(isObject bool) {
	if len(d.levels) > maxDepth {
		d.misfit = true
		return
	}
	d.depth = max(d.depth, int64(len(d.levels)))
	d.levels = append(d.levels, level{isObject: isObject})
	d.paths.enter(isObject, d.value.Bytes)
}

func (d *documentReader) endContainer() {
	if len(d.levels) == 1 {
		d.misfit = true
		return
	}
	c := *d.innermost()
	d.levels = d.levels[:len(d.levels)-1]
	if c.isObject {
		d.module.object(c.length)
	} else {
		d.module.array(c)
	}
	d.value.Elements = max(d.value.Elements, c.length)
	d.paths.leave(c.length)
	d.endValue(notNumber)
}

// name prices a member's name. Both modules keep each name once for all documents, so only one that is likely unique costs more.
func (d *documentReader) name(start []byte, length int64) {
	isID := looksLikeID(start)
	if shared := d.module.name(length); isID {
		d.value.Bytes += shared
	}
	d.paths.member(start, isID, d.value.Bytes)
}

// looksLikeID is true of a UUID and of "user:104233", but not of a date or of "address_line_2".
func looksLikeID(name []byte) bool {
	const shortest, fewestDigits = 11, 5
	if len(name) < shortest {
		return false
	}
	digits := 0
	for _, c := range name {
		if c-'0' < 10 {
			digits++
		}
	}
	return digits >= fewestDigits
}

func (d *documentReader) text(length int64) {
	d.module.text(length)
	d.endValue(notNumber)
}

func (d *documentReader) word(start []byte, length int64) {
	if start[0] > '9' { // true, false or null
		d.endValue(notNumber)
		return
	}
	d.endValue(d.module.number(start, length))
}

func (d *documentReader) endValue(kind numberKind) {
	c := d.innermost()
	c.length++
	c.numbers |= kind
	d.values++
	d.paths.endValue(d.value.Bytes)
}
