package forecast

import (
	"cmp"
	"math"
	"slices"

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
// Here and for a family, stepDays are those on which the explanation of the whole has a step.
func (h *history) totalEvents(stepDays []float64) []report.TrendEvent {
	events := h.stepEvents(h.seriesOf(h.memoryAt).steps(stepDays...), nil, leastTotalStep)
	before := int64(0)
	for _, p := range h.points {
		if p.LeftOut == "" {
			before = p.Totals.MemoryBytes
		} else if p.Totals.MemoryBytes < before {
			events = append(events, report.TrendEvent{SavedAt: p.SavedAt, Kind: report.EventDrop, BeforeBytes: before, AfterBytes: p.Totals.MemoryBytes})
		}
	}
	return events
}

func (h *history) familyEvents(f *report.TrendFamily, stepDays []float64) []report.TrendEvent {
	pattern, s := new(f.Pattern), h.seriesOf(func(point int) int64 { return f.MemoryBytes[point] })
	events := h.newAndGone(s, pattern)
	present := slices.DeleteFunc(s, func(x sample) bool { return x.bytes == 0 })
	return append(events, h.stepEvents(present.steps(stepDays...), pattern, leastFamilyStep)...)
}

func (h *history) memoryAt(point int) int64 { return h.points[point].Totals.MemoryBytes }

// isNews reports whether a step is at least a share of its series, and enough of the whole to matter.
func (h *history) isNews(x step, least float64) bool {
	size, whole := math.Abs(x.bytes), float64(max(h.memoryAt(x.before.point), h.memoryAt(x.after.point)))
	// Growth that merely pauses is a step too, but nothing has dropped.
	moved := x.bytes * (x.after.bytes - x.before.bytes)
	return size > 0 && size >= least*max(x.before.bytes, x.after.bytes) && size >= leastStepShare*whole && moved >= size*size/2
}

func (h *history) stepEvents(steps []step, pattern *report.Pattern, least float64) (events []report.TrendEvent) {
	for _, x := range steps {
		if !h.isNews(x, least) {
			continue
		}
		kind := report.EventJump
		if x.bytes < 0 {
			kind = report.EventDrop
		}
		events = append(events, h.event(kind, pattern, x.before, x.after))
	}
	return events
}

// familySteps returns the largest one-time steps that families take among the recent samples.
// A step that stands out in one family may be lost in the noise of the others.
func (h *history) familySteps(families []report.TrendFamily, samples series) (ramps []ramp) {
	var found []step
	for i := range families {
		s := slices.Clone(samples)
		for j := range s {
			s[j].bytes = float64(families[i].MemoryBytes[s[j].point])
		}
		steps := s.withoutSpikes().steps()
		for _, x := range steps {
			if x.before.day >= s.tail(recentSamples)[0].day && h.isNews(x, leastFamilyStep) && x.period(steps) == 0 {
				found = append(found, x)
			}
		}
	}
	slices.SortFunc(found, func(a, b step) int {
		return cmp.Or(cmp.Compare(math.Abs(b.bytes), math.Abs(a.bytes)), cmp.Compare(a.before.day, b.before.day), cmp.Compare(a.after.day, b.after.day))
	})
	for _, x := range found {
		if r := (ramp{from: x.before.day, to: x.after.day}); !slices.Contains(ramps, r) && len(ramps) < len(samples.tail(recentSamples))/4 {
			ramps = append(ramps, r)
		}
	}
	return ramps
}

// newAndGone returns when a family appeared and vanished.
func (h *history) newAndGone(s series, pattern *report.Pattern) (events []report.TrendEvent) {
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

func (h *history) event(kind report.EventKind, pattern *report.Pattern, before, after sample) report.TrendEvent {
	return report.TrendEvent{
		SavedAt: h.points[after.point].SavedAt, Kind: kind, Pattern: pattern,
		BeforeBytes: int64(before.bytes), AfterBytes: int64(after.bytes),
	}
}
