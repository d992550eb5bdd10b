package formats

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// smallNumbers bounds the dictionary of a column of numbers. It admits every slot.
const smallNumbers = keyname.Slots

// A parquetPage is one column of a run of keys.
//
//	header | zstd( [length | which rows have a value, run-length encoded] | values )
type parquetPage struct {
	stored     []byte
	plainBytes int  // what stored would take without compression
	indexed    bool // its values are indexes into the chunk's dictionary
	statistics
}

// statistics let an engine skip a chunk. Names get no bounds: they are of any
// length, and a dump's order is random, so bounds would exclude nothing.
type statistics struct {
	nulls    int64
	bounded  bool
	min, max int64
}

func (s *statistics) add(other statistics) {
	s.nulls += other.nulls
	switch {
	case !other.bounded:
	case s.bounded:
		s.min, s.max = min(s.min, other.min), max(s.max, other.max)
	default:
		s.bounded, s.min, s.max = true, other.min, other.max
	}
}

// An encoder is the scratch space for one page at a time.
type encoder struct {
	zstd                           *zstd.Encoder
	present                        []byte // 0 or 1 for each row
	numbers                        []int64
	indexes                        []int32
	values, runs, body, compressed []byte
}

var encoders = sync.Pool{New: func() any {
	return &encoder{zstd: must(zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(128<<10), zstd.WithLowerEncoderMem(true), zstd.WithEncoderCRC(false)))}
}}

// encodePages returns a page for each column, but leaves those of labels empty.
func encodePages(columns []view.KeyColumn, keys []report.KeyView) []parquetPage {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	pages := make([]parquetPage, len(columns))
	for i := range columns {
		if c := &columns[i]; c.Kind != view.LabelKind {
			pages[i] = e.page(c, keys, true)
		}
	}
	return pages
}

func (e *encoder) page(c *view.KeyColumn, keys []report.KeyView, mayIndex bool) parquetPage {
	e.present = append(e.present[:0], make([]byte, len(keys))...)
	var s statistics
	encoding := format.Plain
	switch {
	case c.Number == nil:
		s = e.names(c, keys)
	case c.Kind == view.FlagKind:
		s = e.flags(c, keys)
	default:
		s = e.gatherNumbers(c, keys)
		encoding = e.encodeNumbers(s, mayIndex)
	}
	body := e.values
	if c.Nullable {
		e.body = append(e.appendLevels(e.body[:0], e.present), e.values...)
		body = e.body
	}
	p := e.compress(dataHeader(len(keys), s.nulls, encoding), body)
	p.statistics = s
	return p
}

func (e *encoder) gatherNumbers(c *view.KeyColumn, keys []report.KeyView) statistics {
	numbers, least, most := e.numbers[:0], int64(math.MaxInt64), int64(math.MinInt64)
	for i := range keys {
		if n, present := c.Number(&keys[i]); present {
			numbers = append(numbers, n)
			least, most = min(least, n), max(most, n)
			e.present[i] = 1
		}
	}
	e.numbers = numbers
	return statistics{nulls: int64(len(keys) - len(numbers)), bounded: len(numbers) > 0, min: least, max: most}
}

// encodeNumbers writes small numbers as indexes into the dictionary 0, 1, 2 and so on, which
// workers need not agree on. That takes a few bits each, where eight bytes would keep zstd busy.
func (e *encoder) encodeNumbers(s statistics, mayIndex bool) format.Encoding {
	if !mayIndex || len(e.numbers) < pageRows || s.min < 0 || s.max >= smallNumbers {
		e.values = must(binary.Append(e.values[:0], binary.LittleEndian, e.numbers))
		return format.Plain
	}
	e.indexes = slices.Grow(e.indexes[:0], len(e.numbers))[:len(e.numbers)]
	for i, n := range e.numbers {
		e.indexes[i] = int32(n)
	}
	e.values = must(new(rle.DictionaryEncoding).EncodeInt32(e.values, e.indexes))
	return format.RLEDictionary
}

// flags packs a bit for each key. No flag is ever null.
func (e *encoder) flags(c *view.KeyColumn, keys []report.KeyView) statistics {
	e.values = append(e.values[:0], make([]byte, (len(keys)+7)/8)...)
	s := statistics{bounded: true, min: 1}
	for i := range keys {
		bit, _ := c.Number(&keys[i])
		e.values[i/8] |= byte(bit) << (i % 8)
		s.min, s.max = s.min&bit, s.max|bit
	}
	return s
}

func (e *encoder) names(c *view.KeyColumn, keys []report.KeyView) statistics {
	values, nulls := e.values[:0], int64(0)
	for i := range keys {
		if !c.HasName(keys[i].Name) {
			nulls++
			continue
		}
		start := len(values)
		values = appendName(append(values, 0, 0, 0, 0), c, keys[i].Name, nil)
		binary.LittleEndian.PutUint32(values[start:], uint32(len(values)-start-4))
		e.present[i] = 1
	}
	e.values = values
	return statistics{nulls: nulls}
}

func appendName(dst []byte, c *view.KeyColumn, name []byte, long *text.Overflow) []byte {
	switch {
	case c.Kind == view.NameBase64Kind:
		return long.Base64(dst, name)
	case utf8.Valid(name):
		return long.Text(dst, name, text.Verbatim)
	}
	return long.Text(dst, name, text.AppendEscaped)
}

func (e *encoder) appendLevels(dst, present []byte) []byte {
	e.runs = must((&rle.Encoding{BitWidth: 1}).EncodeLevels(e.runs, present))
	return appendSized(dst, e.runs)
}

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(data))), data...)
}

func dataHeader(rows int, nulls int64, encoding format.Encoding) format.PageHeader {
	return format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
		NumValues:               int32(rows),
		Encoding:                encoding,
		DefinitionLevelEncoding: format.RLE,
		RepetitionLevelEncoding: format.RLE,
		Statistics:              format.Statistics{NullCount: nulls},
	})}
}

func (e *encoder) compress(header format.PageHeader, body []byte) parquetPage {
	e.compressed = e.zstd.EncodeAll(body, e.compressed[:0])
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(body)), int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	head := marshal(&header)
	return parquetPage{stored: slices.Concat(head, e.compressed), plainBytes: len(head) + len(body), indexed: header.DataPageHeader.V.Encoding == format.RLEDictionary}
}
