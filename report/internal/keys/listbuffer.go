package keys

import "github.com/rdblens/rdblens/report"

// A buffer holds a batch's keys for one writer.
type buffer interface {
	add(k *report.KeyView)
	// prepare does what it can ahead of write. It need not be called.
	prepare()
	// write passes on the first keys, since the limit may fall inside the batch, and drops the rest.
	write(keys int) error
}

// A columnWriter is a [report.KeyWriter] that would rather have many keys at once.
type columnWriter interface {
	// Encode is safe for concurrent use. The keys must not change until write has been called.
	Encode(keys []report.KeyView) (write func() error)
}

func newBuffer(writer report.KeyWriter) buffer {
	if columns, ok := writer.(columnWriter); ok {
		return &columnBuffer{writer: columns}
	}
	return &rowBuffer{writer: writer}
}

type rowBuffer struct {
	writer report.KeyWriter
	rows   []byte
	ends   []int // of each row
}

func (b *rowBuffer) add(k *report.KeyView) {
	b.rows = b.writer.Append(withRoom(b.rows, 1<<10), k)
	b.ends = append(b.ends, len(b.rows))
}

func (b *rowBuffer) prepare() {}

func (b *rowBuffer) write(keys int) error {
	rows := b.rows[:b.ends[keys-1]]
	b.rows, b.ends = b.rows[:0], b.ends[:0]
	return b.writer.Write(rows)
}

type columnBuffer struct {
	writer   columnWriter
	keys     []report.KeyView
	names    []byte       // which the keys borrow
	prepared func() error // writes all the keys
}

func (b *columnBuffer) add(k *report.KeyView) {
	start := len(b.names)
	b.names = append(b.names, k.Name...)
	b.keys = append(withRoom(b.keys, 1), *k)
	b.keys[len(b.keys)-1].Name = b.names[start:]
}

func (b *columnBuffer) prepare() {
	b.prepared = b.writer.Encode(b.keys)
}

func (b *columnBuffer) write(keys int) error {
	write := b.prepared
	if write == nil || keys < len(b.keys) {
		write = b.writer.Encode(b.keys[:keys])
	}
	b.keys, b.names, b.prepared = b.keys[:0], b.names[:0], nil
	return write()
}

// withRoom doubles a slice that is nearly full. The small steps of append would leave four times as much garbage.
func withRoom[T any](items []T, room int) []T {
	if cap(items)-len(items) >= room {
		return items
	}
	return append(make([]T, 0, max(2*cap(items), 4*room)), items...)
}
