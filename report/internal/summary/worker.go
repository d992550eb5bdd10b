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
	sums     *sums
	table    *family.Table[familySums]
	expiries *ExpiryCounter

	stats      report.Stats // of the current key
	beyond     beyondKeys
	meter      *memory.Meter
	cells      batchCells
	histograms histograms
	top        *topKeys
	expiring   *ExpiryBatch
	groups     scan.WorstGroups
	families   *family.Buffer[familySums]
	runs       *runs // nil unless slots are summed
	projection projection
}

func newWorker(s *sums, table *family.Table[familySums], expiries *ExpiryCounter) *worker {
	w := &worker{sums: s, table: table, top: newTopKeys(s.top.size), families: table.NewBuffer()}
	w.expiries, w.expiring = expiries, expiries.NewBatch()
	w.projection = newProjection(len(s.projection))
	if s.slots != nil {
		w.runs = new(runs)
	}
	return w
}

func (w *worker) SetMeter(m *memory.Meter) { w.meter = m }

func (w *worker) Add(k *scan.Key) {
	k.SetStats(&w.stats)
	w.cells.add(k, &w.stats)
	w.histograms.add(k)
	w.top.add(k)
	if k.Expires {
		w.histograms.addTTL(k)
		w.expiring.Add(k)
	}
	if k.Readers != nil {
		w.addReaders(k)
	}
	own := w.families.Add(k.Key, k.Type, &w.stats)
	own.idle.Add(k)
	if concernsBeyondKeys(k) {
		own.liveSlack += w.beyond.add(k, w.meter)
	}
	if w.runs != nil {
		w.runs.add(k)
	}
	if w.projection != nil {
		w.projection.shardOf(keyname.Slot(k.Key)).Add(&w.stats)
	}
}

func (w *worker) addReaders(k *scan.Key) {
	if w.groups.Admits(k.Readers.Groups[0].Behind()) {
		w.groups.Add(k.Backlogs()...)
	}
}

func (w *worker) Commit() error {
	s := w.sums
	s.breakdown.absorb(&w.cells)
	w.histograms.countNoTTL()
	s.histograms.merge(&w.histograms)
	w.histograms = histograms{}
	s.top.absorb(w.top)
	w.expiries.Commit(w.expiring)
	s.groups.Add(w.groups...)
	w.groups = w.groups[:0]
	s.beyond.absorb(&w.beyond)
	s.projection.absorb(w.projection)
	if w.runs != nil {
		s.slots.absorb(w.runs)
	}
	return cmp.Or(w.table.Commit(w.families), s.breakdown.checkLimits())
}
