package keys

import (
	"bytes"
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/view"
)

const (
	maxSortedBytes = 24 << 20
	sortedKeyBytes = 184 // of a sortedKey and its place in the heap, without the name
)

var errSortedBytes = fmt.Errorf("the sorted keys and their names take over %d MiB; lower --limit", maxSortedBytes>>20)

// A sorter keeps the first keys in the order of one column.
type sorter struct {
	by   view.KeyColumn
	down bool
	size int

	kept      scan.Top[*sortedKey]
	nameBytes int
	// threshold is the last key once kept is full. Workers read it, to pass on only those keys that come before it.
	threshold atomic.Pointer[sortedKey]
}

// A sortedKey never changes once it is kept.
type sortedKey struct {
	report.KeyView
	number int64 // in the column, if that holds numbers
	absent bool
}

// compare puts keys without a value last in either direction, and breaks ties on database, name and dump.
func (s *sorter) compare(a, b *sortedKey) int {
	var order int
	switch {
	case a.absent != b.absent:
		return int(scan.OneIf(a.absent) - scan.OneIf(b.absent))
	case s.by.Number != nil:
		order = cmp.Compare(a.number, b.number)
	case s.by.Text != nil:
		order = cmp.Compare(s.by.Text(&a.KeyView), s.by.Text(&b.KeyView))
	default:
		order = bytes.Compare(a.Name, b.Name)
	}
	if s.down {
		order = -order
	}
	if order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.DB, b.DB), bytes.Compare(a.Name, b.Name), cmp.Compare(a.Origin.Name, b.Origin.Name))
}

func newSorter(by view.KeyColumn, down bool, size int) *sorter {
	s := &sorter{by: by, down: down, size: size}
	s.kept = scan.NewTop(size, s.compare)
	return s
}

type sortWorker struct {
	*sorter
	key    sortedKey
	passed []*sortedKey
}

func (w *sortWorker) Add(k *scan.Key) {
	w.key = sortedKey{KeyView: k.View()}
	if w.by.Number != nil {
		if n, present := w.by.Number(&w.key.KeyView); present {
			w.key.number = n
		} else {
			w.key.absent = true
		}
	}
	if threshold := w.threshold.Load(); w.size == 0 || threshold != nil && w.compare(&w.key, threshold) >= 0 {
		return
	}
	kept := new(w.key)
	kept.Name = bytes.Clone(k.Key)
	w.passed = append(w.passed, kept)
}

func (w *sortWorker) Commit() error {
	for _, k := range w.passed {
		w.nameBytes += len(k.Name)
		if leftOut, ok := w.kept.Offer(k); ok {
			w.nameBytes -= len(leftOut.Name)
		}
	}
	if last, full := w.kept.Last(); full {
		w.threshold.Store(last)
	}
	clear(w.passed)
	w.passed = w.passed[:0]
	if len(w.kept.Items())*sortedKeyBytes+w.nameBytes > maxSortedBytes {
		return errSortedBytes
	}
	return nil
}
