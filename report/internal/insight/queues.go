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
		if a.Waiting != b.Waiting {
			return cmp.Compare(b.Waiting, a.Waiting)
		}
		return cmp.Or(cmp.Compare(a.DB, b.DB), bytes.Compare(a.KeyRow().Name(), b.KeyRow().Name()), cmp.Compare(a.Source, b.Source))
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
