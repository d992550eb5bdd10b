package formats

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var (
	errDamagedParquet = errors.New("the Parquet file is damaged or cut short")
	errOtherParquet   = errors.New("the Parquet file was not written by rdblens; export its columns db, key and key_base64 as CSV or JSON")
)

// ReadParquet passes each row of a listing by [KeysParquet] to visit: the cells of those wanted columns
// that it has, which must hold names or numbers. A null is "". It reads only the layout that this package
// writes, since linking parquet-go's reader would add 5 MB to the memory of every command.
func ReadParquet(file *io.SectionReader, wanted []string, visit func(titles, cells []string) error) error {
	footer, err := readFooter(file)
	if err != nil {
		return err
	}
	decompressor := must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)))
	defer decompressor.Close()
	for _, group := range footer.RowGroups {
		var titles []string
		var columns []*chunkReader
		for i, column := range group.Columns[:min(len(group.Columns), len(footer.Schema)-1)] {
			if schema := &footer.Schema[i+1]; slices.Contains(wanted, schema.Name) {
				pages := bufio.NewReader(io.NewSectionReader(file, column.MetaData.DataPageOffset, column.MetaData.TotalCompressedSize))
				titles, columns = append(titles, schema.Name), append(columns, &chunkReader{pages: pages, schema: schema, zstd: decompressor})
			}
		}
		cells := make([]string, len(columns))
		for range group.NumRows {
			for i, column := range columns {
				for len(column.cells) == 0 {
					if !column.readPage() {
						return errDamagedParquet
					}
				}
				cells[i], column.cells = column.cells[0], column.cells[1:]
			}
			if err := visit(titles, cells); err != nil {
				return err
			}
		}
	}
	return nil
}

func readFooter(file *io.SectionReader) (*format.FileMetaData, error) {
	var end [8]byte
	if _, err := file.ReadAt(end[:], file.Size()-8); err != nil || string(end[4:]) != magic {
		return nil, errDamagedParquet
	}
	length, footer := int64(binary.LittleEndian.Uint32(end[:])), new(format.FileMetaData)
	stored, err := io.ReadAll(io.NewSectionReader(file, file.Size()-8-length, length))
	switch {
	case err != nil || thrift.Unmarshal(new(thrift.CompactProtocol), stored, footer) != nil || len(footer.Schema) == 0:
		return nil, errDamagedParquet
	case !strings.HasPrefix(footer.CreatedBy, "rdblens "):
		return nil, errOtherParquet
	}
	return footer, nil
}

// A chunkReader reads the data pages of one column of a row group.
type chunkReader struct {
	pages  *bufio.Reader
	schema *format.SchemaElement
	zstd   *zstd.Decoder
	cells  []string // what is left of the current page
}

// readPage reports whether there was a sound one.
func (c *chunkReader) readPage() bool {
	var header format.PageHeader
	if thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(c.pages)).Decode(&header) != nil {
		return false
	}
	stored, err := io.ReadAll(io.LimitReader(c.pages, int64(header.CompressedPageSize)))
	if err != nil || header.CRC != 0 && header.CRC != int32(crc32.ChecksumIEEE(stored)) {
		return false
	}
	body, err := c.zstd.DecodeAll(stored, nil)
	page := &header.DataPageHeader.V
	if err != nil || page.NumValues > groupRows {
		return false
	}
	present := slices.Repeat([]byte{1}, max(0, int(page.NumValues)))
	if c.schema.RepetitionType.V == format.Optional {
		levels, ok := cutSized(&body)
		if present, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, levels); !ok || err != nil {
			return false
		}
	}
	if page.Encoding == format.RLEDictionary { // its dictionary is 0, 1, 2 and so on
		indexes, err := new(rle.DictionaryEncoding).DecodeInt32(nil, body)
		if body = nil; err != nil {
			return false
		}
		for _, n := range indexes {
			body = binary.LittleEndian.AppendUint64(body, uint64(n))
		}
	}
	for i := range int(page.NumValues) {
		cell, ok := "", i < len(present)
		if ok && present[i] == 1 {
			cell, ok = c.cutValue(&body)
		}
		if !ok {
			return false
		}
		c.cells = append(c.cells, cell)
	}
	return true
}

func (c *chunkReader) cutValue(body *[]byte) (string, bool) {
	if c.schema.Type.V == format.ByteArray {
		value, ok := cutSized(body)
		return string(value), ok
	}
	if len(*body) < 8 {
		return "", false
	}
	n := binary.LittleEndian.Uint64(*body)
	*body = (*body)[8:]
	return strconv.FormatInt(int64(n), 10), true
}

// cutSized undoes appendSized.
func cutSized(body *[]byte) (data []byte, ok bool) {
	if len(*body) < 4 || uint64(binary.LittleEndian.Uint32(*body)) > uint64(len(*body)-4) {
		return nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(*body))
	data, *body = (*body)[4:end], (*body)[end:]
	return data, true
}
