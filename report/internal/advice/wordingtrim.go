package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/text"
)

func trim(it item) wording {
	f := &it.Facts
	if f.JobState != "" {
		return trimJobs(it)
	}
	noun := strings.Replace(f.Type, "zset", "sorted set", 1)
	subject, kept, action := "The "+noun+" "+it.Pattern+" has", text.Count(f.Keep), fmt.Sprint("trim --keep ", f.Keep)
	if f.Key == "" {
		subject, kept = "The "+text.Counted(it.Keys, "long "+noun)+" of "+it.Pattern+" have", kept+" of each"
		action += " --type " + f.Type + " --no-ttl --min-elements " + fmt.Sprint(TrimAbove+1)
	}
	t := wording{
		effort: report.EffortCommand,
		summary: fmt.Sprintf("%s %s and no TTL. The saving is that of keeping the newest %s.",
			subject, text.Elements(f.Elements, f.Type), kept),
		cost: "The older " + strings.TrimPrefix(text.Elements(2, f.Type), "2 ") + " are gone.",
	}
	switch f.Type {
	case "stream":
		t.how = append(it.plan(action), fmt.Sprintf("# From now on, write with XADD KEY MAXLEN ~ %d.", f.Keep))
		if it.library() == library.BullMQ {
			t.effort = report.EffortConfig
			t.how = []string{"# In the options of the BullMQ Queue:", fmt.Sprintf("streams: { events: { maxLen: %d } }", f.Keep)}
			t.cost += " A QueueEvents listener that falls so far behind misses some."
			break
		}
		if f.Group != "" {
			t.summary += " It stops short of what the group " + f.Group + " has yet to read or acknowledge."
		}
		t.cost += " A cap on XADD, unlike the plan, also drops what a consumer group has not read."
	case "list":
		t.how = append(it.plan(action+" --newest head"),
			fmt.Sprintf("# That suits LPUSH, after which call LTRIM KEY 0 %d from now on.", f.Keep-1),
			fmt.Sprintf("# For RPUSH, use --newest tail and LTRIM KEY -%d -1.", f.Keep))
		t.cost += " If the list is a queue, they are work not yet done: mend its consumer first."
	default:
		t.how = append(it.plan(action), fmt.Sprintf("# From now on, follow ZADD with ZREMRANGEBYRANK KEY 0 -%d.", f.Keep+1))
		t.cost += " The scores look like times, but check that nothing uses the set as an index or a queue."
	}
	return t
}

// TrimAbove is the number of elements above which a key may be worth a trim.
const TrimAbove = 5000

func trimJobs(it item) wording {
	f := &it.Facts
	t := wording{
		effort:  report.EffortConfig,
		summary: fmt.Sprintf("%s lists %s. The saving is that of ", f.Key, text.Counted(f.Elements, f.JobState+" job")),
		cost:    "Removed jobs can no longer be looked at or retried.",
	}
	if f.Keep > 0 {
		t.summary += "keeping the newest " + text.Count(f.Keep) + "."
	} else {
		t.summary += "removing them all."
	}
	switch it.library() {
	case library.BullMQ:
		option := map[string]string{"failed": "removeOnFail", "completed": "removeOnComplete"}[f.JobState]
		t.how = []string{"# In the options of the BullMQ Worker, or of each job. The old jobs go as new ones end.", fmt.Sprintf("%s: { count: %d }", option, f.Keep)}
	case library.Sidekiq:
		t.how = []string{"# In Sidekiq.configure_server. The old jobs go when the next one dies.", fmt.Sprint("config[:dead_max_jobs] = ", f.Keep)}
	case library.Asynq:
		_, queue, _ := strings.Cut(strings.TrimSuffix(f.Key, "}:"+f.JobState), "{")
		t.effort = report.EffortCommand
		t.how = []string{fmt.Sprintf("asynq task deleteall --db=%d --state=%s --queue=%s", f.DB, f.JobState, it.shellName(queue, "QUEUE"))}
		if f.JobState == "completed" {
			t.how = append(t.how, "# From now on, enqueue with a shorter asynq.Retention, or with none.")
		}
	case library.RQ:
		option := map[string]string{"failed": "failure_ttl=604800", "finished": "result_ttl=500"}[f.JobState]
		t.how = []string{
			"# For new jobs, in RQ:", "queue.enqueue(f, " + option + ")", "# For those that are there:",
			fmt.Sprintf("r = queue.%s_job_registry; [r.remove(id, delete_job=True) for id in r.get_job_ids()]", f.JobState),
		}
	case library.Celery:
		t.summary = fmt.Sprintf("Celery keeps %s in %s for ever. The saving is that of letting them expire.", text.Counted(f.Elements, "result"), it.Pattern)
		t.how = append([]string{"# In Celery's settings, for new results:", "result_expires = 86400", "# For those that are there:"}, it.plan("expire --no-ttl --ttl 1d")...)
		t.cost = "A task whose result has expired reads as PENDING."
	default:
	}
	return t
}
