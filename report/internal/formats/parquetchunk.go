package formats

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A chunk is one column of the open row group.
type chunk struct {
	pages                   [][]byte
	storedBytes, plainBytes int64
	statistics

	indexedPages int
	labels       []string // the dictionary of a column of labels
	longName     []byte   // in place of pages
}

func (ch *chunk) add(p parquetPage) {
	ch.pages = append(ch.pages, p.stored)
	ch.storedBytes += int64(len(p.stored))
	ch.plainBytes += int64(p.plainBytes)
	if p.indexed {
		ch.indexedPages++
	}
	ch.statistics.add(p.statistics)
}

func (ch *chunk) addLabels(e *encoder, c *view.KeyColumn, keys []report.KeyView) {
	indexes, index := e.indexes[:0], -1
	for i := range keys {
		if label := c.Text(&keys[i]); index < 0 || label != ch.labels[index] {
			index = ch.indexOf(label)
		}
		indexes = append(indexes, int32(index))
	}
	e.indexes = indexes
	e.runs = must(new(rle.DictionaryEncoding).EncodeInt32(e.runs, indexes))
	ch.add(e.compress(dataHeader(len(keys), 0, format.RLEDictionary), e.runs))
}

// indexOf searches in a line, since there are only a few types and encodings, and sources come in runs.
func (ch *chunk) indexOf(label string) int {
	index := slices.Index(ch.labels, label)
	if index < 0 {
		index = len(ch.labels)
		ch.labels = append(ch.labels, label)
	}
	return index
}

// write puts the chunk in the file, and returns what the footer says of it.
func (ch *chunk) write(out *stream, c *view.KeyColumn, rows int) format.ColumnMetaData {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	start := out.offset
	metadata := format.ColumnMetaData{
		Type:           typeOf(c),
		Encoding:       []format.Encoding{format.Plain, format.RLE},
		PathInSchema:   []string{c.Name},
		Codec:          format.Zstd,
		NumValues:      int64(rows),
		DataPageOffset: start,
		Statistics:     format.Statistics{NullCount: ch.nulls},
	}
	switch {
	case ch.longName != nil:
		ch.plainBytes = writeLongName(out, e, c, ch.longName)
	case c.Kind == view.LabelKind:
		for i, label := range ch.labels {
			ch.labels[i] = strings.ToValidUTF8(label, "\ufffd") // a file's name may be any bytes
		}
		metadata.Statistics.MinValue, metadata.Statistics.MaxValue = []byte(slices.Min(ch.labels)), []byte(slices.Max(ch.labels))
	case ch.bounded:
		metadata.Statistics.MinValue, metadata.Statistics.MaxValue = plainNumber(c, ch.min), plainNumber(c, ch.max)
	}
	if ch.indexedPages > 0 {
		ch.writeDictionary(out, e, &metadata)
	}
	for _, stored := range ch.pages {
		out.put(stored)
	}
	metadata.TotalUncompressedSize, metadata.TotalCompressedSize = ch.plainBytes, out.offset-start
	return metadata
}

func plainNumber(c *view.KeyColumn, n int64) []byte {
	if c.Kind == view.FlagKind {
		return []byte{byte(n)}
	}
	return binary.LittleEndian.AppendUint64(nil, uint64(n))
}

// dictionary returns the labels, or for a column of numbers those from 0 up.
func (ch *chunk) dictionary() (values []byte, count int) {
	for _, label := range ch.labels {
		values = appendSized(values, label)
	}
	if ch.labels != nil {
		return values, len(ch.labels)
	}
	count = int(min(ch.max, smallNumbers-1)) + 1
	for n := range uint64(count) {
		values = binary.LittleEndian.AppendUint64(values, n)
	}
	return values, count
}

func (ch *chunk) writeDictionary(out *stream, e *encoder, metadata *format.ColumnMetaData) {
	values, count := ch.dictionary()
	dictionary := e.compress(format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(count), Encoding: format.Plain}),
	}, values)
	metadata.DictionaryPageOffset = out.offset
	out.put(dictionary.stored)
	ch.plainBytes += int64(dictionary.plainBytes)
	metadata.DataPageOffset = out.offset
	metadata.Encoding = append(metadata.Encoding, format.RLEDictionary)
	// An engine filters by the dictionary if these show that no page is plain.
	metadata.EncodingStats = []format.PageEncodingStats{
		{PageType: format.DictionaryPage, Encoding: format.Plain, Count: 1},
		{PageType: format.DataPage, Encoding: format.RLEDictionary, Count: int32(ch.indexedPages)},
	}
	if plain := len(ch.pages) - ch.indexedPages; plain > 0 {
		metadata.EncodingStats = append(metadata.EncodingStats, format.PageEncodingStats{PageType: format.DataPage, Encoding: format.Plain, Count: int32(plain)})
	}
}

// writeLongName streams a page of one name, and returns its size without compression.
// The name's length and the page's size come ahead of them, so it is encoded twice just to measure it.
func writeLongName(out *stream, e *encoder, c *view.KeyColumn, name []byte) int64 {
	encodeTo := func(s *stream) { s.put(appendName(nil, c, name, text.OverflowTo(s))) }
	encoded := stream{out: io.Discard}
	encodeTo(&encoded)

	var opening []byte
	if c.Nullable {
		opening = e.appendLevels(opening, []byte{1})
	}
	opening = binary.LittleEndian.AppendUint32(opening, uint32(encoded.offset))
	compressTo := func(s *stream) {
		e.zstd.Reset(s)
		body := stream{out: e.zstd}
		body.put(opening)
		encodeTo(&body)
		_ = e.zstd.Close() // s keeps the error
	}
	compressed := stream{out: io.Discard}
	compressTo(&compressed)

	header := dataHeader(1, 0, format.Plain)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(opening))+int32(encoded.offset), int32(compressed.offset)
	head := marshal(&header)
	out.put(head)
	compressTo(out)
	return int64(len(head)) + int64(header.UncompressedPageSize)
}
