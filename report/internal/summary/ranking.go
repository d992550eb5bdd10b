package summary

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A rankedKey is a key in one or more rankings. It never changes, so goroutines share it.
type rankedKey struct {
	row    report.Key
	name   string // the bytes that row holds
	offset int64  // orders keys whose names are cut alike
}

func newRankedKey(row report.Key, offset int64) *rankedKey {
	k := &rankedKey{row: row, name: row.Key, offset: offset}
	if row.KeyBase64 != nil {
		k.name = string(row.KeyBase64)
	}
	return k
}

func (k *rankedKey) nameBytes() int { return len(k.row.Key) + len(k.row.KeyBase64) }

// An entry is a key with the value that one ranking orders it by.
type entry struct {
	value int64
	*rankedKey
}

// compareEntries puts the larger value first.
func compareEntries(a, b entry) int {
	if a.value != b.value {
		return cmp.Compare(b.value, a.value)
	}
	return cmp.Or(
		cmp.Compare(a.row.DB, b.row.DB), cmp.Compare(a.name, b.name),
		cmp.Compare(a.row.Source, b.row.Source), cmp.Compare(a.offset, b.offset))
}

// A ranking keeps the largest keys by one measure.
type ranking struct {
	scan.Top[entry]
	nameBytes int

	threshold entry // a key enters only if it sorts before this
	// The first 16 bytes of the threshold's name, as sortWords gives them.
	nameHigh, nameLow uint64
}

func newRanking(size int) ranking {
	r := ranking{Top: scan.NewTop(size, compareEntries), threshold: entry{-1, new(rankedKey)}}
	if size == 0 {
		r.threshold.value = math.MaxInt64
	}
	return r
}

// sortWords returns the first 16 bytes of a name as numbers that sort as they do.
func sortWords(name []byte) (high, low uint64) {
	first, second := keyname.FirstWords(name)
	return bits.ReverseBytes64(first), bits.ReverseBytes64(second)
}

// mayAdmit rejects nearly every key, before a row is made for it. Most keys tie with the threshold by
// some measure, so it compares value and name as one long number, without a branch. It takes
// the key to be of the threshold's database, since those of a dump ascend and an earlier one wins a tie.
func (r *ranking) mayAdmit(value int64, nameHigh, nameLow uint64) bool {
	_, behind := bits.Sub64(r.nameLow, nameLow, 0)
	_, behind = bits.Sub64(r.nameHigh, nameHigh, behind)
	return value-int64(behind) >= r.threshold.value
}

// admits is mayAdmit for a key that has passed it, and looks at the whole name.
func (r *ranking) admits(value int64, k *scan.Key) bool {
	switch last := r.threshold; {
	case value != last.value:
		return value > last.value
	case k.DB != last.row.DB:
		return k.DB < last.row.DB
	default:
		return string(k.Key) <= last.name || len(k.Key) > report.MaxKeyBytes
	}
}

func (r *ranking) offer(e entry) {
	if compareEntries(e, r.threshold) >= 0 {
		return
	}
	r.nameBytes += e.nameBytes()
	if leftOut, ok := r.Offer(e); ok {
		r.nameBytes -= leftOut.nameBytes()
	}
	if last, full := r.Last(); full {
		r.threshold = last
		r.nameHigh, r.nameLow = sortWords([]byte(last.name))
	}
}

func (r *ranking) add(other *ranking) {
	for _, e := range other.Items() {
		r.offer(e)
	}
}

// follow empties r, and has it gather only the keys that can still enter whole.
func (r *ranking) follow(whole *ranking) {
	r.Clear()
	r.nameBytes, r.threshold, r.nameHigh, r.nameLow = 0, whole.threshold, whole.nameHigh, whole.nameLow
}

// shorten keeps the first size keys.
func (r *ranking) shorten(size int) {
	shorter := newRanking(size)
	shorter.add(r)
	*r = shorter
}

// rows returns the keys in order.
func (r *ranking) rows() []report.Key {
	rows := make([]report.Key, 0, len(r.Items()))
	for _, e := range r.Sorted() {
		rows = append(rows, e.row)
	}
	return rows
}
