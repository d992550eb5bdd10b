package export

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// What a spool holds in memory.
const (
	outputSpool = 4 << 20 // enough for most batches, so that workers seldom wait for each other
	smallSpool  = 1 << 20
)

// An encoder writes keys to its worker's output as they are decoded. Its Begin must call [worker.admit].
type encoder interface {
	parser.RecordVisitor
	// end ends a key that is admitted and selected.
	end(e *parser.Entry)
}

// A worker gathers the output of one batch at a time.
//
// A key is written as it is decoded, before its size is known. If the selection
// then passes it over, the worker takes it back.
type worker struct {
	output  *output
	dump    *dump
	encoder encoder
	records *recordReader
	spools  spool.Set

	waitForTurn func() error

	out     *spool.Spool
	firstDB int // which out starts in, or noDB once that has been dealt with
	db      int // which out ends in, or noDB if it has no key
	kept    struct {
		size int64
		db   int
	} // the end of the last selected key

	admitted    bool // the current key
	keyCounts   counts
	batchCounts counts
	names       []byte        // of the batch's keys, if the output checks them
	keysByDB    map[int]int64 // in the batch, with --to-db
	scratch     []byte
}

const noDB = -1

func newWorker(o *output) *worker {
	w := &worker{output: o, dump: &o.dump, db: noDB, keysByDB: map[int]int64{}}
	w.kept.db = noDB
	w.out = w.spools.New(outputSpool)
	w.records = newRecordReader(o, &w.spools, func() error { return w.waitForTurn() })
	w.encoder = o.newEncoder(w)
	return w
}

// DumpRecord completes each encoder as a [parser.RecordVisitor].
func (w *worker) DumpRecord(r *parser.DumpRecord) { w.records.DumpRecord(r) }

// admit begins a key, and reports whether to write it.
func (w *worker) admit(e *parser.Entry) bool {
	o := &w.output.options
	w.takeBack()
	w.admitted, w.keyCounts = false, counts{}
	if !o.samples(e.Key) {
		return false
	}
	if len(o.Slots) > 0 {
		w.scratch = append(append(w.scratch[:0], o.Prefix...), e.Key...)
		if !o.hasSlotOf(w.scratch) {
			return false
		}
	}
	if w.output.live && e.Expires && e.ExpiresAt <= w.dump.nowMs && !o.Persist {
		w.keyCounts[expiredKeys] = 1
		return false
	}
	w.admitted, w.keyCounts[exportedKeys] = true, 1
	if o.ToDB != nil {
		w.selectDB(*o.ToDB)
	} else {
		w.selectDB(e.DB)
	}
	return true
}

func (w *worker) selectDB(db int) {
	if w.db == noDB {
		w.firstDB = db // whether it needs selecting depends on the batch before
	} else if db != w.db {
		w.out.Buf = w.output.appendSelect(w.out.Buf, db)
	}
	w.db = db
}

// takeBack drops what has been written of a key that was not selected.
func (w *worker) takeBack() {
	w.out.Truncate(w.kept.size)
	w.db = w.kept.db
}

// Add implements [scan.Worker].
func (w *worker) Add(k *scan.Key) {
	if w.admitted {
		w.encoder.end(k.Entry)
		w.out.MakeRoom()
		w.kept.size, w.kept.db = w.out.Size(), w.db
		if w.output.options.ToDB != nil {
			w.keysByDB[k.DB]++
		}
		if w.output.names != nil {
			w.names = appendName(w.names, k.DB, k.Key)
		}
	}
	w.batchCounts.add(&w.keyCounts)
}

// writeEarly writes the start of a batch whose output is too large to hold.
func (w *worker) writeEarly(p []byte) {
	w.spools.Fail(w.waitForTurn())
	w.write(p)
	w.kept.size, w.kept.db = 0, w.db
}

// write needs the worker's turn.
func (w *worker) write(p []byte) {
	if w.spools.Err() == nil && w.db != noDB {
		w.spools.Fail(w.output.writeKeys(p, w.firstDB, w.db))
		w.firstDB = noDB
	}
}

// Commit implements [scan.Worker].
func (w *worker) Commit() error {
	w.takeBack()
	w.out.CopyTo(w.write)
	w.out.Reset()
	w.db, w.kept.size, w.kept.db = noDB, 0, noDB

	w.output.counts.add(&w.batchCounts)
	w.output.counts.add(&w.records.counts)
	w.batchCounts, w.records.counts = counts{}, counts{}
	for db, keys := range w.keysByDB {
		w.output.keysByDB[db] += keys
	}
	clear(w.keysByDB)
	if w.output.names != nil {
		w.output.names.addAll(w.dump.number, w.names)
		w.names = w.names[:0]
	}
	return w.spools.Err()
}
