package parser

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// maxNameBytes bounds the few strings that are held whole: names of keys, groups and consumers.
const maxNameBytes = 16 << 20

// open points d.blob at the text of s: at all of it if that fits a window, and
// else at a stream of it. The caller reads it to the end, then calls close.
func (d *decoder) open(s str) *cursor {
	c := &d.in
	if len(d.scratch) < d.window {
		d.scratch = newBuffer(d.window + lzfSpill)
	}
	whole := s.stored <= int64(d.window) && c.has(int(s.stored))
	switch {
	case s.form == intStr:
		d.blob = cursor{buf: strconv.AppendInt(d.scratch[:0], s.n, 10)}
	case s.form == rawStr && whole:
		d.blob = cursor{buf: c.buf[c.pos : c.pos+int(s.stored)]}
		c.pos += int(s.stored)
	case s.form == rawStr:
		d.raw = rawReader{in: c, left: s.size}
		d.blob = cursor{src: &d.raw, store: d.scratch[:d.window]}
	case whole && s.size <= int64(d.window):
		end, used, ok := expandLZF(d.scratch, 0, int(s.size), c.buf[c.pos:c.pos+int(s.stored)])
		c.pos += used
		if !ok || int64(end) != s.size || int64(used) != s.stored {
			c.corrupt(causeBadLZF)
			end = 0
		}
		d.blob = cursor{buf: d.scratch[:end]}
	default:
		d.lzf.reset(c, s)
		d.blob = cursor{src: &d.lzf, store: d.scratch[:d.window]}
	}
	return &d.blob
}

// close hands a failure inside the open string up to the dump's cursor.
func (d *decoder) close() {
	switch err := d.blob.err; {
	case err == nil:
	case errors.Is(err, ErrTruncated):
		d.in.corrupt("packed entries run past the end of their string")
	default:
		d.in.fail(err)
	}
}

// A rawReader streams an uncompressed string that does not fit the window.
// Its errors go to the cursor that it reads.
type rawReader struct {
	in   *cursor
	left int64
}

func (r *rawReader) Read(p []byte) (int, error) {
	if r.left == 0 || r.in.err != nil {
		return 0, io.EOF
	}
	n := copy(p, r.in.piece(min(r.left, int64(len(p)))))
	r.left -= int64(n)
	return n, nil
}

// text reads a str that is a part of an element, and measures it.
func (d *decoder) text(t *Text, part Part) {
	if !d.fastText(t, part) {
		d.textOf(d.in.str(), t, part)
	}
}

// textOf is text, for a str whose head has been read.
func (d *decoder) textOf(s str, t *Text, part Part) {
	switch {
	case s.form == intStr:
		*t = Text{Len: s.size, Int: s.n, IsInt: true}
		d.showInt(part, s.n)
	case s.size > maxIntText && d.detail < Contents && (s.form == rawStr || d.checksummed):
		// The head has the length, and the checksum covers the rest: no need to expand it.
		*t = Text{Len: s.size}
		d.in.skip(s.stored)
	default:
		blob := d.open(s)
		*t = blob.peekText(s.size)
		d.show(part, blob, s.size)
		d.close()
	}
}

// peekText measures the string of size bytes that comes next, and leaves it unread.
func (c *cursor) peekText(size int64) Text {
	if size <= maxIntText && c.need(int(size)) {
		return measureText(c.buf[c.pos : c.pos+int(size)])
	}
	return Text{Len: size}
}

// show reads size bytes of c, and passes them to a visitor that wants them.
func (d *decoder) show(part Part, c *cursor, size int64) {
	if d.detail < Contents {
		c.skip(size)
		return
	}
	for size > 0 && c.need(1) {
		piece := c.piece(size)
		d.elements.Bytes(part, slices.Clip(piece))
		size -= int64(len(piece))
	}
}

func (d *decoder) showInt(part Part, n int64) {
	if d.detail == Contents {
		d.elements.Bytes(part, strconv.AppendInt(d.digits[:0], n, 10))
	}
}

// appendStr reads the text of s onto dst.
func (d *decoder) appendStr(dst []byte, s str) []byte {
	if int64(len(dst))+s.size > maxNameBytes {
		d.in.fail(fmt.Errorf("%w: a name of %d bytes, where rdblens holds %d MiB", ErrLimit, s.size, maxNameBytes>>20))
		return dst
	}
	dst = d.open(s).appendTo(dst, s.size)
	d.close()
	return dst
}
