package forecast

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// ErrNoVerdict says that a history cannot show that a server has room.
var ErrNoVerdict = errors.New("no verdict")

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
