package advice

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

// A worker gathers an Advisor's evidence on one lane of a scan.
type worker struct {
	advisor *Advisor
	lane    *scan.Lane

	collector *values.Collector
	newest    *memory.Meter
	packer    *packer
	trimmer   *trimmer
	elements  *elementWatcher

	packing packingSums
	upgrade sum
	found   []offer
	queues  []report.Queue
}

// An offer is a finding that waits for the commit.
type offer struct {
	kind findingKind
	item values.SampleItem[*finding]
}

func (a *Advisor) newWorker(lane *scan.Lane, d *dump) *worker {
	w := &worker{
		advisor: a, lane: lane, collector: a.samples.NewCollector(d.origin), newest: d.newest.NewMeter(), packer: newPacker(d.model),
		trimmer: &trimmer{meter: d.model.NewMeter()}, packing: packingSums{},
		elements: &elementWatcher{clock: d.origin.Clock},
	}
	// Most keys are strings, and one test keeps them from these.
	others := parser.MultiVisitor(w.newest, w.packer, w.trimmer, w.elements)
	lane.Visit(w.collector, parser.FilterVisitor(others, func(e *parser.Entry) bool { return e.Type != parser.String }))
	return w
}

// Add implements [scan.Worker].
func (w *worker) Add(k *scan.Key) {
	w.collector.Add(k.Entry, k.Cost.Bytes)
	upgradeSaves := k.Cost.Bytes - w.newest.Measure(k.Entry).Bytes
	w.upgrade = w.upgrade.plus(sum{scan.OneIf(upgradeSaves > 0), upgradeSaves})
	w.offer(upgradable, k, finding{saves: upgradeSaves})
	if k.Type != parser.String {
		w.addCollection(k)
	}
	if w.collector.Full() {
		w.commitEarly()
	}
}

// commitEarly bounds what a worker holds: a batch can have thousands of keys, or values of many times its size.
func (w *worker) commitEarly() {
	if err := w.lane.WaitForTurn(); err != nil {
		w.collector.Discard() // an earlier batch has failed, so this one does not count
		return
	}
	_ = w.Commit() // it never fails
}

func (w *worker) addCollection(k *scan.Key) {
	w.addSeries(k)
	if needs, saves := w.packer.measure(k.Entry, k.Cost); saves > 0 {
		w.packing[needs] = w.packing[needs].plus(sum{1, saves})
		w.offer(packable, k, finding{saves: saves, needs: needs, longest: w.packer.longest})
	}
	switch use := w.elements.use(k.Entry); {
	case w.trimmer.store != nil:
		w.offer(jobIndex, k, w.trimmer.measure(k))
	case use == waitingWork && k.Elements-w.elements.toCome >= leastWaiting:
		w.queues = longest(w.queues, queueOf(k, w.elements))
	case w.trimmer.active && k.Elements > trimAbove && use == pastRecords:
		w.offer(trimmable, k, w.trimmer.measure(k))
	}
	if k.Readers != nil {
		for i := range k.Readers.Stuck {
			w.offer(hasStuckGroup, k, stuckGroupFinding(&k.Readers.Stuck[i], w.lane.Meter()))
		}
	}
}

// offer completes a finding with its key, if the sample wants it.
func (w *worker) offer(kind findingKind, k *scan.Key, found finding) {
	if !w.advisor.found[kind].Wants(float64(found.saves), w.collector.Draw()) || len(k.Key) > report.MaxKeyBytes {
		return
	}
	f := new(found)
	f.name, f.db, f.typ, f.elements = string(k.Key), k.DB, k.Type, k.Elements
	w.found = append(w.found, offer{kind, values.SampleItem[*finding]{Value: f, Weight: float64(f.saves), Draw: w.collector.Draw(), Size: f.size()}})
}

// Commit implements [scan.Worker].
func (w *worker) Commit() error {
	a := w.advisor
	w.collector.Flush()
	a.packing.merge(w.packing)
	a.upgrade = a.upgrade.plus(w.upgrade)
	for _, o := range w.found {
		a.found[o.kind].Add(o.item)
	}
	clear(w.packing)
	a.queues = longest(a.queues, w.queues...)
	w.upgrade, w.found, w.queues = sum{}, nil, w.queues[:0]
	return nil
}
