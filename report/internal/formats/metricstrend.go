package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// Trend writes the growth of a data set. The gauges of the forecast are left out if no server is going to be full.
func (metrics Metrics) Trend(w io.Writer, t *report.Trend) error {
	const mostFamilies = 20
	m := &gauges{Metrics: metrics}
	m.single("trend_points", "Dumps and reports in the history.", int64(len(t.Points)))
	m.single("trend_newest_timestamp_seconds", "When the newest usable point was saved.", t.MeasuredTo.Unix())
	m.single("trend_known", "1 if the points are enough to tell a trend.", oneIf(t.Outlook != report.OutlookUnknown))
	m.single("trend_daily_growth_bytes", "Growth in a day of the keys and their tables.", t.BytesPerDay)
	if t.Capacity != nil {
		m.single("trend_maxmemory_bytes", "The limit that the forecast is for.", t.Capacity.MaxMemoryBytes)
	}
	if days, ok := t.DaysUntilFull(); ok {
		m.single("trend_days_until_full", "Whole days from the newest point until a server reaches maxmemory.", days)
	}
	if t.FullAt != nil {
		m.single("trend_full_timestamp_seconds", "When a server is expected to reach maxmemory.", t.FullAt.Unix())
	}
	if days, ok := t.DaysUntilWritesFail(); ok {
		m.single("trend_days_until_writes_fail", "Whole days from the newest point until a server cannot evict enough.", days)
	}
	m.gauge("trend_family_daily_growth_bytes", "Growth in a day of the families that change fastest.")
	for _, f := range insight.First(t.Families, mostFamilies) {
		m.sample(f.BytesPerDay, "family", string(f.Pattern))
	}
	return m.write(w, "")
}
