package family

import "slices"

// cells is how many sets the shapes are divided into, by their hashes. More would not stay in a core's cache.
const cells = 1 << 14

// weights sum keys by cell. They show where a frequent or heavy shape is, which a sample would miss.
type weights [cells]struct{ keys, memory int64 }

// A weight is some keys of the shape that has a hash.
type weight struct {
	hash         uint64
	keys, memory int64
}

// add takes many at a time, since the processor then waits for several cells at once.
func (w *weights) add(list ...weight) {
	for _, from := range list {
		cell := &w[from.hash%cells]
		cell.keys, cell.memory = cell.keys+from.keys, cell.memory+from.memory
	}
}

// A cellSet has a bit for each cell.
type cellSet [cells / 64]uint64

func (s *cellSet) add(hash uint64)      { s[hash%cells/64] |= 1 << (hash % 64) }
func (s *cellSet) has(hash uint64) bool { return s[hash%cells/64]&(1<<(hash%64)) != 0 }

// outliers returns the cells that have far more keys, or memory, than most. They are under half of those in use.
func (w *weights) outliers() (outliers cellSet) {
	var keys, memory []int64
	for _, cell := range w {
		if cell.keys > 0 {
			keys, memory = append(keys, cell.keys), append(memory, cell.memory)
		}
	}
	twiceUpperQuartile := func(sums []int64) int64 {
		slices.Sort(sums)
		return 2 * sums[len(sums)*3/4]
	}
	frequent, heavy := max(twiceUpperQuartile(keys), frequentKeys), max(twiceUpperQuartile(memory), minHeavyValue)
	for i, cell := range w {
		if cell.keys >= frequent || cell.memory >= heavy {
			outliers.add(uint64(i))
		}
	}
	return outliers
}
