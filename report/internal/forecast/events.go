package forecast

import (
	"math"

	"github.com/rdblens/rdblens/report"
)

// What is too small to be news.
const (
	leastTotalStep  = 0.05  // of the data set
	leastFamilyStep = 0.1   // of the family
	leastStepShare  = 0.005 // of the data set, for a family's step
	leastNewShare   = 0.001 // of the data set, for a family that appears or vanishes
	// A family that comes and goes more often than this, as locks do, is not news either.
	mostNewAndGone = 4
)

// totalEvents returns the jumps and drops of the whole data set, and a drop for each backup that was left out.
func (h *history) totalEvents(memory series) []report.TrendEvent {
	events := h.stepEvents(memory, nil, leastTotalStep)
	before := int64(0)
	for i, p := range h.points {
		if h.leftOut[i] == "" {
			before = p.Totals.MemoryBytes
		} else if p.Totals.MemoryBytes < before {
			events = append(events, report.TrendEvent{SavedAt: p.SavedAt, Kind: report.EventDrop, BeforeBytes: before, AfterBytes: p.Totals.MemoryBytes})
		}
	}
	return events
}

func (h *history) familyEvents(f *report.TrendFamily) []report.TrendEvent {
	pattern := new(f.Pattern)
	events := h.newAndGone(h.seriesOf(func(point int) int64 { return f.MemoryBytes[point] }), pattern)
	return append(events, h.stepEvents(h.familySeries(f), pattern, leastFamilyStep)...)
}

func (h *history) memoryAt(point int) int64 {
	return h.points[point].memoryBytes()
}

// stepEvents returns the steps that are at least a share of the series.
func (h *history) stepEvents(s series, pattern *string, least float64) (events []report.TrendEvent) {
	for i := 1; i < len(s); i++ {
		before, after := s[i-1], s[i]
		size := math.Abs(after.step)
		whole := float64(max(h.memoryAt(before.point), h.memoryAt(after.point)))
		// Growth that merely pauses is a step too, but nothing has dropped.
		moved := after.step * (after.bytes - before.bytes)
		if size == 0 || size < least*max(before.bytes, after.bytes) || size < leastStepShare*whole || moved < size*size/2 {
			continue
		}
		kind := report.EventJump
		if after.step < 0 {
			kind = report.EventDrop
		}
		events = append(events, h.event(kind, pattern, before, after))
	}
	return events
}

// newAndGone returns when a family appeared and vanished.
func (h *history) newAndGone(s series, pattern *string) (events []report.TrendEvent) {
	largestShare := 0.0
	for i, x := range s {
		largestShare = max(largestShare, x.bytes/float64(max(1, h.memoryAt(x.point))))
		switch {
		case i == 0:
		case x.bytes > 0 && s[i-1].bytes == 0:
			events = append(events, h.event(report.EventNew, pattern, s[i-1], x))
		case x.bytes == 0 && s[i-1].bytes > 0:
			events = append(events, h.event(report.EventGone, pattern, s[i-1], x))
		}
	}
	if largestShare < leastNewShare || len(events) > mostNewAndGone {
		return nil
	}
	return events
}

func (h *history) event(kind report.EventKind, pattern *string, before, after sample) report.TrendEvent {
	return report.TrendEvent{
		SavedAt: h.points[after.point].SavedAt, Kind: kind, Pattern: pattern,
		BeforeBytes: int64(before.bytes), AfterBytes: int64(after.bytes),
	}
}
