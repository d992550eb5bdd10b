package formats

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// The file's structures and their encodings come from parquet-go, but its
// writer is not used: it encodes on one core, copies each value several times,
// and writes bounds for names that are either of any length or wrong.
//
//	"PAR1" | row group ... | footer | the footer's length | "PAR1"
//	row group:  a chunk for each column
//	chunk:      a dictionary page if any page needs one, then data pages
//
// Pages are of version 1, in the plain and dictionary encodings, which every engine reads.

const (
	magic = "PAR1"

	// A row group stays in memory until it is whole, so it ends at whichever of these comes first.
	groupRows  = 1 << 20
	groupBytes = 8 << 20 // compressed

	// A shorter run of keys waits for more, since small pages are mostly headers.
	pageRows      = 1 << 10
	pageNameBytes = 64 << 10
)

// A parquetWriter is a [report.KeyWriter] of a Parquet file.
type parquetWriter struct {
	out     stream
	columns []view.KeyColumn
	footer  format.FileMetaData

	chunks []chunk // of the open row group
	rows   int

	pending          []report.KeyView // too few for a page
	pendingNameBytes int
}

// KeysParquet returns a writer of the named columns: by default those of a [report.Key], and saved_at.
func KeysParquet(out io.Writer, names []string) (report.KeyWriter, error) {
	columns, err := view.SelectKeyColumns(names, append(view.RowColumnNames(), "saved_at"))
	if err != nil {
		return nil, err
	}
	return &parquetWriter{out: stream{out: out}, columns: columns, footer: newFooter(columns), chunks: make([]chunk, len(columns))}, nil
}

func (w *parquetWriter) NewBatch() report.KeyBatch { return &parquetBatch{writer: w} }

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

// encode compresses a run of keys, and is safe for concurrent use. The function
// that it returns adds them to the file; keys must not change before that call.
func (w *parquetWriter) encode(keys []report.KeyView) (write func() error) {
	nameBytes := 0
	for i := range keys {
		nameBytes += len(keys[i].Name)
	}
	if !fillsPage(len(keys), nameBytes) {
		return func() error {
			for _, k := range keys {
				w.hold(k)
			}
			return w.out.err
		}
	}
	pages := encodePages(w.columns, keys)
	return func() error {
		w.addPending()
		w.addPages(keys, pages)
		return w.out.err
	}
}

// WriteLong writes a key as a row group of its own, so that its name can stream.
func (w *parquetWriter) WriteLong(k *report.KeyView) error {
	w.addPending()
	w.endGroup()
	keys := []report.KeyView{*k}
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	for i := range w.columns {
		switch c := &w.columns[i]; {
		case c.Kind == view.LabelKind:
			w.chunks[i].addLabels(e, c, keys)
		case c.HasName(k.Name):
			w.chunks[i].longName = k.Name
		default:
			w.chunks[i].add(e.page(c, keys, false))
		}
	}
	w.rows = 1
	w.endGroup()
	return w.out.err
}

// Close writes the footer.
func (w *parquetWriter) Close() error {
	w.addPending()
	w.endGroup()
	w.begin()
	footer := marshal(&w.footer)
	w.out.put(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	return w.out.err
}

func fillsPage(rows, nameBytes int) bool {
	return rows >= pageRows || nameBytes >= pageNameBytes
}

func (w *parquetWriter) hold(k report.KeyView) {
	k.Name = bytes.Clone(k.Name)
	w.pending = append(w.pending, k)
	w.pendingNameBytes += len(k.Name)
	if fillsPage(len(w.pending), w.pendingNameBytes) {
		w.addPending()
	}
}

func (w *parquetWriter) addPending() {
	if len(w.pending) > 0 {
		w.addPages(w.pending, encodePages(w.columns, w.pending))
		w.pending, w.pendingNameBytes = w.pending[:0], 0
	}
}

// addPages also encodes the labels, whose dictionaries must grow in the file's order.
func (w *parquetWriter) addPages(keys []report.KeyView, pages []parquetPage) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	var size int64
	for i := range w.columns {
		c, ch := &w.columns[i], &w.chunks[i]
		switch {
		case c.Kind == view.LabelKind:
			ch.addLabels(e, c, keys)
		case pages[i].indexed && ch.indexedPages < len(ch.pages):
			// A chunk never returns to its dictionary: Spark would misread the plain values before that page.
			ch.add(e.page(c, keys, false))
		default:
			ch.add(pages[i])
		}
		size += ch.storedBytes
	}
	w.rows += len(keys)
	if w.rows >= groupRows || size >= groupBytes {
		w.endGroup()
	}
}

func (w *parquetWriter) endGroup() {
	if w.rows == 0 {
		return
	}
	w.begin()
	group := format.RowGroup{
		Columns:    make([]format.ColumnChunk, len(w.columns)),
		NumRows:    int64(w.rows),
		FileOffset: w.out.offset,
		Ordinal:    int16(min(len(w.footer.RowGroups), math.MaxInt16)),
	}
	for i := range w.columns {
		metadata := w.chunks[i].write(&w.out, &w.columns[i], w.rows)
		group.Columns[i].MetaData = metadata
		group.TotalByteSize += metadata.TotalUncompressedSize
		group.TotalCompressedSize += metadata.TotalCompressedSize
	}
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	clear(w.chunks)
	w.rows = 0
}

// begin comes late, so that an unreadable input prints nothing.
func (w *parquetWriter) begin() {
	if w.out.offset == 0 {
		w.out.put([]byte(magic))
	}
}

// A stream counts what is written, and keeps the first error.
type stream struct {
	out    io.Writer
	offset int64
	err    error
}

func (s *stream) Write(data []byte) (int, error) {
	s.put(data)
	return len(data), s.err
}

func (s *stream) put(data []byte) {
	if s.err == nil {
		_, s.err = s.out.Write(data)
	}
	s.offset += int64(len(data))
}
