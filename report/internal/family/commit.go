package family

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Prepare does the part of [Table.Commit] that can run in parallel. It may follow the last Add of a batch.
func (b *Buffer[P]) Prepare() {
	left := slices.Grow(b.routing.leftOver[:0], len(b.rows))
	for row := b.groups; row < len(b.rows); row++ {
		left = append(left, leftOverRow{row: int32(row)})
	}
	b.routing.leftOver, b.prepared = left, true
	b.route(b.table.intake.Load())
}

// Commit moves the keys of b into t.
func (t *Table[P]) Commit(b *Buffer[P]) {
	t.saved = nil
	for i := range t.groups {
		t.merge(&t.groups[i], &b.rows[i])
	}
	// Routes that a fold has outdated are found again, so the result does not depend on timing.
	if !b.prepared || b.routing.intake != t.intake.Load() {
		b.Prepare()
	}
	for !t.take(b) {
		t.shrink()
		b.route(t.intake.Load())
	}
	b.reset()
}

// take adds the rows of b that have been routed, until the budget is spent. It reports whether it held.
func (t *Table[P]) take(b *Buffer[P]) bool {
	r := &b.routing
	for i := range r.admitted {
		t.merge(&t.rows[r.admitted[i].row].sum, &r.admitted[i].sum)
	}
	for i, from := range r.leftOver {
		shape := b.shape(int(from.row))
		into := t.byShape[keyname.Shape(shape)] // unlike rowFor, this makes no string
		if into == nil {
			into = t.rowFor(keyname.Shape(shape), from.late)
		}
		t.merge(&into.sum, &b.rows[from.row])
		if from.heldBack {
			t.heldBack++
		}
		if t.bytes > t.budget.bytes {
			r.leftOver = append(r.leftOver[:0], r.leftOver[i+1:]...)
			return false
		}
	}
	return true
}
