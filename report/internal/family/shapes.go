package family

import (
	"cmp"
	"math"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// shapeSums sum keys by shape. Memory holds the shapes whose rank is below a limit, which falls
// whenever they outgrow the budget. So they are a sample that does not depend on the order of
// the keys, and their sums are whole. The keys of all other shapes go to the overflow.
type shapeSums[P any] struct {
	merge func(into, from *sum[P])
	seed  uint64 // of the hash

	sample        map[keyname.Shape]*sum[P]
	bytes, budget int // of the sample, as bytesOf counts them
	limit         uint64

	files    spool.Set
	overflow *overflow[P] // nil while the sample has every shape
}

func newShapeSums[P any](merge func(into, from *sum[P]), budget int, seed uint64) *shapeSums[P] {
	return &shapeSums[P]{merge: merge, seed: seed, sample: map[keyname.Shape]*sum[P]{}, budget: budget, limit: math.MaxUint64}
}

// bytesOf is about what a shape takes in memory, without its payload, which must not change the families.
func bytesOf(length int) int { return 170 + length }

func (s *shapeSums[P]) add(shape []byte, keys *sum[P]) {
	if s.overflow != nil && s.divert(shape, keys) {
		return
	}
	into := s.sample[keyname.Shape(shape)]
	if into == nil {
		into = new(sum[P])
		s.sample[keyname.Shape(shape)], s.bytes = into, s.bytes+bytesOf(len(shape))
	}
	s.merge(into, keys)
	for s.bytes > s.budget {
		s.thin()
	}
}

// divert moves keys to the overflow if their shape is not in the sample, and reports whether it did.
func (s *shapeSums[P]) divert(shape []byte, keys *sum[P]) bool {
	hash := keyname.HashOf(shape, s.seed)
	// A shape that is a pattern already ranks before all others, so that a sample shows what is known.
	rank := hash >> 1
	if !keyname.IsFolded(shape) {
		rank |= 1 << 63
	}
	if rank < s.limit {
		return false
	}
	s.overflow.add(shape, hash, keys)
	return true
}

// thin drops about a quarter of the sample.
func (s *shapeSums[P]) thin() {
	if s.overflow == nil {
		s.overflow = newOverflow[P](&s.files)
	}
	s.limit -= (s.limit&(1<<63-1))/4 + 1
	for shape, keys := range s.sample {
		if s.divert([]byte(shape), keys) {
			delete(s.sample, shape)
			s.bytes -= bytesOf(len(shape))
		}
	}
}

// each passes all keys to one of the visitors, which run in parallel. A shape
// may come many times, and is valid only during the call.
func (s *shapeSums[P]) each(visitors ...func(shape []byte, keys *sum[P])) {
	for shape, keys := range s.sample {
		visitors[0]([]byte(shape), keys)
	}
	if s.overflow != nil {
		s.overflow.each(visitors)
	}
}

// close frees the file, and returns the first error that it had.
func (s *shapeSums[P]) close() error { return cmp.Or(s.files.Err(), s.files.Close()) }
