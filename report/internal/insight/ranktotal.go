package insight

import "github.com/rdblens/rdblens/report"

// A total adds up items that may overlap. Items overlap only within a family.
// There, each frees its share of what the others leave, with two exceptions:
// trims and groups remove different things, so their shares add; and packing,
// buckets and an upgrade all remove the same overhead, so only the largest counts.
type total struct {
	memory map[string]int64 // of each family, with its part of the keyspace tables
	shares map[string]*shares
}

// shares are what the items so far would free of one family, each class of them alone.
type shares struct {
	removed, idle, compressed, deduplicated float64
	packed, bucketed, upgraded              float64
}

// newTotal returns an empty total of advice on r.
func newTotal(r *report.Report) *total {
	t := &total{memory: map[string]int64{}, shares: map[string]*shares{}}
	tableBytesPerKey := float64(r.KeyspaceTableBytes) / float64(max(1, r.Totals.Keys))
	for i := range r.Families {
		f := &r.Families[i]
		t.memory[f.Pattern] = f.MemoryBytes + int64(tableBytesPerKey*float64(f.Keys))
	}
	return t
}

// add counts an item, and returns what it frees beyond the earlier ones.
func (t *total) add(item *report.Advice) int64 {
	var overlap float64
	for _, saving := range item.Families {
		memory := float64(max(t.memory[saving.Pattern], saving.SavesBytes, 1))
		if t.shares[saving.Pattern] == nil {
			t.shares[saving.Pattern] = new(shares)
		}
		s, share := t.shares[saving.Pattern], float64(saving.SavesBytes)/memory
		before := s.left()
		*s.of(item.Kind) += share
		overlap += memory * (share - (before - s.left()))
	}
	return max(0, item.SavesBytes-int64(overlap+0.5))
}

func (s *shares) of(kind report.AdviceKind) *float64 {
	switch kind {
	case report.AdviceIdleKeys:
		return &s.idle
	case report.AdviceCompressValues:
		return &s.compressed
	case report.AdviceDuplicateValues:
		return &s.deduplicated
	case report.AdviceEncodingLimits:
		return &s.packed
	case report.AdviceBucketSmallKeys:
		return &s.bucketed
	case report.AdviceUpgrade:
		return &s.upgraded
	default:
		return &s.removed
	}
}

// left returns the share of the family that remains.
func (s *shares) left() float64 {
	left := 1.0
	for _, freed := range []float64{s.removed, s.idle, s.compressed, s.deduplicated, max(s.packed, s.bucketed, s.upgraded)} {
		left *= max(0, 1-freed)
	}
	return left
}
