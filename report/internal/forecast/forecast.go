package forecast

import (
	"math"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// describe sets the growth of the data, and when the first server is full. The report has only the newest point's servers.
func (h *history) describe(t *report.Trend, data *course, servers *report.Report) {
	t.Outlook, t.BytesPerDay, t.DataBytes = data.outlook, round(data.perDay), round(data.level)
	t.MeasuredFrom, t.MeasuredTo = h.points[h.usable[0]].SavedAt, h.newest().SavedAt
	if data.hasRange {
		t.BytesPerDayRange = &report.Range{Low: round(data.low), High: round(data.high)}
	}
	for i := range servers.Sources {
		if s := &servers.Sources[i]; s.UsedMemory != nil && servers.Settings.Server == "" {
			t.FixedBytes += max(0, *s.UsedMemory-dataBytes(s))
		}
	}
	full := math.Inf(1)
	if t.Capacity = insight.Fullest(servers); t.Capacity != nil {
		full = sizeAtLimit(servers, dataBytes, func(s *report.Source) int64 { return insight.Capacity(servers, s).UsedBytes })
		t.FullDataBytes = max(0, round(full))
		t.FullAt, t.FullEarliest, t.FullLatest = h.datesOf(data, full, t.IsFull())
		if t.IsAtLimit() && t.Outlook != report.OutlookShrinking {
			t.FullEarliest = new(t.MeasuredTo)
		}
	}
	t.Explanations = []report.Explanation{}
	if !data.hasRange {
		return
	}
	for _, f := range data.explanations {
		change, shape := f.chiefChange()
		t.Explanations = append(t.Explanations, report.Explanation{
			Shape: shape, From: h.timeOf(change.from), To: h.timeOf(change.to), Bytes: round(f.height(change)),
			BytesPerDay: round(f.growth()), FullAt: h.dateIn(daysFor(full-f.level(), f.growth())),
		})
	}
	best := &t.Explanations[0]
	t.MeasuredFrom, best.FullAt = h.timeOf(data.measured.series[0].day), t.FullAt
	if best.BytesPerDay != 0 {
		best.BytesPerDay = t.BytesPerDay
	}
	if best.Shape == report.ShapeBend {
		t.MeasuredFrom = best.From
	}
}

// evictionOf says when what cannot be evicted fills a server, and writes start to fail. It needs the rest of the trend.
func (h *history) evictionOf(t *report.Trend, servers *report.Report, isMixed bool) *report.TrendEviction {
	now := evictionOf(servers)
	if now == nil {
		return nil
	}
	e := &report.TrendEviction{Policy: now.Policy, UnevictableBytes: now.UnevictableBytes, WritesFail: now.WritesFail}
	switch {
	case e.Policy == report.NoEviction:
		e.BytesPerDay, e.WritesFailAt, e.WritesFailEarliest = t.BytesPerDay, t.FullAt, t.FullEarliest
	case e.Policy.IsVolatile():
		lasting := func(s *report.Source) int64 { return dataBytes(s) - evictableBytes(e.Policy, s) }
		c := h.courseOf(func(p *Point) int64 { return sumOf(p.sources, lasting) }, nil, isMixed)
		size := sizeAtLimit(servers, lasting, func(s *report.Source) int64 { return unevictableBytes(servers, s) })
		e.BytesPerDay = round(c.perDay)
		e.WritesFailAt, e.WritesFailEarliest, _ = h.datesOf(c, size, e.WritesFail)
	}
	return e
}

func dataBytes(s *report.Source) int64 { return s.MemoryBytes + s.KeyspaceTableBytes }

func sumOf(sources []report.Source, figure func(*report.Source) int64) (sum int64) {
	for i := range sources {
		sum += figure(&sources[i])
	}
	return sum
}

// sizeAtLimit returns what a figure sums to once the first server has used up its limit. Each is taken to keep its share.
func sizeAtLimit(servers *report.Report, figure, used func(*report.Source) int64) float64 {
	whole, room := sumOf(servers.Sources, figure), math.Inf(1)
	for i := range servers.Sources {
		if s := &servers.Sources[i]; s.MaxMemoryBytes > 0 {
			share := float64(max(1, figure(s))) / float64(max(1, whole))
			room = min(room, float64(s.MaxMemoryBytes-used(s))/share)
		}
	}
	return float64(whole) + room
}

// datesOf returns when a figure reaches a size, if it has not already.
func (h *history) datesOf(c *course, size float64, already bool) (at, earliest, latest *time.Time) {
	date := func(days float64) *time.Time {
		if already && !math.IsInf(days, 1) {
			days = 0
		}
		return h.dateIn(days)
	}
	expected, worst, best := c.daysUntil(size)
	return date(expected), date(worst), date(best)
}

// dateIn returns nil for a day that is over a century away.
func (h *history) dateIn(days float64) *time.Time {
	if days > 36_500 {
		return nil
	}
	return new(h.timeOf(days))
}

// round stays within what a reader of JSON holds exactly.
func round(x float64) int64 {
	const largest = 1 << 53
	return int64(math.Round(max(-largest, min(x, largest))))
}
