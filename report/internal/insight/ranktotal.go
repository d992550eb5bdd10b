package insight

import (
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// rivals are kinds that remove the same bytes of a family, so that only the largest of them counts.
// Those of the first set shrink the values, and those of the second what a server adds to them.
var rivals = [][]report.AdviceKind{
	{report.AdviceCompressValues, report.AdviceDuplicateValues, report.AdviceBinaryValues},
	{report.AdviceEncodingLimits, report.AdviceBucketSmallKeys, report.AdviceUpgrade},
}

// A total adds up items that may overlap, which they do only within a family.
// There, each kind frees its share of what the others leave, unless they are rivals.
type total struct {
	memory map[report.Pattern]int64 // of each family, with its part of the keyspace tables
	shares map[report.Pattern]shares
	left   int64 // of the whole memory
}

// shares are what the items so far would free of one family, each kind alone.
type shares map[report.AdviceKind]float64

// newTotal returns an empty total of advice on r.
func newTotal(r *report.Report) *total {
	t := &total{memory: map[report.Pattern]int64{}, shares: map[report.Pattern]shares{}, left: WholeMemory(r)}
	tableBytesPerKey := float64(r.KeyspaceTableBytes) / float64(max(1, r.Totals.Keys))
	for i := range r.Families {
		f := &r.Families[i]
		t.memory[f.Pattern] = f.MemoryBytes + int64(tableBytesPerKey*float64(f.Keys))
	}
	return t
}

// add counts an item, and returns what it frees beyond the earlier ones.
func (t *total) add(item *report.Advice) int64 {
	kind := item.Kind
	if kind == report.AdviceStuckGroup { // a group and a stream's old entries are different bytes, so their shares add
		kind = report.AdviceTrim
	}
	var overlap float64
	for _, saving := range item.Families {
		memory := float64(max(t.memory[saving.Pattern], saving.SavesBytes, 1))
		if t.shares[saving.Pattern] == nil {
			t.shares[saving.Pattern] = shares{}
		}
		s, share := t.shares[saving.Pattern], float64(saving.SavesBytes)/memory
		before := s.left()
		s[kind] += share
		overlap += memory * (share - (before - s.left()))
	}
	adds := min(t.left, max(0, item.SavesBytes-int64(overlap+0.5)))
	t.left -= adds
	return adds
}

// left returns the share of the family that remains.
func (s shares) left() float64 {
	freed := shares{}
	for kind, share := range s {
		if i := slices.IndexFunc(rivals, func(set []report.AdviceKind) bool { return slices.Contains(set, kind) }); i >= 0 {
			kind = rivals[i][0]
		}
		freed[kind] = max(freed[kind], share)
	}
	left := 1.0
	for _, share := range slices.Sorted(maps.Values(freed)) { // a fixed order gives a fixed rounding
		left *= max(0, 1-share)
	}
	return left
}
