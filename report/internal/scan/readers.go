package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// A streamMeter is a meter that also follows consumer groups. Joining a second visitor would cost every key a call.
type streamMeter struct {
	*memory.Meter
	tracker *BacklogTracker

	group   []byte // the name of the open one
	inGroup bool
	worst   WorstGroups
	readers report.Readers
}

// Begin and Element are spelt out, since the compiler inlines nothing into a promoted method.
func (m *streamMeter) Begin(e *parser.Entry) parser.Detail { return m.Meter.Begin(e) }
func (m *streamMeter) Element(e *parser.Element)           { m.Meter.Element(e) }

func (m *streamMeter) Node(n *parser.Node) {
	m.Meter.Node(n)
	if n.Base != (parser.StreamID{}) { // a list's node has none, and no entry has the ID 0-0
		m.tracker.AddEntries(n.Base, n.Elements)
	}
}

func (m *streamMeter) StreamState(s *parser.StreamState) { m.tracker.SetState(s) }
func (m *streamMeter) Delivery(d *parser.Delivery)       { m.tracker.AddDelivery(d) }

func (m *streamMeter) Group(g *parser.Group) {
	m.Meter.Group(g)
	m.endGroup()
	m.group, m.inGroup = append(m.group[:0], g.Name[:min(len(g.Name), report.MaxExcerptBytes)]...), true
	m.tracker.BeginGroup(g)
}

func (m *streamMeter) Consumer(c *parser.Consumer) {
	m.Meter.Consumer(c)
	m.tracker.AddConsumer(c)
}

func (m *streamMeter) endGroup() {
	if m.inGroup && m.worst.Admits(m.tracker.Behind()) {
		m.worst.Add(report.GroupBacklog{Group: text.Printable(string(m.group)), Backlog: m.tracker.Backlog()})
	}
	m.inGroup = false
}

// endStream returns the groups of the stream that has just been visited, or nil if none is behind.
func (m *streamMeter) endStream() *report.Readers {
	m.endGroup()
	m.tracker.Reset()
	m.readers.Groups, m.worst = m.worst, m.worst[:0]
	if len(m.readers.Groups) == 0 {
		return nil
	}
	return &m.readers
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
