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

	stats   *elementStats // nil unless the key is wanted
	element report.ElementView
	err     error // a visitor cannot fail, so this waits for the commit
}

func (w *inspectWorker) SetWait(waitForTurn func() error) { w.waitForTurn = waitForTurn }
func (w *inspectWorker) SetMeter(m *memory.Meter)         { w.meter = m }
func (w *inspectWorker) Visitors() []parser.Visitor       { return []parser.Visitor{w} }
func (w *inspectWorker) Commit() error                    { return w.err }

func (w *inspectWorker) Begin(e *parser.Entry) parser.Detail {
	w.stats = nil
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
	if values := w.options.Values; values != nil {
		values.Begin(&report.KeyView{Origin: w.origin, DB: e.DB, Name: e.Key, Type: e.TypeName()})
	}
	return nil
}

func (w *inspectWorker) Bytes(part parser.Part, piece []byte) {
	w.stats.texts[part].add(piece)
	switch values := w.options.Values; {
	case values == nil:
	case part == parser.Name:
		values.Field(piece)
	default:
		values.Value(piece)
	}
}

func (w *inspectWorker) Element(e *parser.Element) {
	if values := w.options.Values; values != nil {
		w.element = report.ElementView{
			Index: w.stats.index(e), ID: [2]uint64{e.ID.Ms, e.ID.Seq}, Score: report.Score(e.Score), ExpiresAtMs: e.ExpiresAt,
		}
		values.End(&w.element)
	}
	w.stats.addElement(e)
}

func (w *inspectWorker) Node(*parser.Node)           {}
func (w *inspectWorker) Group(g *parser.Group)       { w.stats.stream.addGroup(g) }
func (w *inspectWorker) Consumer(c *parser.Consumer) { w.stats.stream.addConsumer(c) }
func (w *inspectWorker) Pending(id parser.StreamID)  { w.stats.stream.addPending(id) }
func (w *inspectWorker) Delivery(d *parser.Delivery) { w.stats.stream.tracker.AddDelivery(d) }

func (w *inspectWorker) StreamState(s *parser.StreamState) {
	w.stats.endEntry()
	w.stats.stream.tracker.SetState(s)
}

func (w *inspectWorker) Add(k *scan.Key) {
	if w.stats == nil {
		return
	}
	w.add(k, w.stats, w.meter)
	if w.options.Values != nil {
		w.err = w.options.Values.Flush()
	}
}
