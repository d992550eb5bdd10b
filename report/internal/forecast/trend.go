// Package forecast tells from the states of a data set how it grows, what happened to it, when it will be full,
// and what a full server evicts.
//
// Backups fail, and data is imported and purged. So failed backups and spikes are left out, and the rest is explained in
// several ways: as a level or a line, with steps, bends, rises that ended or a weekly rhythm. The explanation that
// fits best, after a penalty for each parameter, gives the growth.
package forecast

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// Options choose what a trend forecasts and shows.
type Options struct {
	Limit Limit     // what it leaves open is as the newest report recorded
	Now   time.Time // for telling stale and misdated backups; may be zero
	Hide  redact.Level
}

// Of returns the trend of points, which may be in any order.
func Of(points []*Point, o Options) (*report.Trend, error) {
	if len(points) == 0 {
		return nil, errors.New("a trend needs at least one dump or report")
	}
	h, err := newHistory(points, o.Now)
	if err != nil {
		return nil, err
	}
	t := &report.Trend{SchemaVersion: report.SchemaVersion, Warnings: h.warnings, Settings: h.newest().settings}
	for i, p := range h.points {
		t.Points = append(t.Points, p.TrendPoint)
		t.Points[i].LeftOut = h.leftOut[i]
	}
	broader := h.alignPatterns()
	rename := h.naming(t, o, broader)
	t.Families = h.familiesOf(rename)
	isMixed := h.warnOfMixedServers(t.Families)
	data := h.courseOf(func(p *Point) int64 { return p.DataBytes() }, t.Families, isMixed)
	servers := &report.Report{Settings: h.newest().settings, Sources: o.Limit.Apply(h.newest().sources)}
	h.describe(t, data, servers)
	t.Eviction = h.evictionOf(t, servers, isMixed)

	stepDays := data.stepDays()
	t.Events = append([]report.TrendEvent{}, h.totalEvents(stepDays)...)
	approximate := h.approximate(broader, rename)
	for i := range t.Families {
		f := &t.Families[i]
		if approximate[f.Pattern] {
			continue // its keys may only have moved to or from another row
		}
		t.Events = append(t.Events, h.familyEvents(f, stepDays)...)
		if f.MemoryBytes[h.usable[len(h.usable)-1]] > 0 {
			f.BytesPerDay = round(data.growthOf(func(x sample) float64 { return float64(f.MemoryBytes[x.point]) }))
		}
	}
	sortFamilies(t.Families, h.usable[len(h.usable)-1])
	slices.SortFunc(t.Events, compareEvents)
	return t, nil
}

// naming returns what each pattern is shown as, and hides the names in t's settings likewise.
// If any point was masked or redacted, all are.
func (h *history) naming(t *report.Trend, o Options, broader broader) func(pattern report.Pattern) report.Pattern {
	level := o.Hide
	for _, p := range h.points {
		level = max(level, redact.LevelOf(p.settings))
	}
	if level == redact.Show {
		return broader.broadest
	}
	// Names that few keys have in common are judged by the newest point. All that it lacks are hidden.
	newest := redact.DataSet{Families: h.newest().families(), Separator: t.Settings.Separator}
	t.Settings = *redact.Hide(&t.Settings, level, newest)
	hide := redact.Patterns(level, newest)
	shown := map[report.Pattern]report.Pattern{}
	return func(pattern report.Pattern) report.Pattern {
		if _, known := shown[pattern]; !known {
			shown[pattern] = hide(broader.broadest(pattern))
		}
		return shown[pattern]
	}
}

func sortFamilies(families []report.TrendFamily, newest int) {
	slices.SortFunc(families, func(a, b report.TrendFamily) int {
		return cmp.Or(
			cmp.Compare(max(b.BytesPerDay, -b.BytesPerDay), max(a.BytesPerDay, -a.BytesPerDay)),
			cmp.Compare(b.MemoryBytes[newest], a.MemoryBytes[newest]),
			cmp.Compare(a.Pattern, b.Pattern))
	})
}

// compareEvents puts the whole data set before the families of the same time, and those by size.
func compareEvents(a, b report.TrendEvent) int {
	if order := a.SavedAt.Compare(b.SavedAt); order != 0 || a.Pattern == b.Pattern {
		return cmp.Or(order, cmp.Compare(a.Kind, b.Kind))
	}
	size := func(e report.TrendEvent) int64 { return max(e.AfterBytes-e.BeforeBytes, e.BeforeBytes-e.AfterBytes) }
	switch {
	case a.Pattern == nil:
		return -1
	case b.Pattern == nil:
		return 1
	}
	return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(*a.Pattern, *b.Pattern))
}
