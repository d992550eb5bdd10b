package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A BacklogTracker follows the parts of one stream at a time, in the order in which a [parser.StreamVisitor] gets them.
type BacklogTracker struct {
	clockMs int64
	index   index
	state   parser.StreamState

	// Of the current group.
	backlog                  report.Backlog
	oldestDelivery, lastSeen int64
}

// NewBacklogTracker returns a Tracker that measures ages at the given time.
func NewBacklogTracker(clockMs int64) *BacklogTracker {
	return &BacklogTracker{clockMs: clockMs}
}

// Reset readies t for another stream.
func (t *BacklogTracker) Reset() { t.index.reset() }

// AddEntries takes the stream's next run of live entries, of which none is before first. Shorter runs make the lag more exact.
func (t *BacklogTracker) AddEntries(first parser.StreamID, entries int64) {
	t.index.add(first, entries)
}

// SetState takes what follows the entries.
func (t *BacklogTracker) SetState(s *parser.StreamState) { t.state = *s }

// BeginGroup starts on a group.
func (t *BacklogTracker) BeginGroup(g *parser.Group) {
	t.backlog = report.Backlog{Pending: g.Pending}
	t.oldestDelivery, t.lastSeen = t.clockMs, 0
	// The server's own count holds unless entries ahead of the group were deleted.
	counted := g.EntriesRead >= 0 && g.EntriesRead <= t.state.EntriesAdded && t.state.MaxDeletedID.Compare(g.LastDelivered) <= 0
	lag, exact := t.index.entriesAfter(g.LastDelivered, t.state.LastID)
	if !exact && counted {
		lag, exact = min(t.state.EntriesAdded-g.EntriesRead, t.index.entries), true
	}
	t.backlog.Lag, t.backlog.LagEstimated = lag, !exact
}

// AddDelivery takes one of the group's pending entries.
func (t *BacklogTracker) AddDelivery(d *parser.Delivery) {
	t.oldestDelivery = min(t.oldestDelivery, max(d.At, 0))
}

// AddConsumer takes one of the group's consumers.
func (t *BacklogTracker) AddConsumer(c *parser.Consumer) {
	t.backlog.ConsumerCount++
	t.lastSeen = max(t.lastSeen, c.SeenAt)
}

// Behind is [report.Backlog.Behind] of the current group.
func (t *BacklogTracker) Behind() int64 { return t.backlog.Behind() }

// Backlog returns that of the current group, once all its parts have been added.
func (t *BacklogTracker) Backlog() report.Backlog {
	b := t.backlog
	if b.Pending > 0 {
		b.OldestPendingSeconds = t.secondsSince(t.oldestDelivery)
	}
	if b.ConsumerCount > 0 {
		b.SilentSeconds = t.secondsSince(t.lastSeen)
	}
	return b
}

// secondsSince is never negative, though a dump's clock is rounded down to the second.
func (t *BacklogTracker) secondsSince(ms int64) *int64 {
	return new(max(t.clockMs-ms, 0) / 1000)
}
