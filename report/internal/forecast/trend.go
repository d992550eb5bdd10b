// Package forecast tells from the states of a data set how it grows, what happened to it, when it will be full,
// and what a full server evicts.
//
// Backups fail, and data is imported and purged. So failed backups and spikes are left out, and the rest is explained in
// several ways: as a level or a line, with steps, bends, rises that ended or a weekly rhythm. The explanation that
// fits best, after a penalty for each parameter, gives the growth.
package forecast

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// Options choose what a trend forecasts.
type Options struct {
	Limit Limit     // what it leaves open is as the newest report recorded
	Now   time.Time // for telling stale and misdated backups; may be zero
}

// Of returns the trend of at least one point, in any order, and the data set that they show.
func Of(points []*Point, o Options) (*report.Trend, redact.DataSet, error) {
	h, err := newHistory(points, o.Now)
	if err != nil {
		return nil, redact.DataSet{}, err
	}
	t := &report.Trend{SchemaVersion: report.SchemaVersion, Settings: h.newest().settings}
	for _, p := range h.points {
		t.Points = append(t.Points, p.TrendPoint)
	}
	broader, about := h.alignPatterns(), h.dataSet()
	rename := naming(t, about, broader)
	t.Families = h.familiesOf(rename)
	isMixed := h.warnOfMixedServers(t.Families)
	t.Warnings = h.warnings
	data := h.courseOf(func(p *Point) int64 { return p.DataBytes() }, t.Families, isMixed)
	servers := &report.Report{Settings: h.newest().settings, Sources: o.Limit.Apply(h.newest().sources)}
	h.describe(t, data, servers)
	t.Eviction = h.evictionOf(t, servers, isMixed)

	stepDays := data.stepDays()
	t.Events = append([]report.TrendEvent{}, h.totalEvents(stepDays)...)
	approximate := h.approximate(broader, rename)
	for i := range t.Families {
		f := &t.Families[i]
		if f.Approximate = approximate[f.Pattern]; f.Approximate {
			continue // its keys may only have moved to or from another row
		}
		t.Events = append(t.Events, h.familyEvents(f, stepDays)...)
		if f.MemoryBytes[h.usable[len(h.usable)-1]] > 0 {
			f.BytesPerDay = round(data.growthOf(func(x sample) float64 { return float64(f.MemoryBytes[x.point]) }))
		}
	}
	Rank(t)
	return t, about, nil
}

// dataSet returns what hiding must know of the data. A family counts as it is where it has most keys.
func (h *history) dataSet() redact.DataSet {
	d, largest := redact.DataSet{Separator: h.newest().settings.Separator}, map[report.Pattern]row{}
	for _, p := range h.points {
		d.Hidden = max(d.Hidden, redact.LevelOf(p.settings))
		for _, r := range p.rows {
			if pattern := r.pattern.Value(); r.keys >= largest[pattern].keys {
				largest[pattern] = r
			}
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(largest)) {
		d.Families = append(d.Families, largest[pattern].family())
	}
	return d
}

// naming returns the name under which each pattern is compared. If any saved report
// hides its names, all points and t's settings must hide as much, or families would seem to come and go.
func naming(t *report.Trend, all redact.DataSet, broader broader) func(report.Pattern) report.Pattern {
	lost := all.Hidden
	if lost == redact.Show {
		return broader.broadest
	}
	all.Hidden = redact.Show
	t.Settings = *redact.Hide(&t.Settings, lost, all)
	hide, shown := redact.Patterns(lost, all), map[report.Pattern]report.Pattern{}
	for _, f := range all.Families {
		shown[f.Pattern] = hide(broader.broadest(f.Pattern))
	}
	return func(pattern report.Pattern) report.Pattern { return shown[pattern] }
}

// Rank puts the families and events of a trend in their order. It sums families whose names are hidden alike.
func Rank(t *report.Trend) {
	t.Families = report.SumAlike(t.Families, func(f *report.TrendFamily) report.Pattern { return f.Pattern }, (*report.TrendFamily).Add)
	newest := slices.IndexFunc(t.Points, func(p report.TrendPoint) bool { return p.SavedAt.Equal(t.MeasuredTo) })
	slices.SortFunc(t.Families, func(a, b report.TrendFamily) int {
		return cmp.Or(
			cmp.Compare(max(b.BytesPerDay, -b.BytesPerDay), max(a.BytesPerDay, -a.BytesPerDay)),
			cmp.Compare(b.MemoryBytes[newest], a.MemoryBytes[newest]),
			cmp.Compare(a.Pattern, b.Pattern))
	})
	slices.SortFunc(t.Events, compareEvents)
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
