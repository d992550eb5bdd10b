package family

import (
	"cmp"
	"math"

	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// shapeSums sum keys by shape. Memory holds the shapes whose rank is within a limit, which falls
// whenever they outgrow the budget. So they are a sample that does not depend on the order of
// the keys, and their sums are whole. The keys of all other shapes go to the overflow.
type shapeSums[P any] struct {
	merge func(into, from *sum[P])
	seed  uint64 // of the hash

	sample        map[keyname.Shape]*sampled[P]
	bytes, budget int // of the sample, as bytesOf counts them
	limit         uint64

	files    spool.Set
	overflow *overflow[P] // nil while the sample has every shape
}

// sampled are the keys of a shape in the sample.
type sampled[P any] struct {
	sum[P]
	hash, rank uint64
}

func newShapeSums[P any](merge func(into, from *sum[P]), budget int, seed uint64) *shapeSums[P] {
	return &shapeSums[P]{merge: merge, seed: seed, sample: map[keyname.Shape]*sampled[P]{}, budget: budget, limit: math.MaxUint64}
}

// bytesOf is about what a shape takes in memory, without its payload, which must not change the families.
func bytesOf(length int) int { return 170 + length }

// rankOf returns the hash of a shape, and its rank. One that is a pattern already ranks before all others, so that a sample shows what is known.
func rankOf(shape []byte, seed uint64) (hash, rank uint64) {
	hash = keyname.HashOf(shape, seed)
	if keyname.IsFolded(shape) {
		return hash, hash >> 1
	}
	return hash, hash>>1 | 1<<63
}

func (s *shapeSums[P]) add(shape []byte, keys *sum[P]) {
	into := s.sample[keyname.Shape(shape)]
	if into == nil {
		hash, rank := rankOf(shape, s.seed)
		if rank > s.limit {
			s.overflow.add(shape, hash, keys)
			return
		}
		into = &sampled[P]{hash: hash, rank: rank}
		s.sample[keyname.Shape(shape)], s.bytes = into, s.bytes+bytesOf(len(shape))
	}
	s.merge(&into.sum, keys)
	for s.bytes > s.budget && s.limit > 0 {
		s.thin()
	}
}

// thin moves about a quarter of the sample to the overflow.
func (s *shapeSums[P]) thin() {
	if s.overflow == nil {
		s.overflow = newOverflow[P](&s.files)
	}
	s.limit -= (s.limit&(1<<63-1))/4 + 1 // the patterns are the lower half
	for shape, keys := range s.sample {
		if keys.rank > s.limit {
			s.overflow.add([]byte(shape), keys.hash, &keys.sum)
			delete(s.sample, shape)
			s.bytes -= bytesOf(len(shape))
		}
	}
}

// each passes all keys to one of the visitors, which run in parallel. A shape
// may come many times, and is valid only during the call.
func (s *shapeSums[P]) each(visitors ...func(shape []byte, keys *sum[P])) {
	for shape, keys := range s.sample {
		visitors[0]([]byte(shape), &keys.sum)
	}
	if s.overflow != nil {
		s.overflow.each(visitors)
	}
}

// close frees the file, and returns the first error that it had.
func (s *shapeSums[P]) close() error { return cmp.Or(s.files.Err(), s.files.Close()) }
