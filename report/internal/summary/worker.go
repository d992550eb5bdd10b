package summary

import (
	"cmp"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// A worker sums one lane's batches, and commits them to the sums of their dump.
type worker struct {
	dump     *sums
	table    *family.Table[familySums]
	expiries *ExpiryCounter

	stats report.Stats // of the current key
	meter *memory.Meter

	batch sums
	// These gather a batch in forms that are cheaper than those of its sums.
	cells    batchCells
	runs     *runs // nil unless slots are summed
	expiring *ExpiryBatch
	families *family.Buffer[familySums]
}

func newWorker(lane *scan.Lane, dump *sums, table *family.Table[familySums], expiries *ExpiryCounter) *worker {
	w := &worker{
		meter: lane.Meter(), dump: dump, table: table, expiries: expiries,
		batch: *newSums(dump.top.size, len(dump.projection)), expiring: expiries.NewBatch(), families: table.NewBuffer(),
	}
	lane.BeforeCommit(w.families.Prepare)
	if dump.slots != nil {
		w.runs = new(runs)
	}
	return w
}

func (w *worker) Add(k *scan.Key) {
	k.SetStats(&w.stats)
	w.cells.addKey(k, &w.stats)
	w.batch.histograms.addKey(k)
	w.batch.top.addKey(k)
	if k.Expires {
		w.batch.histograms.addTTL(k)
		w.expiring.Add(k)
	}
	if k.Readers != nil {
		w.addReaders(k)
	}
	own := w.families.Add(k.Key, k.Type, &w.stats)
	own.idle.Add(k)
	if concernsBeyondKeys(k) {
		own.liveSlack += w.batch.beyond.addKey(k, w.meter)
	}
	if w.runs != nil {
		w.runs.addKey(k)
	}
	if w.batch.projection != nil {
		w.batch.projection.shardOf(keyname.Slot(k.Key)).Add(&w.stats)
	}
}

func (w *worker) addReaders(k *scan.Key) {
	if w.batch.groups.Admits(k.Readers.Groups[0].Behind()) {
		w.batch.groups.Add(k.Backlogs()...)
	}
}

func (w *worker) Commit() error {
	dump, batch := w.dump, &w.batch
	batch.breakdown = w.cells.take()
	batch.histograms.countNoTTL()
	dump.add(batch)
	batch.top.follow(dump.top)
	*batch = sums{top: batch.top, projection: newProjection(len(batch.projection))}

	if w.runs != nil {
		w.runs.moveTo(dump.slots)
	}
	w.expiries.Commit(w.expiring)
	return cmp.Or(w.table.Commit(w.families), dump.breakdown.checkLimits())
}
