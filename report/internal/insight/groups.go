package insight

import (
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

func stuckGroups(r *report.Report) *Insight {
	stuck := slices.DeleteFunc(slices.Clone(r.StreamGroups), func(g report.GroupBacklog) bool { return !g.IsStuck() })
	if len(stuck) == 0 {
		return nil
	}
	n := int64(len(stuck))
	found := &Insight{Severity: report.SeverityProblem, Headline: text.Counted(n, "consumer group") + text.Plural(n, " looks", " look") + " stuck"}
	for i, g := range First(stuck, 2) {
		if i > 0 {
			found.Detail = found.Detail.Then(" ")
		}
		found.Detail = found.Detail.Name(string(g.Group)).Then(" on ").Name(text.KeyName(g.KeyRow())).Then(" ", describeBacklog(&g.Backlog), ".")
	}
	return found
}

func describeBacklog(b *report.Backlog) string {
	switch {
	case b.OldestPendingSeconds != nil && *b.OldestPendingSeconds >= 60:
		return "has " + text.Elements(b.Pending, "stream") + " pending, the oldest for " + text.Seconds(*b.OldestPendingSeconds)
	case b.Pending > 0:
		return "has " + text.Elements(b.Pending, "stream") + " pending"
	case b.LastReadSeconds != nil:
		return "has " + text.Elements(b.Lag, "stream") + " to read, and has read none for " + text.Seconds(*b.LastReadSeconds)
	case b.SilentSeconds == nil:
		return "has " + text.Elements(b.Lag, "stream") + " to read, and no consumer"
	}
	return "has " + text.Elements(b.Lag, "stream") + " to read, and has been silent for " + text.Seconds(*b.SilentSeconds)
}
