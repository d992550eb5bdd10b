package formats

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// advice writes savings by kind, since items are named after keys, which change from night to night.
func (m *metricsWriter) advice(r *report.Report) {
	if r.Advice == nil {
		return
	}
	byKind := map[report.AdviceKind]int64{}
	for _, item := range r.Advice {
		byKind[item.Kind] += item.SavesBytes
	}
	savings, questions := insight.SavingsAndQuestions(r.Advice)
	m.single("advice_saves_bytes", "Memory that all the savings together would free. They lose no data.", insight.Frees(savings))
	m.single("advice_questions_bytes", "Memory that deleting data would free, if its owners agreed to every question.", insight.Frees(questions))
	if r.Queues != nil {
		var waiting, oldest int64
		for _, q := range r.Queues {
			waiting, oldest = max(waiting, q.Waiting), max(oldest, *cmp.Or(q.OldestSeconds, new(int64)))
		}
		m.single("queue_longest_jobs", "Jobs that wait in the longest queue.", waiting)
		m.single("queue_oldest_seconds", "How long the oldest job that tells its age had waited.", oldest)
	}
	m.gauge("advice_kind_saves_bytes", "Memory that the advice of one kind would free. Kinds may overlap, and some delete data.")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		m.sample(byKind[kind], "kind", string(kind))
	}
}
