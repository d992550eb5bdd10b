package policy

import (
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestEachLimitOnABacklog(t *testing.T) {
	figures := ruleLimits{limitPending: 10, limitLag: 20, limitAge: 30, limitSilence: 40}
	backlog := &report.Backlog{Pending: 10, Lag: 20, OldestPendingSeconds: new(int64(30)), SilentSeconds: new(int64(40))}
	for place, figure := range figures {
		for limit, stuck := range map[int64]bool{figure: false, figure - 1: true, 0: true, unset: false} {
			limits := noLimits
			limits[place] = limit
			if got := timesOverBacklog(backlog, &limits) > 1; got != stuck {
				t.Errorf("with %s at %d, stuck is %v", ruleStuckGroup.Fields()[place].Name, limit, got)
			}
		}
	}
	if timesOverBacklog(&report.Backlog{Lag: 1}, &ruleLimits{0, unset, 0, 0}) > 1 {
		t.Error("a group with no consumers is over a limit on pending entries or silence")
	}
}
