package keys

import (
	"bytes"
	"cmp"
	"container/heap"
	"fmt"
	"slices"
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
	room int

	kept      []*sortedKey // a heap with the last on top
	nameBytes int
	// threshold is the last key of a full heap. Workers read it, to pass on only those keys that come before it.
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

func (s *sorter) offer(k *sortedKey) {
	switch {
	case len(s.kept) < s.room:
		heap.Push(s, k)
	case s.compare(k, s.kept[0]) < 0:
		s.nameBytes -= len(s.kept[0].Name)
		s.kept[0] = k
		heap.Fix(s, 0)
	default:
		return
	}
	s.nameBytes += len(k.Name)
}

func (s *sorter) sorted() []*sortedKey {
	slices.SortFunc(s.kept, s.compare)
	return s.kept
}

func (s *sorter) Len() int           { return len(s.kept) }
func (s *sorter) Less(i, j int) bool { return s.compare(s.kept[i], s.kept[j]) > 0 }
func (s *sorter) Swap(i, j int)      { s.kept[i], s.kept[j] = s.kept[j], s.kept[i] }
func (s *sorter) Push(k any)         { s.kept = append(s.kept, k.(*sortedKey)) }
func (s *sorter) Pop() any           { panic("a sorter only replaces its top") }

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
	if threshold := w.threshold.Load(); w.room == 0 || threshold != nil && w.compare(&w.key, threshold) >= 0 {
		return
	}
	kept := new(w.key)
	kept.Name = bytes.Clone(k.Key)
	w.passed = append(w.passed, kept)
}

func (w *sortWorker) Commit() error {
	for _, k := range w.passed {
		w.offer(k)
	}
	if len(w.passed) > 0 && len(w.kept) == w.room {
		w.threshold.Store(w.kept[0])
	}
	clear(w.passed)
	w.passed = w.passed[:0]
	if len(w.kept)*sortedKeyBytes+w.nameBytes > maxSortedBytes {
		return errSortedBytes
	}
	return nil
}
