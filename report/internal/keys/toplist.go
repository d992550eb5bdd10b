package keys

import (
	"cmp"

	"github.com/rdblens/rdblens/report/internal/scan"
)

// A topList is a [scan.Top] of items by their ranks, the highest first. Of equal ones it keeps the earliest.
type topList[T any] struct {
	size   int
	top    scan.Top[ranked[T]]
	offers int64
}

type ranked[T any] struct {
	rank, offer int64
	item        *T
}

// offer calls build only if the list takes the item.
func (l *topList[T]) offer(rank int64, build func() T) {
	if l.offers++; l.offers == 1 {
		l.top = scan.NewTop(l.size, func(a, b ranked[T]) int { return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.offer, b.offer)) })
	}
	if l.top.Admits(ranked[T]{rank: rank, offer: l.offers}) {
		l.top.Offer(ranked[T]{rank, l.offers, new(build())})
	}
}

func (l *topList[T]) list() []T {
	items := []T{}
	for _, r := range l.top.Sorted() {
		items = append(items, *r.item)
	}
	return items
}
