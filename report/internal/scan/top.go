package scan

import "slices"

// A Top keeps the first items of an order, however many it is offered.
type Top[T any] struct {
	size    int
	compare func(a, b T) int
	items   []T // once it is full, a heap with the last item on top
}

// NewTop returns an empty Top that keeps size items.
func NewTop[T any](size int, compare func(a, b T) int) Top[T] {
	return Top[T]{size: size, compare: compare}
}

// Last returns the item that the next to enter would displace, if there is one.
func (t *Top[T]) Last() (last T, full bool) {
	if t.size == 0 || len(t.items) < t.size {
		return last, false
	}
	return t.items[0], true
}

// Admits reports whether Offer would keep the item, so that a costly part of it need only be made then.
func (t *Top[T]) Admits(item T) bool {
	return len(t.items) < t.size || t.size > 0 && t.compare(item, t.items[0]) < 0
}

// Offer keeps the item if it is among the first. It returns the item that is left out, if one is.
func (t *Top[T]) Offer(item T) (leftOut T, ok bool) {
	switch {
	case !t.Admits(item):
		return item, true
	case len(t.items) == t.size:
		leftOut, t.items[0] = t.items[0], item
		t.siftDown()
		return leftOut, true
	}
	if t.items = append(t.items, item); len(t.items) == t.size {
		slices.SortFunc(t.items, func(a, b T) int { return t.compare(b, a) })
	}
	return leftOut, false
}

// Items returns the items in no particular order, until the next change.
func (t *Top[T]) Items() []T { return t.items }

// Sorted returns the items in order.
func (t *Top[T]) Sorted() []T { return slices.SortedFunc(slices.Values(t.items), t.compare) }

// Clear drops all items.
func (t *Top[T]) Clear() {
	clear(t.items)
	t.items = t.items[:0]
}

// siftDown restores the heap after its top has been replaced.
func (t *Top[T]) siftDown() {
	h := t.items
	for parent, child := 0, 1; child < len(h); parent, child = child, 2*child+1 {
		if child+1 < len(h) && t.compare(h[child+1], h[child]) > 0 {
			child++
		}
		if t.compare(h[child], h[parent]) <= 0 {
			return
		}
		h[parent], h[child] = h[child], h[parent]
	}
}
