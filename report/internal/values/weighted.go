package values

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// A Sample uses priority sampling (Duffield, Lund and Thorup). A key's priority is its weight divided by
// a number between 0 and 1 that its name decides, and a sample holds the highest priorities that
// fit its budget. So the sample depends only on the keys, not on their order, and samples merge.
// A key that is heavier than the highest priority left out is in the sample for certain.

// Draw returns a key's number above 0 and up to 1, by which its weight is divided.
func Draw(db int, name []byte) float64 {
	return fraction(xxhash.Sum64(name) + uint64(db)*goldenRatio)
}

// A SampleItem is one value that is offered to a Sample, or that a SampleSet holds.
type SampleItem[T any] struct {
	Value  T
	Weight float64
	Draw   float64
	Size   int // what it takes of the budget
	// StandsFor is, in a SampleSet, the number of offered values that it represents: 1 if it was certain to be sampled.
	StandsFor float64

	priority float64
}

// A Sample holds the items of the highest priority whose sizes fit its Budget.
type Sample[T any] struct {
	Budget int

	items lowestFirst[T]
	used  int
	// threshold holds the bits of the highest priority that has been left out.
	threshold atomic.Uint64
}

// Wants reports whether Add would take an item now. One that it refuses, it will always refuse.
// Unlike the other methods, it may be called from any goroutine at any time.
func (s *Sample[T]) Wants(weight, draw float64) bool {
	return weight/draw > math.Float64frombits(s.threshold.Load())
}

// Add offers items to the sample.
func (s *Sample[T]) Add(items ...SampleItem[T]) {
	for _, item := range items {
		if s.Wants(item.Weight, item.Draw) {
			item.priority = item.Weight / item.Draw
			s.items = append(s.items, item)
			heap.Fix(&s.items, len(s.items)-1)
			s.used += item.Size
			s.shrink()
		}
	}
}

// shrink drops the lowest items while the sample is over its budget, or they are under its threshold.
func (s *Sample[T]) shrink() {
	for len(s.items) > 0 && (s.used > s.Budget || !s.Wants(s.items[0].Weight, s.items[0].Draw)) {
		s.used -= s.items[0].Size
		s.raiseThreshold(math.Float64bits(s.items[0].priority))
		heap.Pop(&s.items)
	}
}

// raiseThreshold relies on positive numbers being in the order of their bits.
func (s *Sample[T]) raiseThreshold(bits uint64) {
	s.threshold.Store(max(s.threshold.Load(), bits))
}

// Merge makes s the sample of all that either has been offered.
func (s *Sample[T]) Merge(other *Sample[T]) {
	s.raiseThreshold(other.threshold.Load())
	s.shrink()
	s.Add(other.items...)
}

// Set returns what the sample holds.
func (s *Sample[T]) Set() SampleSet[T] {
	set := SampleSet[T](slices.Clone(s.items))
	slices.SortFunc(set, func(a, b SampleItem[T]) int { return cmp.Compare(b.priority, a.priority) })
	set.setThreshold(math.Float64frombits(s.threshold.Load()))
	return set
}

// lowestFirst is a [heap.Interface].
type lowestFirst[T any] []SampleItem[T]

func (h lowestFirst[T]) Len() int           { return len(h) }
func (h lowestFirst[T]) Less(i, j int) bool { return h[i].priority < h[j].priority }
func (h lowestFirst[T]) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *lowestFirst[T]) Push(item any)     { *h = append(*h, item.(SampleItem[T])) }

// Pop returns nothing, to spare an allocation: its caller has already looked at the item.
func (h *lowestFirst[T]) Pop() any {
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return nil
}
