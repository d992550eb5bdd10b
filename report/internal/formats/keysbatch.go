package formats

import "github.com/rdblens/rdblens/report"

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

type parquetBatch struct {
	writer   *parquetWriter
	keys     []report.KeyView
	names    []byte       // which the keys borrow
	prepared func() error // writes all the keys
}

func (b *parquetBatch) Add(k *report.KeyView) {
	start := len(b.names)
	b.names = append(b.names, k.Name...)
	b.keys = append(withRoom(b.keys, 1), *k)
	b.keys[len(b.keys)-1].Name = b.names[start:]
}

func (b *parquetBatch) Prepare() {
	b.prepared = b.writer.encode(b.keys)
}

func (b *parquetBatch) Write(keys int) error {
	write := b.prepared
	if write == nil || keys < len(b.keys) {
		write = b.writer.encode(b.keys[:keys])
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
