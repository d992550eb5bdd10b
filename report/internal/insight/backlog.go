package insight

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// SortQueues puts the longest first.
func SortQueues(queues []report.Queue) {
	slices.SortStableFunc(queues, func(a, b report.Queue) int {
		return cmp.Or(cmp.Compare(b.Waiting, a.Waiting), cmp.Compare(a.DB, b.DB), bytes.Compare(a.KeyRow().Name(), b.KeyRow().Name()), cmp.Compare(a.Source, b.Source))
	})
}

// IsBehind reports whether a queue's workers do not keep up. A long queue of fresh jobs is only a burst.
func IsBehind(q *report.Queue) bool {
	const many, burst, long = 1000, 60, 60 * 60
	if q.OldestSeconds == nil {
		return q.Waiting >= many
	}
	return *q.OldestSeconds > long || q.Waiting >= many && *q.OldestSeconds > burst
}

func queuesBehind(r *report.Report) *Insight {
	behind := slices.DeleteFunc(slices.Clone(r.Queues), func(q report.Queue) bool { return !IsBehind(&q) })
	if len(behind) == 0 {
		return nil
	}
	n, q := int64(len(behind)), &behind[0]
	detail := text.Say().Name(text.KeyName(q.KeyRow())).Then(" has ", text.Counted(q.Waiting, "job"), " waiting")
	if q.OldestSeconds != nil {
		detail = detail.Then(", the oldest for ", text.Seconds(*q.OldestSeconds))
	}
	return &Insight{
		Severity: report.SeverityWarning, Headline: text.Counted(n, "queue") + text.Plural(n, " is", " are") + " behind",
		Detail: detail.Then(". See that workers run: the memory comes back as they catch up."),
	}
}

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
