package summary

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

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

// A tieBreak orders keys of equal value as compareEntries does, as far as the first 16 bytes of their names do.
type tieBreak struct {
	db, nameHigh, nameLow uint64
}

func tieBreakOf(db int, name []byte) tieBreak {
	first, second := keyname.FirstWords(name)
	return tieBreak{uint64(db), bits.ReverseBytes64(first), bits.ReverseBytes64(second)}
}

// A ranking keeps the largest keys by one measure.
type ranking struct {
	size      int
	entries   []entry // once it is full, a heap with the last entry on top
	nameBytes int

	threshold    entry // a key enters only if it sorts before this
	thresholdTie tieBreak
}

func newRanking(size int) ranking {
	if size == 0 {
		return ranking{threshold: entry{value: math.MaxInt64, rankedKey: new(rankedKey)}}
	}
	return ranking{size: size, threshold: entry{value: -1, rankedKey: new(rankedKey)}}
}

// mayAdmit rejects nearly every key, before a row is made for it. Most keys tie with the
// threshold by some measure, so it compares value and tie-break as one long number, without a branch.
func (r *ranking) mayAdmit(value int64, tie *tieBreak) bool {
	_, behind := bits.Sub64(r.thresholdTie.nameLow, tie.nameLow, 0)
	_, behind = bits.Sub64(r.thresholdTie.nameHigh, tie.nameHigh, behind)
	_, behind = bits.Sub64(r.thresholdTie.db, tie.db, behind)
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
	if r.size == 0 || compareEntries(e, r.threshold) >= 0 {
		return
	}
	r.nameBytes += e.nameBytes()
	if len(r.entries) == r.size {
		r.nameBytes -= r.entries[0].nameBytes()
		r.entries[0] = e
		r.siftDown()
	} else {
		r.entries = append(r.entries, e)
		if len(r.entries) < r.size {
			return
		}
		slices.SortFunc(r.entries, func(a, b entry) int { return compareEntries(b, a) })
	}
	r.threshold = r.entries[0]
	r.thresholdTie = tieBreakOf(r.threshold.row.DB, []byte(r.threshold.name))
}

// absorb moves other's keys into r, and leaves other to gather only keys that can still enter r.
func (r *ranking) absorb(other *ranking) {
	r.merge(other)
	clear(other.entries)
	other.entries, other.nameBytes = other.entries[:0], 0
	other.threshold, other.thresholdTie = r.threshold, r.thresholdTie
}

func (r *ranking) merge(other *ranking) {
	for _, e := range other.entries {
		r.offer(e)
	}
}

// shorten keeps the first size keys.
func (r *ranking) shorten(size int) {
	shorter := newRanking(size)
	shorter.merge(r)
	*r = shorter
}

// rows returns the keys in order.
func (r *ranking) rows() []report.Key {
	rows := make([]report.Key, len(r.entries))
	for i, e := range slices.SortedFunc(slices.Values(r.entries), compareEntries) {
		rows[i] = e.row
	}
	return rows
}

// siftDown restores the heap after its top has been replaced.
func (r *ranking) siftDown() {
	h := r.entries
	for parent, child := 0, 1; child < len(h); parent, child = child, 2*child+1 {
		if child+1 < len(h) && compareEntries(h[child+1], h[child]) > 0 {
			child++
		}
		if compareEntries(h[child], h[parent]) <= 0 {
			return
		}
		h[parent], h[child] = h[child], h[parent]
	}
}
