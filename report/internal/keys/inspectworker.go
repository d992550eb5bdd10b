package keys

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// An inspectWorker sees only the keys that have a candidate name or are a library's signs. Those are few, so it
// waits for its turn at each one, and then works on the Inspector directly.
type inspectWorker struct {
	*Inspector
	origin      *report.Origin
	waitForTurn func() error
	meter       *memory.Meter

	stats *elementStats // nil unless the key is wanted
	lines *valueLines   // nil unless its elements are written
	err   error         // a visitor cannot fail, so this waits for the commit
}

func (in *Inspector) newWorker(lane *scan.Lane, origin *report.Origin) *inspectWorker {
	w := &inspectWorker{Inspector: in, origin: origin, waitForTurn: lane.WaitForTurn, meter: lane.Meter()}
	w.meter.Modules().KeepPaths()
	lane.Visit(w)
	return w
}

func (w *inspectWorker) Commit() error {
	w.endKey() // a failure may have left one open
	return w.err
}

func (w *inspectWorker) Begin(e *parser.Entry) parser.Detail {
	if w.err == nil {
		w.err = w.begin(e)
	}
	if w.stats == nil {
		return parser.Skip
	}
	return parser.Contents
}

func (w *inspectWorker) begin(e *parser.Entry) error {
	if err := w.waitForTurn(); err != nil {
		return err
	}
	if wanted, err := w.wants(e); !wanted {
		return err
	}
	w.stats = newElementStats(e.Type, w.options.Rows, w.big, w.origin.Clock.UnixMilli())
	if w.options.Lines != nil {
		w.lines = newValueLines(&w.options, w.origin, e)
	}
	if w.options.Search != nil {
		w.stats.search = newElementSearch(w.options.Search, e, w.options.Rows, w.lines)
	}
	return nil
}

func (w *inspectWorker) Bytes(part parser.Part, piece []byte) {
	w.stats.texts[part].add(piece)
	if w.stats.search != nil {
		w.stats.search.finder.Bytes(part, piece)
	}
	if w.lines != nil {
		w.lines.addPiece(part, piece)
	}
}

func (w *inspectWorker) Element(e *parser.Element) {
	if w.stats.typ == parser.Stream && e.ID != w.stats.stream.id {
		w.stats.endEntry() // so that it is judged before the next entry has a line
	}
	if w.lines != nil {
		w.lines.put(e, w.stats.index(e))
	}
	w.stats.addElement(e)
}

func (w *inspectWorker) ModuleItem(item *parser.ModuleItem) {
	if w.stats.search != nil {
		w.stats.search.finder.ModuleItem(item)
	}
	if w.lines != nil {
		w.lines.document.ModuleItem(item)
	}
}

func (w *inspectWorker) Node(*parser.Node)           {}
func (w *inspectWorker) Group(g *parser.Group)       { w.stats.stream.tracker.Group(g) }
func (w *inspectWorker) Consumer(c *parser.Consumer) { w.stats.stream.addConsumer(c) }
func (w *inspectWorker) Pending(parser.StreamID)     {}
func (w *inspectWorker) Delivery(d *parser.Delivery) { w.stats.stream.tracker.Delivery(d) }

func (w *inspectWorker) StreamState(s *parser.StreamState) {
	w.stats.endEntry()
	w.stats.stream.tracker.StreamState(s)
}

func (w *inspectWorker) Add(k *scan.Key) {
	if w.stats == nil {
		return
	}
	if k.Type == parser.Module && w.lines != nil {
		w.lines.putDocument(k.Key)
	}
	if k.Type == parser.Module && w.stats.search != nil {
		w.stats.search.endModule(k.ValueBytes)
	}
	w.add(k, w.stats, w.meter)
	if w.lines != nil && w.stats.search == nil {
		w.lines.end(true)
	}
	w.endKey()
}

func (w *inspectWorker) endKey() {
	if w.stats != nil && w.stats.search != nil {
		w.stats.search.finder.Close()
	}
	if w.lines != nil {
		w.err = w.lines.close()
	}
	w.stats, w.lines = nil, nil
}
