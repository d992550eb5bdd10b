package forecast

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
)

// ErrNoVerdict says that a history cannot show that a server has room.
var ErrNoVerdict = errors.New("no verdict")

// MayFillWithin reports whether, at the worst, a server is full within a span of the newest point.
// If that point is months old, the span starts now.
func MayFillWithin(t *report.Trend, span time.Duration, now time.Time) bool {
	start := t.MeasuredTo
	if now.Sub(start) > staleAfter {
		start = now
	}
	within := func(at *time.Time) bool { return at != nil && at.Sub(start) <= span }
	return t.IsFull() || within(t.FullEarliest) || t.Eviction != nil && within(t.Eviction.WritesFailEarliest)
}

// CheckOutlook fails with [ErrNoVerdict] unless t tells where the data is going, or is still too short to.
func CheckOutlook(t *report.Trend) error {
	const longEnough = 7 // points
	usable := slices.DeleteFunc(slices.Clone(t.Points), func(p report.TrendPoint) bool { return p.LeftOut != "" })
	switch {
	case slices.ContainsFunc(t.Warnings, func(w report.Warning) bool { return w.Code == report.WarningMixedServers }):
		return fmt.Errorf("%w: the backups look like those of several servers", ErrNoVerdict)
	case usable[len(usable)-1].Totals.Keys == 0 && len(t.Settings.Filters) > 0:
		return fmt.Errorf("%w: the selection takes no key", ErrNoVerdict)
	case usable[len(usable)-1].Totals.Keys == 0:
		return fmt.Errorf("%w: the newest backups have no keys", ErrNoVerdict)
	case t.Outlook == report.OutlookUnknown && len(usable) >= longEnough:
		return fmt.Errorf("%w: the points are too noisy, or too close together, to show a trend", ErrNoVerdict)
	}
	return nil
}
