package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// Readers are the consumer groups of one stream that are behind. Like their [Key], they are borrowed.
type Readers struct {
	Groups  WorstGroups // of each, only Group and Backlog are set
	Stuck   []Group     // among the first that the meter prices
	Slowest Group       // the one that needs the oldest entry
}

// add enters a group, if it is behind.
func (r *Readers) add(g *Group) {
	if g.Behind() == 0 {
		return
	}
	if len(r.Groups) == 0 || g.Needs().Compare(r.Slowest.Needs()) < 0 {
		r.Slowest = *g
	}
	if g.IsStuck() && g.Index < memory.PricedGroups {
		r.Stuck = append(r.Stuck, *g)
	}
	if r.Groups.Admits(g.Behind()) {
		r.Groups.Add(report.GroupBacklog{Group: report.Part(text.Printable(g.Name[:min(len(g.Name), report.MaxExcerptBytes)])), Backlog: g.Backlog})
	}
}

// A streamMeter is a meter that also follows consumer groups. Joining a second visitor would cost every key a call.
type streamMeter struct {
	*memory.Meter
	groups *GroupTracker
	// open gathers the groups of the stream that is being read, and ended has those of the one before.
	open, ended Readers
}

func newStreamMeter(model *memory.Model, clockMs int64) *streamMeter {
	m := &streamMeter{Meter: model.NewMeter()}
	m.groups = NewGroupTracker(clockMs, m.open.add)
	return m
}

// Begin and Element are spelt out, since the compiler inlines nothing into a promoted method.
func (m *streamMeter) Begin(e *parser.Entry) parser.Detail { return m.Meter.Begin(e) }
func (m *streamMeter) Element(e *parser.Element)           { m.Meter.Element(e) }

func (m *streamMeter) Node(n *parser.Node) {
	m.Meter.Node(n)
	if n.Base != (parser.StreamID{}) { // a list's node has none, and no entry has the ID 0-0
		m.groups.AddEntries(n.Base, n.Elements)
	}
}

func (m *streamMeter) StreamState(s *parser.StreamState) { m.groups.StreamState(s) }
func (m *streamMeter) Delivery(d *parser.Delivery)       { m.groups.Delivery(d) }

func (m *streamMeter) Group(g *parser.Group) {
	m.Meter.Group(g)
	m.groups.Group(g)
}

func (m *streamMeter) Consumer(c *parser.Consumer) {
	m.Meter.Consumer(c)
	m.groups.Consumer(c)
}

// endStream returns the groups of the stream that has just been visited, or nil if none is behind.
func (m *streamMeter) endStream() *Readers {
	m.groups.EndStream()
	if len(m.open.Groups) == 0 {
		return nil
	}
	m.ended, m.open = m.open, Readers{Groups: m.ended.Groups[:0], Stuck: m.ended.Stuck[:0]}
	return &m.ended
}

// Backlogs returns the rows of the key's Readers, which must not be nil.
func (k *Key) Backlogs() []report.GroupBacklog {
	name, rows := k.Row(), make([]report.GroupBacklog, len(k.Readers.Groups))
	for i, g := range k.Readers.Groups {
		g.DB, g.KeyName, g.Source, g.Entries = name.DB, name.KeyName, name.Source, k.Elements
		rows[i] = g
	}
	return rows
}
