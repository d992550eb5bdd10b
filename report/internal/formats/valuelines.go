package formats

import (
	"bufio"
	"encoding/base64"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// ValueLines returns a writer whose lines name their database, and with sources their dump.
func ValueLines(w io.Writer, sources bool) report.ValueWriter {
	out := bufio.NewWriterSize(w, 64<<10)
	return &valueLines{out: out, long: text.OverflowTo(out), sources: sources}
}

// valueLines ignores the results of its writes, since out keeps the first error for Flush.
type valueLines struct {
	out     *bufio.Writer
	long    *text.Overflow // into out
	escaped []byte
	sources bool

	keyType      string
	opening      []byte // of each of the key's lines
	opened       bool
	field, value lineText
}

// A lineText is a member of the line's object whose text is still arriving.
type lineText struct {
	name     string // empty if the key's type has no such text
	held     []byte
	overflow io.WriteCloser // set once the text is too long to hold
	written  bool
}

func (v *valueLines) Begin(k *report.KeyView) {
	v.keyType, v.field.name, v.value.name = k.Type, "", "value"
	switch k.Type {
	case "hash", "stream":
		v.field.name = "field"
	case "set", "zset":
		v.value.name = "member"
	}
	v.opening = strconv.AppendInt([]byte(`{"db":`), int64(k.DB), 10)
	if v.sources {
		v.opening = text.AppendJSONString(append(v.opening, `,"source":`...), k.Origin.Name)
	}
}

func (v *valueLines) Field(piece []byte) { v.add(&v.field, piece) }

func (v *valueLines) Value(piece []byte) {
	v.endOverflow(&v.field)
	v.add(&v.value, piece)
}

func (v *valueLines) End(e *report.ElementView) {
	v.open()
	v.endOverflow(&v.field)
	v.endOverflow(&v.value)
	v.put(v.appendPlace(v.out.AvailableBuffer(), e))
	v.finish(&v.field)
	v.finish(&v.value)
	rest := v.out.AvailableBuffer()
	if v.keyType == "zset" {
		score, _ := e.Score.MarshalJSON() // every score has a form
		rest = append(append(rest, `,"score":`...), score...)
	}
	if e.ExpiresAtMs != 0 {
		rest = strconv.AppendInt(append(rest, `,"expires_at_ms":`...), e.ExpiresAtMs, 10)
	}
	v.put(append(rest, '}', '\n'))
	v.opened = false
}

func (v *valueLines) Flush() error { return v.out.Flush() }

func (v *valueLines) appendPlace(dst []byte, e *report.ElementView) []byte {
	switch v.keyType {
	case "list", "array":
		dst = strconv.AppendUint(append(dst, `,"index":`...), e.Index, 10)
	case "stream":
		dst = strconv.AppendUint(append(dst, `,"id":"`...), e.ID[0], 10)
		dst = append(strconv.AppendUint(append(dst, '-'), e.ID[1], 10), '"')
	}
	return dst
}

func (v *valueLines) put(text []byte) { _, _ = v.out.Write(text) }

func (v *valueLines) putName(name, suffix string) {
	v.put(append(append(append(v.out.AvailableBuffer(), `,"`...), name...), suffix...))
}

func (v *valueLines) open() {
	if !v.opened {
		v.opened = true
		v.put(v.opening)
	}
}

func (v *valueLines) add(t *lineText, piece []byte) {
	if t.overflow == nil && len(t.held)+len(piece) > text.LongestJSONText {
		v.open()
		v.startBase64(t)
	}
	if t.overflow == nil {
		t.held = append(t.held, piece...)
	} else {
		_, _ = t.overflow.Write(piece)
	}
}

func (v *valueLines) startBase64(t *lineText) {
	v.putName(t.name, `_base64":"`)
	t.overflow = base64.NewEncoder(base64.StdEncoding, v.out)
	_, _ = t.overflow.Write(t.held)
}

func (v *valueLines) endOverflow(t *lineText) {
	if t.overflow != nil {
		_ = t.overflow.Close()
		_ = v.out.WriteByte('"')
		t.overflow, t.written = nil, true
	}
}

// finish writes the text unless it has streamed already, and readies t for the next element.
func (v *valueLines) finish(t *lineText) {
	switch {
	case t.written || t.name == "":
	case utf8.Valid(t.held):
		v.putName(t.name, `":"`)
		v.escaped = v.long.Text(v.escaped[:0], t.held, text.AppendJSONText)
		v.put(v.escaped)
		_ = v.out.WriteByte('"')
	default:
		v.startBase64(t)
		v.endOverflow(t)
	}
	t.held, t.written = t.held[:0], false
}
