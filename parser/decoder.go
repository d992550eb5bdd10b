package parser

import (
	"bytes"
	"cmp"
)

// A decoder turns records into entries. Each goroutine has its own.
type decoder struct {
	in cursor // the dump
	*dialect
	place

	// info takes what the dump says of itself. It is nil in a batch, whose framer has been there first.
	info *Info
	// framing says that only the ends of records are wanted, so packed values stay closed.
	framing bool

	visitor  Visitor
	elements Visitor       // takes the calls of Bytes and Element for the current key
	streams  StreamVisitor // the visitor, if it is one
	modules  ModuleVisitor // likewise
	recorder *recorder     // nil unless it is a RecordVisitor

	detail  Detail
	doing   string // what is being read, for errors
	entry   Entry
	element Element
	node    Node

	blob   cursor    // inside the string that is open
	packed container // the entries of that string
	raw    rawReader
	lzf    lzfReader

	scratch     []byte // the text of the open string, if the dump's window does not have it
	keyName     []byte
	shortName   [length14]byte // in its place, on the fast path
	digits      [32]byte
	stream      streamScratch
	moduleItem  ModuleItem
	moduleNames map[uint64]string
}

func newDecoder(visitor Visitor) decoder {
	d := decoder{visitor: visitor, keyName: make([]byte, 0, 256)}
	d.streams, _ = visitor.(StreamVisitor)
	d.modules, _ = visitor.(ModuleVisitor)
	if records, ok := visitor.(RecordVisitor); ok {
		d.recorder = &recorder{visitor: records}
	}
	return d
}

// A place is what earlier records have settled for the next key.
type place struct {
	db        int
	expires   bool
	expiresAt int64
	idle      int64
	frequency int
	noEvict   bool
	bytes     int64 // of the records that belong to the next key
}

func placeIn(db int) place {
	return place{db: db, idle: -1, frequency: -1}
}

// key reads records up to and including the next key. It returns false on an error, or before the end mark.
func (d *decoder) key() bool {
	var t *valueType
	if d.recorder == nil {
		t = d.fastStart()
	}
	if t == nil {
		t = d.start()
	}
	if t == nil {
		return false
	}
	t.decode(d, t)
	d.recorder.end(&d.in)
	if d.in.err != nil {
		d.doing = t.description
		return false
	}
	d.entry.DumpBytes = d.in.offset() - d.entry.Offset
	return true
}

// start reads up to the next key's value, and returns its type, or nil.
func (d *decoder) start() *valueType {
	if !d.opcodes() {
		return nil
	}
	c, e := &d.in, &d.entry
	t := &d.types[c.buf[c.pos]]
	*e = Entry{
		DB: d.db, Type: t.kind, Layout: t.layout, FieldTTLs: t.fieldTTLs, Offset: c.offset() - d.bytes,
		Expires: d.expires, ExpiresAt: d.expiresAt, Idle: d.idle, Frequency: d.frequency, NoEvict: d.noEvict,
	}
	d.place = placeIn(d.db)
	d.recorder.beginKey(c)
	c.pos++
	if !d.name() {
		return nil
	}
	d.recorder.beginValue(c)
	return t
}

// name reads the key's name into memory that no refill overwrites.
func (d *decoder) name() bool {
	c := &d.in
	d.keyName = d.appendStr(d.keyName[:0], c.str())
	if c.err != nil {
		d.doing = "a key's name"
		return false
	}
	d.entry.Key = d.keyName
	return true
}

// begin asks the visitor how much it wants of the value.
func (d *decoder) begin() {
	d.detail = Skip
	if d.visitor != nil && d.in.err == nil {
		d.detail = d.visitor.Begin(&d.entry)
		d.recorder.offer(&d.entry)
	}
	if d.detail >= Lengths {
		d.element, d.elements = Element{}, elementVisitor(d.visitor)
	}
}

// add counts an element of size value bytes.
func (d *decoder) add(size int64) {
	e := &d.entry
	e.Elements++
	e.ValueBytes += size
	e.LargestElement = max(e.LargestElement, size)
}

// visit passes the element that has been read from c to a visitor that wants it.
func (d *decoder) visit(c *cursor) {
	if d.detail >= Lengths && c.err == nil {
		d.elements.Element(&d.element)
	}
}

// error describes the cursor's failure.
func (d *decoder) error() error {
	const maxKeyInError = 200
	key := d.entry.Key
	return &Error{
		Offset: d.in.offset(),
		Key:    bytes.Clone(key[:min(len(key), maxKeyInError)]),
		Doing:  cmp.Or(d.doing, "the header"),
		Err:    d.in.err,
	}
}
