package keys

import (
	"slices"
	"sort"
)

// A topList keeps the items of the highest ranks, in order. Of equal ones it keeps the earliest.
type topList[T any] struct {
	size  int
	ranks []int64
	items []T
}

// offer calls build only if the list takes the item.
func (l *topList[T]) offer(rank int64, build func() T) {
	if len(l.ranks) == l.size {
		last := l.size - 1
		if last < 0 || rank <= l.ranks[last] {
			return
		}
		l.ranks, l.items = l.ranks[:last], l.items[:last]
	}
	at := sort.Search(len(l.ranks), func(i int) bool { return l.ranks[i] < rank })
	l.ranks, l.items = slices.Insert(l.ranks, at, rank), slices.Insert(l.items, at, build())
}

func (l *topList[T]) list() []T {
	return append([]T{}, l.items...)
}
