package keys

import (
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

const (
	listedEntryFields = 8
	listedConsumers   = 10 // of each group
)

// streamStats are the part of elementStats that gathers fields into entries, and consumers into groups.
type streamStats struct {
	outline report.StreamOutline

	id         parser.StreamID // of the open entry
	fieldCount int64
	entryBytes int64
	fields     [listedEntryFields][2]textHead

	tracker   *scan.GroupTracker
	consumers topList[report.StreamConsumer] // of the open group
	groups    topList[report.StreamGroup]
}

func (s *elementStats) addEntryField(e *parser.Element) {
	stream := &s.stream
	if e.ID != stream.id {
		s.endEntry()
	}
	if stream.fieldCount < listedEntryFields {
		stream.fields[stream.fieldCount], s.texts = s.texts, stream.fields[stream.fieldCount]
	}
	stream.id = e.ID
	stream.fieldCount++
	stream.entryBytes += e.Name.Len + e.Value.Len
}

func (s *elementStats) endEntry() {
	stream := &s.stream
	if stream.fieldCount == 0 {
		return
	}
	if s.count == 0 {
		stream.outline.FirstID = stream.id.String()
	}
	stream.tracker.AddEntries(stream.id, 1)
	s.addSize(stream.entryBytes, stream.describeEntry)
	stream.fieldCount, stream.entryBytes = 0, 0
}

func (s *streamStats) describeEntry() report.Element {
	entry := report.Element{Bytes: s.entryBytes, ID: s.id.String(), FieldCount: s.fieldCount}
	for _, texts := range s.fields[:min(s.fieldCount, listedEntryFields)] {
		entry.Fields = append(entry.Fields, report.EntryField{
			Field: texts[parser.Name].excerpt(),
			Value: texts[parser.Value].excerpt(),
		})
	}
	return entry
}

func (s *streamStats) addConsumer(c *parser.Consumer) {
	s.tracker.Consumer(c)
	s.consumers.offer(c.Pending, func() report.StreamConsumer {
		return report.StreamConsumer{Name: excerptOf(c.Name), Pending: c.Pending, SeenAtMs: c.SeenAt}
	})
}

// addGroup follows the group's consumers.
func (s *streamStats) addGroup(g *scan.Group) {
	s.outline.GroupCount++
	s.outline.Pending += g.Pending
	s.groups.offer(min(g.Pending, math.MaxInt32)<<32|min(g.Lag, math.MaxUint32), func() report.StreamGroup {
		group := report.StreamGroup{Name: excerptOf([]byte(g.Name)), LastDeliveredID: g.LastDelivered.String(), Consumers: s.consumers.list(), Backlog: g.Backlog}
		if g.Pending > 0 {
			group.OldestPendingID = g.OldestPending.String()
		}
		return group
	})
	s.consumers = topList[report.StreamConsumer]{size: listedConsumers}
}

func (s *streamStats) finish() *report.StreamOutline {
	s.tracker.EndStream()
	if s.outline.FirstID != "" {
		s.outline.LastID = s.id.String()
	}
	s.outline.Groups = s.groups.list()
	return new(s.outline)
}
