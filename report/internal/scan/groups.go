package scan

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A Group is a consumer group whose parts have all been read.
type Group struct {
	Name          string // cut at [report.MaxKeyBytes]
	Index         int    // among the groups of its stream
	LastDelivered parser.StreamID
	OldestPending parser.StreamID // if any is
	report.Backlog
}

// Needs returns the ID from which the group has yet to read or acknowledge entries.
func (g *Group) Needs() parser.StreamID {
	if g.Pending > 0 {
		return g.OldestPending
	}
	return g.LastDelivered
}

// A GroupTracker works out how far the consumer groups of a stream are behind.
// Its methods take the parts of one stream at a time, as a [parser.StreamVisitor] gets them.
type GroupTracker struct {
	clockMs int64
	done    func(*Group)
	entries entryIndex
	state   parser.StreamState
	groups  int

	// Of the current group. Times are in Unix milliseconds.
	group                       Group
	firstDelivery, lastDelivery int64
	lastSeen, lastActive        int64
	isNewestPending             bool // the newest entry that it was given
}

// NewGroupTracker returns a GroupTracker that measures ages at the given time, and lends each group to done.
func NewGroupTracker(clockMs int64, done func(*Group)) *GroupTracker {
	return &GroupTracker{clockMs: clockMs, done: done}
}

// AddEntries takes the stream's next run of live entries, of which none is before first. Shorter runs make the lag more exact.
func (t *GroupTracker) AddEntries(first parser.StreamID, entries int64) {
	t.entries.add(first, entries)
}

// StreamState takes what follows the entries.
func (t *GroupTracker) StreamState(s *parser.StreamState) { t.state = *s }

// Group ends the current group, and starts on the next.
func (t *GroupTracker) Group(g *parser.Group) {
	t.endGroup()
	t.group = Group{Name: string(g.Name[:min(len(g.Name), report.MaxKeyBytes)]), Index: t.groups, LastDelivered: g.LastDelivered}
	t.groups++
	t.firstDelivery, t.lastDelivery, t.lastSeen, t.lastActive, t.isNewestPending = t.clockMs, 0, 0, 0, false
	// The server's own count holds unless entries ahead of the group were deleted.
	counted := g.EntriesRead >= 0 && g.EntriesRead <= t.state.EntriesAdded && t.state.MaxDeletedID.Compare(g.LastDelivered) <= 0
	lag, exact := t.entries.after(g.LastDelivered, t.state.LastID)
	if !exact && counted {
		lag, exact = min(t.state.EntriesAdded-g.EntriesRead, t.entries.count), true
	}
	t.group.Lag, t.group.LagEstimated = lag, !exact
}

// Delivery takes one of the group's pending entries, which come in the order of their IDs.
func (t *GroupTracker) Delivery(d *parser.Delivery) {
	if t.group.Pending == 0 {
		t.group.OldestPending = d.ID
	}
	t.group.Pending++
	t.firstDelivery, t.lastDelivery = min(t.firstDelivery, max(d.At, 0)), max(t.lastDelivery, d.At)
	t.isNewestPending = d.ID == t.group.LastDelivered
}

// Consumer takes one of the group's consumers.
func (t *GroupTracker) Consumer(c *parser.Consumer) {
	t.group.ConsumerCount++
	t.lastSeen, t.lastActive = max(t.lastSeen, c.SeenAt), max(t.lastActive, c.ActiveAt)
}

// EndStream ends the last group, and readies t for another stream.
func (t *GroupTracker) EndStream() {
	t.endGroup()
	t.groups = 0
	t.entries.reset()
}

func (t *GroupTracker) endGroup() {
	if t.groups == 0 {
		return
	}
	g := &t.group
	if g.Pending > 0 {
		g.OldestPendingSeconds = t.secondsSince(t.firstDelivery)
	}
	if g.ConsumerCount > 0 {
		g.SilentSeconds = t.secondsSince(t.lastSeen)
	}
	if at := t.lastRead(); at > 0 {
		g.LastReadSeconds = t.secondsSince(at)
	}
	t.done(g)
}

// lastRead returns when an entry was last delivered to the group, or 0 if nothing tells of a delivery.
func (t *GroupTracker) lastRead() int64 {
	if t.isNewestPending {
		return t.lastDelivery
	}
	at := max(t.lastDelivery, t.lastActive)
	// Consumers may have been deleted, but no entry is read before it is written. An ID past the clock is no time.
	if written := t.group.LastDelivered.Ms; written <= uint64(t.clockMs+1000) {
		at = max(at, int64(written))
	}
	return at
}

// secondsSince is never negative, though a dump's clock is rounded down to the second.
func (t *GroupTracker) secondsSince(ms int64) *int64 {
	return new(max(t.clockMs-ms, 0) / 1000)
}
