package export

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// An idTable holds rows that start with a stream ID, in ascending order. There can be
// more than fit in memory, so it keeps the first ID of each page, and reads one page at a time.
type idTable struct {
	rows      *spool.Spool
	rowBytes  int
	count     int
	pageStart []parser.StreamID

	page       []byte
	pageNumber int // of page, if that is not empty
}

const (
	idBytes  = 16
	pageRows = 256
)

// newIDTable returns a table whose rows have so many numbers after the ID.
func newIDTable(spools *spool.Set, numbers int) *idTable {
	rowBytes := idBytes + 8*numbers
	return &idTable{rows: spools.New(smallSpool), rowBytes: rowBytes, page: make([]byte, 0, pageRows*rowBytes)}
}

func (t *idTable) reset() {
	t.rows.Reset()
	t.count, t.pageStart, t.page = 0, t.pageStart[:0], t.page[:0]
}

// add must not follow find or row, until the next reset.
func (t *idTable) add(id parser.StreamID, numbers ...int64) {
	if t.count%pageRows == 0 {
		t.pageStart = append(t.pageStart, id)
		t.rows.MakeRoom()
	}
	t.count++
	t.rows.Buf = binary.LittleEndian.AppendUint64(t.rows.Buf, id.Ms)
	t.rows.Buf = binary.LittleEndian.AppendUint64(t.rows.Buf, id.Seq)
	for _, n := range numbers {
		t.rows.Buf = binary.LittleEndian.AppendUint64(t.rows.Buf, uint64(n))
	}
}

// An idRow is valid until the next call on its table.
type idRow []byte

func (r idRow) id() parser.StreamID {
	return parser.StreamID{Ms: binary.LittleEndian.Uint64(r), Seq: binary.LittleEndian.Uint64(r[8:])}
}

func (r idRow) number(i int) int64 {
	return int64(binary.LittleEndian.Uint64(r[idBytes+8*i:]))
}

func (t *idTable) row(i int) idRow {
	if number := i / pageRows; len(t.page) == 0 || number != t.pageNumber {
		t.page, t.pageNumber = t.page[:min(pageRows, t.count-number*pageRows)*t.rowBytes], number
		t.rows.Fill(t.page, int64(number)*pageRows*int64(t.rowBytes))
	}
	return t.page[i%pageRows*t.rowBytes:]
}

func (t *idTable) find(id parser.StreamID) (idRow, bool) {
	number, exact := slices.BinarySearchFunc(t.pageStart, id, parser.StreamID.Compare)
	if !exact {
		number--
	}
	if number < 0 {
		return nil, false
	}
	first := number * pageRows
	i, found := sort.Find(min(pageRows, t.count-first), func(i int) int { return id.Compare(t.row(first + i).id()) })
	if !found {
		return nil, false
	}
	return t.row(first + i), true
}
