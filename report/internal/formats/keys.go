package formats

import (
	"io"
	"strconv"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// KeyNames returns a writer of one name a line, in quotes if it needs them.
func KeyNames(w io.Writer) report.KeyWriter {
	return &lines{out: w, appendRow: func(dst []byte, k *report.KeyView, long *text.Overflow) []byte {
		return append(appendQuoted(dst, k.Name, long), '\n')
	}}
}

// RawKeyNames returns a writer of each name's own bytes and a NUL.
func RawKeyNames(w io.Writer) report.KeyWriter {
	return &lines{out: w, appendRow: func(dst []byte, k *report.KeyView, long *text.Overflow) []byte {
		return append(long.Text(dst, k.Name, text.Verbatim), 0)
	}}
}

// lines writes rows that need no further layout. The header waits for the
// first of them, so that an unreadable input prints nothing.
type lines struct {
	out       io.Writer
	header    []byte
	appendRow func(dst []byte, k *report.KeyView, long *text.Overflow) []byte
}

func (l *lines) NewBatch() report.KeyBatch { return &rowBatch{writer: l} }

func (l *lines) encodeRow(dst []byte, k *report.KeyView) []byte {
	return l.appendRow(dst, k, nil)
}

func (l *lines) writeRows(rows []byte) error {
	for _, text := range [...][]byte{l.header, rows} {
		if len(text) == 0 {
			continue
		}
		if _, err := l.out.Write(text); err != nil {
			return err
		}
	}
	l.header = nil
	return nil
}

func (l *lines) WriteLong(k *report.KeyView) error {
	if err := l.writeRows(nil); err != nil {
		return err
	}
	long := text.OverflowTo(l.out)
	return long.Finish(l.appendRow(nil, k, long))
}

func (l *lines) Close() error { return l.writeRows(nil) }

func appendQuoted(dst, name []byte, long *text.Overflow) []byte {
	if text.IsBare(name) {
		return long.Text(dst, name, text.Verbatim)
	}
	return append(long.Text(append(dst, '"'), name, text.AppendInQuotes), '"')
}

// appendExact writes a column's number for a program to read.
func appendExact(dst []byte, kind view.ValueKind, n int64) []byte {
	switch kind {
	case view.FlagKind:
		return strconv.AppendBool(dst, n != 0)
	case view.TimeKind:
		return time.UnixMilli(n).UTC().AppendFormat(dst, time.RFC3339)
	}
	return appendDecimal(dst, n)
}

// A rowWriter writes a format that has one row after another.
type rowWriter interface {
	// encodeRow is safe for concurrent use.
	encodeRow(dst []byte, k *report.KeyView) []byte
	writeRows(rows []byte) error
}

type rowBatch struct {
	writer rowWriter
	rows   []byte
	ends   []int // of each row
}

func (b *rowBatch) Add(k *report.KeyView) {
	b.rows = b.writer.encodeRow(withRoom(b.rows, 1<<10), k)
	b.ends = append(b.ends, len(b.rows))
}

func (b *rowBatch) Prepare() {}

func (b *rowBatch) Write(keys int) error {
	rows := b.rows[:b.ends[keys-1]]
	b.rows, b.ends = b.rows[:0], b.ends[:0]
	return b.writer.writeRows(rows)
}

// withRoom doubles a slice that is nearly full. The small steps of append would leave four times as much garbage.
func withRoom[T any](items []T, room int) []T {
	if cap(items)-len(items) >= room {
		return items
	}
	return append(make([]T, 0, max(2*cap(items), 4*room)), items...)
}
