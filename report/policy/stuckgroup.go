package policy

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// timesOverBacklog returns how many times its nearest limit a consumer group has reached. Above 1, it breaks stuck-group.
func timesOverBacklog(b *report.Backlog, limits *ruleLimits) (most float64) {
	if *limits == noLimits && b.IsStuck() {
		return float64(1 + b.Behind())
	}
	figures := [len(limits)]*int64{limitPending: &b.Pending, limitLag: &b.Lag, limitAge: b.OldestPendingSeconds, limitSilence: b.SilentSeconds}
	for i, figure := range figures {
		if figure != nil && limits[i] != unset {
			most = max(most, float64(*figure+1)/float64(limits[i]+1)) // a limit may be 0
		}
	}
	return most
}

func stuckGroupProblem(limits *ruleLimits, streams int64) string {
	subject := text.Counted(streams, "stream") + text.Plural(streams, " has", " have")
	if *limits == noLimits {
		return subject + " a consumer group that has work to do, and has stopped reading."
	}
	var reasons []string
	add := func(place int, format string, show func(int64) string) {
		if limits[place] != unset {
			reasons = append(reasons, fmt.Sprintf(format, show(limits[place])))
		}
	}
	add(limitPending, "over %s pending", text.Count)
	add(limitLag, "over %s unread", text.Count)
	add(limitAge, "an entry pending for over %s", text.Seconds)
	add(limitSilence, "consumers silent for over %s", text.Seconds)
	return subject + " a consumer group with " + strings.Join(reasons, ", or ") + "."
}
