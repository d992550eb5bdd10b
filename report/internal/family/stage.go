package family

import (
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A stage is one round of folding: it leads a shape to the pattern that takes it. Keys
// are counted by the same stages that later select them, so a row means its keys.
type stage struct {
	entries  []*entry // only until it has been applied
	patterns [][]byte // the shape of each entry
	routes   *trie
	// A cautious stage leaves alone the shapes that are unlike those that its patterns were made from.
	cautious bool

	// spared has the cells of the shapes that may stand out, under the hash with this seed. A later stage judges them.
	spared cellSet
	seed   uint64
}

func newStage(entries []*entry) *stage {
	s := &stage{entries: entries, routes: newTrie()}
	for i, e := range entries {
		s.patterns = append(s.patterns, []byte(keyname.JoinSegments(e.segments)))
		s.routes.insert(s.patterns[i], i)
	}
	return s
}

// route returns the index of the pattern that takes a shape, or -1.
func (s *stage) route(shape []byte) int {
	if s.spared.has(keyname.HashOf(shape, s.seed)) {
		return -1
	}
	return s.routes.find(shape, s.cautious)
}

// apply returns the pattern that takes a shape, or else the shape.
func (s *stage) apply(shape []byte) []byte {
	if i := s.route(shape); i >= 0 {
		return s.patterns[i]
	}
	return shape
}

// entries returns what folding needs to know of the sample, in an order that depends only on the shapes.
func (s *shapeSums[P]) entries() []*entry {
	entries := make([]*entry, 0, len(s.sample))
	for _, shape := range slices.Sorted(maps.Keys(s.sample)) {
		keys := s.sample[shape]
		entries = append(entries, &entry{shape.Segments(), tally{keys.Keys, keys.MemoryBytes, keys.types, keys.topShare * float64(keys.Keys)}})
	}
	return entries
}

// sampleStage returns a stage that takes at least a quarter off the sample, and so about as much off all shapes.
// If it can, it folds only the groups that are plainly open, since the rest is better judged when all of it is seen.
func (s *shapeSums[P]) sampleStage() *stage {
	isEnough := func(st *stage) bool {
		left, bytes := map[keyname.Shape]bool{}, 0
		for shape := range s.sample {
			if to := st.apply([]byte(shape)); !left[keyname.Shape(to)] {
				left[keyname.Shape(to)], bytes = true, bytes+bytesOf(len(to))
			}
		}
		return bytes <= s.bytes*3/4
	}
	st := newStage(fold(s.entries(), samplePass))
	st.cautious = true
	if !isEnough(st) {
		st = newStage(foldToFit(foldAll(st.entries), len(s.sample)/2))
	}
	all := new(s.overflow.weights)
	all.add(s.overflow.open.weights...)
	for _, keys := range s.sample {
		all.add(weight{keys.hash, keys.Keys, keys.MemoryBytes})
	}
	st.spared, st.seed = all.outliers(), s.seed
	return st
}

// reduce folds sums that have overflowed by a stage that their sample suggests.
func (s *shapeSums[P]) reduce() (*stage, *shapeSums[P]) {
	st := s.sampleStage()
	reduced, odd := s.regroup(st)
	// A few keys of another type, which the sample missed, are often the index or the counter of a family.
	if len(odd) > 0 && len(odd) <= maxOddCells {
		for cell := range odd {
			st.spared.add(cell)
		}
		s.files.Fail(reduced.close())
		reduced, _ = s.regroup(st)
	}
	reduced.files.Fail(s.files.Err())
	st.entries = nil
	return st, reduced
}

const (
	maxOddCells = cells / 8
	maxReaders  = 4
)

// regroup returns the sums of s by the shapes that st gives them. It also
// returns the cells in which a key is of another type than its pattern was made from.
func (s *shapeSums[P]) regroup(st *stage) (reduced *shapeSums[P], odd map[uint64]bool) {
	reduced, odd = newShapeSums(s.merge, s.budget, s.seed+1), map[uint64]bool{}
	var shared sync.Mutex
	var sums [][]sum[P] // of each pattern, for each reader
	var readers []func([]byte, *sum[P])
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		own := make([]sum[P], len(st.entries))
		sums, readers = append(sums, own), append(readers, func(shape []byte, keys *sum[P]) {
			i := st.route(shape)
			if i >= 0 {
				s.merge(&own[i], keys)
				if keys.types&^st.entries[i].types == 0 {
					return
				}
			}
			shared.Lock()
			defer shared.Unlock()
			if i >= 0 {
				odd[keyname.HashOf(shape, st.seed)%cells] = true
			} else {
				reduced.add(shape, keys)
			}
		})
	}
	s.each(readers...)
	for _, own := range sums {
		for i, e := range st.entries {
			if own[i].Keys > 0 {
				own[i].topShare = e.topKeys / float64(max(e.keys, 1))
				reduced.add(st.patterns[i], &own[i])
			}
		}
	}
	return reduced, odd
}
