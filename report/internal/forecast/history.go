package forecast

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/text"
)

// ErrSameTime says that two points with different keys were saved in the same second.
var ErrSameTime = errors.New("were saved at the same time with different keys, so they look like the shards of one data set")

// A history is the points in order, each time only once.
type history struct {
	points   []*Point
	usable   []int // the points that are not left out; never empty
	warnings []report.Warning
	now      time.Time // zero if it is not known
}

func newHistory(points []*Point, now time.Time) (*history, error) {
	h := &history{warnings: []report.Warning{}, now: now}
	for _, p := range slices.SortedStableFunc(slices.Values(points), func(a, b *Point) int { return a.SavedAt.Compare(b.SavedAt) }) {
		if err := h.add(p); err != nil {
			return nil, err
		}
	}
	h.leaveOutFailedBackups()
	h.warnOfNewest()
	h.warnOfDate()
	return h, nil
}

func (h *history) warn(code, source, format string, args ...any) {
	h.warnings = append(h.warnings, report.Warning{Code: code, Source: source, Message: fmt.Sprintf(format, args...)})
}

func (h *history) add(p *Point) error {
	const closeTogether = 5 * time.Minute
	if len(h.points) > 0 {
		last := h.points[len(h.points)-1]
		if err := checkComparable(last, p); err != nil {
			return err
		}
		switch gap := p.SavedAt.Sub(last.SavedAt); {
		case gap == 0 && (p.Totals.Keys != last.Totals.Keys || p.Totals.DumpBytes != last.Totals.DumpBytes):
			return fmt.Errorf("%s and %s %w", last.Name, p.Name, ErrSameTime)
		case gap == 0:
			h.warn(report.WarningRepeated, p.Name, "it shows the same save as %s, which counts once", last.Name)
			return nil
		case gap < closeTogether:
			h.warn(report.WarningShards, p.Name, "it was saved %s after %s; if they are shards, put them in a subfolder",
				text.Seconds(int64(gap/time.Second)), last.Name)
		}
	}
	h.points = append(h.points, p)
	return nil
}

// checkComparable lets groups and depth differ, since families are compared under the broader pattern.
func checkComparable(earlier, later *Point) error {
	return compare.States(compare.Side{Name: earlier.Name, Settings: earlier.settings}, compare.Side{Name: later.Name, Settings: later.settings},
		report.OnGroups|report.OnDepth|report.OnBigKeys)
}

var leftOutReasons = map[report.LeftOut]string{
	report.LeftOutEmpty:        "has no keys",
	report.LeftOutPartial:      "was read only in part",
	report.LeftOutMissingShard: "has fewer shards and less data than the one before",
	report.LeftOutFuture:       "is dated far in the future",
}

func (h *history) leaveOutFailedBackups() {
	for i, p := range h.points {
		if p.LeftOut = h.failureOf(p); p.LeftOut == "" {
			h.usable = append(h.usable, i)
		}
	}
	// A state that lasts is the data's own, unless it is damage. Nor can every point be left out.
	const lasting = 3
	after := 0
	if len(h.usable) > 0 {
		after = h.usable[len(h.usable)-1] + 1
	}
	for i := after; i < len(h.points); i++ {
		if after == 0 || len(h.points)-after >= lasting && h.points[i].LeftOut != report.LeftOutPartial {
			h.points[i].LeftOut, h.usable = "", append(h.usable, i)
		}
	}
	for _, p := range h.points {
		if reason := leftOutReasons[p.LeftOut]; reason != "" {
			h.warn(report.WarningLeftOut, p.Name, "the backup of %s %s, so it counts in no estimate", text.Day(p.SavedAt), reason)
		}
	}
}

func (h *history) failureOf(p *Point) report.LeftOut {
	switch {
	case p.isPartial():
		return report.LeftOutPartial
	case p.Totals.Keys == 0:
		return report.LeftOutEmpty
	case len(h.usable) == 0:
		return ""
	case h.isFuture(p) && p.SavedAt.Sub(h.newest().SavedAt) > staleAfter:
		return report.LeftOutFuture
	}
	// If a cluster loses a shard on purpose, the others take its keys.
	last := h.newest()
	if lost := len(last.sources) - len(p.sources); lost > 0 && p.Totals.Keys < last.Totals.Keys-last.Totals.Keys/int64(2*len(last.sources)) {
		return report.LeftOutMissingShard
	}
	return ""
}

// newest returns the last usable point.
func (h *history) newest() *Point {
	return h.points[h.usable[len(h.usable)-1]]
}

// warnOfNewest passes on the warnings of the point that the forecast starts from, and names the last change of server.
func (h *history) warnOfNewest() {
	newest := h.newest()
	h.warnings = append(h.warnings, newest.warnings...)
	for _, i := range slices.Backward(h.usable) {
		if was, is := h.points[i].sources[0].MemoryModel, newest.sources[0].MemoryModel; was != is {
			h.warn("trend-server", "", "memory is that of %s until %s, and of %s at the end, which may show as a jump or a drop",
				was, text.Day(h.points[i].SavedAt), is)
			return
		}
	}
}

const (
	day        = 24 * time.Hour
	staleAfter = 30 * day
)

// isFuture allows for a clock that was set in the wrong time zone.
func (h *history) isFuture(p *Point) bool { return !h.now.IsZero() && p.SavedAt.Sub(h.now) > day }

// warnOfDate says if the forecast starts from a day that is far from today.
func (h *history) warnOfDate() {
	newest := h.newest()
	switch age := h.now.Sub(newest.SavedAt); {
	case h.isFuture(newest):
		h.warn(report.WarningFuture, "", "the newest backup is dated %s, which is in the future; check the clock of the server that saved it", text.Day(newest.SavedAt))
	case age > min(staleAfter, max(7*day, 3*h.usualGap())):
		h.warn(report.WarningStale, "", "the newest backup is %s old, and the forecast starts from %s, not today; check that backups still run",
			text.Counted(int64(age/day), "day"), text.Day(newest.SavedAt))
	}
}

func (h *history) usualGap() time.Duration {
	return h.newest().SavedAt.Sub(h.points[h.usable[0]].SavedAt) / time.Duration(max(1, len(h.usable)-1))
}

// daysTo counts back from the newest usable point.
func (h *history) daysTo(t time.Time) float64 { return t.Sub(h.newest().SavedAt).Hours() / 24 }

// timeOf is the inverse of daysTo.
func (h *history) timeOf(days float64) time.Time {
	return h.newest().SavedAt.Add(time.Duration(days * float64(day))).Round(time.Second)
}

// seriesOf returns a figure at each usable point, with time counted back from the newest.
func (h *history) seriesOf(figure func(point int) int64) series {
	s := make(series, len(h.usable))
	for i, point := range h.usable {
		s[i] = sample{point: point, day: h.daysTo(h.points[point].SavedAt), bytes: float64(figure(point))}
	}
	return s
}
