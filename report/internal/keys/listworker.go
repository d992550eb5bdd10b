package keys

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A name over longNameBytes streams to the output, since its row could be six times as long.
const longNameBytes = 512 << 10

// A listWorker encodes a batch's keys while other batches are decoded, and writes them in its turn.
type listWorker struct {
	*Listing
	waitForTurn func() error
	batches     []report.KeyBatch // for each writer

	view      report.KeyView
	keys      int64 // in the batches
	nameBytes int   // of those keys
	err       error // of a long key, for Commit to return
}

func (l *Listing) newWorker(waitForTurn func() error) *listWorker {
	w := &listWorker{Listing: l, waitForTurn: waitForTurn}
	for _, writer := range l.writers {
		w.batches = append(w.batches, writer.NewBatch())
	}
	return w
}

func (w *listWorker) Add(k *scan.Key) {
	w.view = k.View()
	w.add(&w.view)
}

func (w *listWorker) add(k *report.KeyView) {
	switch {
	case w.err != nil || w.keys >= w.remaining():
	case len(k.Name) > longNameBytes:
		w.err = w.writeLong(k)
	default:
		w.keys++
		w.nameBytes += len(k.Name)
		for _, b := range w.batches {
			b.Add(k)
		}
	}
}

func (w *listWorker) prepare() {
	if w.keys == 0 {
		return
	}
	for _, b := range w.batches {
		b.Prepare()
	}
}

func (w *listWorker) Commit() error {
	keys := min(w.keys, w.remaining())
	w.keys, w.nameBytes = 0, 0
	if w.err != nil || keys == 0 {
		return w.err
	}
	for _, b := range w.batches {
		if err := b.Write(int(keys)); err != nil {
			return err
		}
	}
	return w.count(keys)
}

// writeLong writes the keys before k, and then k.
func (w *listWorker) writeLong(k *report.KeyView) error {
	if err := w.waitForTurn(); err != nil {
		return err
	}
	if err := w.Commit(); err != nil || w.remaining() == 0 {
		return err
	}
	for _, writer := range w.writers {
		if err := writer.WriteLong(k); err != nil {
			return err
		}
	}
	return w.count(1)
}
