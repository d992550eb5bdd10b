// Package keys lists the keys of scans, and looks inside the keys of one name, in memory that does not depend on their size.
package keys

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// maxSorted keeps a sorted listing, which is held in memory, to tens of megabytes.
const maxSorted = 100_000

// NoLimit is the [ListOptions] Limit that lists every key.
const NoLimit = math.MaxInt64

// ListOptions choose which of the selected keys are listed, and in what order.
type ListOptions struct {
	Limit int64
	// Sort names a column. Sizes and counts sort down, and the rest up; empty keeps the dump's order.
	Sort    string
	Reverse bool
}

// Validate returns the first thing that is wrong with o, in terms of command-line flags.
func (o ListOptions) Validate() error {
	switch {
	case o.Limit < 0:
		return errors.New("--limit is negative")
	case o.Sort == "" && o.Reverse:
		return errors.New("--reverse needs --sort")
	case o.Sort == "":
		return nil
	}
	if _, err := view.FindKeyColumn(o.Sort); err != nil {
		return fmt.Errorf("--sort: %w", err)
	}
	if o.Limit > maxSorted {
		return fmt.Errorf("--sort needs a --limit of at most %s, since it holds those keys in memory; to sort more, export CSV or Parquet", text.Count(maxSorted))
	}
	return nil
}

// A Listing passes the keys of one or more scans to writers.
type Listing struct {
	writers []report.KeyWriter
	limit   int64
	sorter  *sorter // nil for the dump's order

	listed atomic.Int64
	closed bool
}

// NewListing takes valid options, and returns a Listing that closes its writers. With none, it only counts.
func NewListing(o ListOptions, writers ...report.KeyWriter) *Listing {
	l := &Listing{writers: writers, limit: o.Limit}
	if o.Sort != "" {
		by, _ := view.FindKeyColumn(o.Sort)
		l.sorter = newSorter(by, by.Ascending == o.Reverse, int(o.Limit))
	}
	return l
}

// NewWorker is for [scan.Scan.Run]. Scans must run one after another.
func (l *Listing) NewWorker(lane *scan.Lane) scan.Worker {
	if l.sorter != nil {
		return &sortWorker{sorter: l.sorter}
	}
	w := l.newWorker(lane.WaitForTurn)
	lane.BeforeCommit(w.prepare)
	return w
}

// Count returns the number of keys listed. It is final after Close.
func (l *Listing) Count() int64 {
	return l.listed.Load()
}

// Close ends the listing, once every scan has succeeded.
func (l *Listing) Close() error {
	if l.sorter != nil {
		if err := l.writeSorted(); err != nil {
			return err
		}
	}
	return l.closeWriters()
}

func (l *Listing) writeSorted() error {
	const keysAtOnce, nameBytesAtOnce = 256, 512 << 10
	w := l.newWorker(func() error { return nil })
	for _, k := range l.sorter.kept.Sorted() {
		w.add(&k.KeyView)
		if w.keys < keysAtOnce && w.nameBytes < nameBytesAtOnce {
			continue
		}
		if err := w.Commit(); err != nil {
			return err
		}
	}
	return w.Commit()
}

// remaining returns how many more keys the limit admits.
func (l *Listing) remaining() int64 {
	return l.limit - l.listed.Load()
}

// count notes that keys have been written.
func (l *Listing) count(keys int64) error {
	if l.listed.Add(keys) == l.limit {
		return l.closeWriters() // the reader need not wait while the rest of the dump is verified
	}
	return nil
}

func (l *Listing) closeWriters() error {
	if l.closed {
		return nil
	}
	l.closed = true
	for _, w := range l.writers {
		if err := w.Close(); err != nil {
			return err
		}
	}
	return nil
}
