package advice

import (
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestHow(t *testing.T) {
	type facts = report.AdviceFacts
	for _, c := range []struct {
		kind  report.AdviceKind
		facts facts
		want  string
	}{
		{report.AdviceStuckGroup, facts{Key: "a;b", DB: 2, Group: "$(g)"}, `redis-cli -n 2 XINFO CONSUMERS 'a;b' '$(g)'`},
		{report.AdviceStuckGroup, facts{Key: `"a\xff"`, Group: "g"}, `redis-cli --quoted-input XINFO CONSUMERS '"a\xff"' g`},
		{report.AdviceStuckGroup, facts{Key: "a:*", Group: "*", KeyHidden: true}, "redis-cli XINFO CONSUMERS KEY GROUP"},
		{report.AdviceStuckGroup, facts{Group: "g"}, "redis-cli XINFO CONSUMERS KEY g"},
		{report.AdviceTrim, facts{Type: "stream", Keep: 1000}, "rdblens keys --row 'p:*' --type stream --no-ttl --min-elements 5001 dump.rdb"},
		{report.AdviceTrim, facts{Type: "list", Key: "-a", DB: 2, Keep: 1000}, "rdblens show --db 2 -- -a dump.rdb"},
		{report.AdviceTrim, facts{Type: "list", Key: "log:*", KeyHidden: true, Keep: 1000}, "rdblens keys --match 'log:*' --db 0 --type list"},
		{report.AdviceTrim, facts{Library: "bullmq", JobState: "failed", Keep: 100}, `queue.clean(0, Math.min(n, 1000), "failed");`},
		{report.AdviceTrim, facts{Library: "bull", JobState: "completed", Keep: 100}, `queue.clean(0, "completed", Math.min(n, 1000));`},
		{report.AdviceTrim, facts{Library: "bull", JobState: "failed", Keep: 100}, "#   removeOnFail: KEEP"},
		{report.AdviceTrim, facts{Library: "sidekiq", JobState: "dead", Keep: 1000}, ":dead_max_jobs: KEEP"},
		{report.AdviceTrim, facts{Library: "asynq", JobState: "archived", Key: "asynq:{low}:archived"}, "DeleteTask on each task of ListArchivedTasks"},
		{report.AdviceTrim, facts{Library: "rq", JobState: "failed"}, "rq:results:{id}"},
		{report.AdviceTrim, facts{Library: "celery", JobState: "finished"}, "--jitter"},
		{report.AdviceCompressValues, facts{Library: "django"}, "InflateOnly"},
		{report.AdviceCompressValues, facts{Library: "laravel"}, "Leave phpredis's compression off"},
		{report.AdviceBinaryValues, facts{FloatBytes: 8}, "as float64"},
	} {
		r := &report.Report{
			Sources: []report.Source{{Name: "dump.rdb"}}, Settings: report.Settings{Separator: ":"},
			Advice: []report.Advice{{Kind: c.kind, Pattern: "p:*", Facts: c.facts}},
		}
		Describe(r)
		if item := r.Advice[0]; !strings.Contains(item.How, c.want) || item.Summary == "" || item.Cost == "" || item.Effort == "" {
			t.Errorf("%s %+v:\ngot  %s\nwant %s", c.kind, c.facts, item.How, c.want)
		}
	}
}
