package family

import (
	"bytes"
	"math"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A Buffer sums keys by shape for one goroutine, until [Table.Commit] takes them.
type Buffer[P any] struct {
	table   *Table[P]
	scanner keyname.Scanner
	groups  int // how many of the rows are those of groups

	// rows has one for each group, and then the shapes in the order that they came. A rare shape may have several.
	rows []sum[P]
	text []byte  // the rows' shapes, end to end
	ends []int32 // row i has text[ends[i]:ends[i+1]]
	// recent finds the rows of the latest shapes by their hashes. It is small enough to stay in the nearest cache.
	recent [1 << 11][2]recentRow

	cache *rowCache // nil if the value of a digit can decide a family
	// credit falls with each miss of the cache. Below 0, it is not worth trying until the next commit.
	credit int

	// Prepare moves to outside the rows whose rank is over limit, which was the table's at the last commit.
	outside block[P]
	limit   uint64
}

type recentRow struct {
	tag uint32 // a part of the hash, never 0
	row int32
}

// NewBuffer returns an empty buffer. Several can be filled at once, also while t commits another.
func (t *Table[P]) NewBuffer() *Buffer[P] {
	b := &Buffer[P]{table: t, scanner: keyname.NewScanner(t.options.Separator, t.options.Depth), groups: len(t.groups)}
	if !t.digitsMatter {
		b.cache = new(rowCache)
	}
	b.reset()
	return b
}

func (b *Buffer[P]) reset() {
	b.rows = append(b.rows[:0], make([]sum[P], b.groups)...)
	b.ends = append(b.ends[:0], make([]int32, b.groups+1)...)
	b.text, b.limit = b.text[:0], b.table.shapes.limit
	clear(b.recent[:])
	b.credit = -1
	if b.cache != nil {
		b.credit = cacheSlots
		b.cache.forget()
	}
}

// Add counts one key. It returns the payload for the caller to add that key to, before the next call.
func (b *Buffer[P]) Add(name []byte, typ parser.Type, stats *report.Stats) *P {
	const hitWorth = 3 // a hit saves about what so many misses cost
	var number int
	if b.credit < 0 || !isCacheable(name) {
		number = b.rowOf(name)
	} else if number = b.cache.find(name); number >= 0 {
		b.credit += hitWorth
	} else {
		number = b.rowToCache(name)
	}
	row := &b.rows[number]
	row.addKey(typ, stats)
	return &row.payload
}

// Prepare does the part of [Table.Commit] that can run in parallel. It may follow the last Add of a batch.
func (b *Buffer[P]) Prepare() {
	for i := b.groups; i < len(b.rows) && b.limit < math.MaxUint64; i++ {
		if hash, rank := rankOf(b.shape(i), 0); rank > b.limit {
			b.outside.add(b.shape(i), hash, &b.rows[i])
			b.rows[i].Keys = 0
		}
	}
}

// rowToCache is rowOf for a name that the cache has just missed.
func (b *Buffer[P]) rowToCache(name []byte) int {
	b.credit--
	row := b.rowOf(name)
	// Names that differ only in their digits have one shape, unless some digit is kept, as in v2. Many shapes come only once.
	if b.rows[row].Keys > 0 && keyname.KindsIn(b.shape(row))&keyname.Digit == 0 {
		b.cache.remember(row)
	}
	return row
}

func (b *Buffer[P]) shape(row int) []byte { return b.text[b.ends[row]:b.ends[row+1]] }

// rowOf returns the index of a row for name, which it makes if need be.
func (b *Buffer[P]) rowOf(name []byte) int {
	if b.groups > 0 {
		if group := b.table.matcher.First(name); group >= 0 {
			return group
		}
	}
	b.text = slices.Grow(b.text, keyname.ScanRoom)
	marked, spanning := b.scanner.Scan(b.text[len(b.text):], name)

	hash := keyname.HashOf(marked, uint64(spanning))
	pair, tag := &b.recent[hash%uint64(len(b.recent))], uint32(hash>>32)|1
	for i := range pair {
		if row := int(pair[i].row); pair[i].tag == tag && bytes.Equal(b.shape(row), marked) && b.rows[row].spanning == spanning {
			return row
		}
	}
	row := len(b.rows)
	pair[0], pair[1] = recentRow{tag, int32(row)}, pair[0]
	b.text = b.text[:len(b.text)+len(marked)]
	if row == cap(b.rows) {
		b.rows = slices.Grow(b.rows, row) // append's smaller steps leave garbage faster than it is collected
	}
	b.rows, b.ends = append(b.rows, sum[P]{}), append(b.ends, int32(len(b.text)))
	b.rows[row].spanning = spanning
	return row
}
