package forecast

import (
	"math"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

const (
	shortestDays = 1.0 / 24 // less time than this shows no trend
	farthestDays = 36_500
	// Data is flat if, at either end of the range, it would change by less than this share a day: 10% in a month.
	flatShare = 0.1 / 30
)

// measure sets the growth of the whole data set, and returns the day from which it was measured.
func (h *history) measure(t *report.Trend, data series) (fromDay float64) {
	window := data.recent()
	fitted := window.fit()
	if -window[0].day < shortestDays {
		fitted = line{margin: math.Inf(1), level: window[len(window)-1].bytes}
	}
	t.MeasuredFrom, t.MeasuredTo = h.points[window[0].point].SavedAt, h.newest().SavedAt
	t.BytesPerDay, t.DataBytes = round(fitted.perDay), max(0, round(fitted.level))
	t.Outlook = report.OutlookUnknown
	if math.IsInf(fitted.margin, 1) {
		return window[0].day
	}
	r := report.Range{Low: round(fitted.perDay - fitted.margin), High: round(fitted.perDay + fitted.margin)}
	t.BytesPerDayRange = &r
	switch {
	case r.Low > 0:
		t.Outlook = report.OutlookGrowing
	case r.High < 0:
		t.Outlook = report.OutlookShrinking
	case float64(max(r.High, -r.Low)) <= flatShare*float64(t.DataBytes):
		t.Outlook = report.OutlookFlat
	}
	return window[0].day
}

// forecast sets when the first server is full. Each is taken to keep its share of the data.
// With a maxMemory of 0, each has the limit that its report recorded.
func forecast(t *report.Trend, newest *Point, maxMemory int64) {
	r := &report.Report{Settings: newest.settings}
	room := math.Inf(1)
	for _, source := range newest.sources {
		data := source.MemoryBytes + source.KeyspaceTableBytes
		if source.UsedMemory != nil && r.Settings.Server == "" {
			t.FixedBytes += max(0, *source.UsedMemory-data)
		}
		if maxMemory > 0 {
			source.MaxMemoryBytes = maxMemory
		}
		r.Sources = append(r.Sources, source)
		if c := insight.Capacity(r, &source); c != nil {
			share := float64(max(1, data)) / float64(max(1, newest.DataBytes()))
			room = min(room, float64(c.MaxMemoryBytes-c.UsedBytes)/share)
		}
	}
	t.Capacity = insight.Fullest(r)
	if t.Capacity == nil {
		return
	}
	t.FullDataBytes = max(0, round(float64(newest.DataBytes())+room))
	if t.BytesPerDayRange == nil {
		return
	}
	t.FullEarliest, t.FullLatest = fullAt(t, t.BytesPerDayRange.High), fullAt(t, t.BytesPerDayRange.Low)
	if t.Outlook == report.OutlookGrowing {
		t.FullAt = fullAt(t, t.BytesPerDay)
	}
}

func fullAt(t *report.Trend, bytesPerDay int64) *time.Time {
	if bytesPerDay <= 0 {
		return nil
	}
	days := max(0, float64(t.FullDataBytes-t.DataBytes)/float64(bytesPerDay))
	if t.IsFull() {
		days = 0
	}
	if days > farthestDays {
		return nil
	}
	return new(t.MeasuredTo.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second))
}

// round stays within what a reader of JSON holds exactly.
func round(x float64) int64 {
	const largest = 1 << 53
	return int64(math.Round(max(-largest, min(x, largest))))
}
