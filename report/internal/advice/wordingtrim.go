package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/text"
)

func trimJobs(it item) wording {
	f := &it.Facts
	t := wording{
		effort:    report.EffortConfig,
		summary:   fmt.Sprintf("%s lists %s. The saving is that of ", f.Key, text.Counted(f.Elements, f.JobState+" job")),
		condition: "Nobody will look at these jobs, or retry them.",
		cost:      "Removed jobs can no longer be looked at or retried.",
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
		t.how = append([]string{"# In Celery's settings, for new results:", "result_expires = 86400", "# For those that are there:"}, it.look("--no-ttl"))
		t.cost = "A task whose result has expired reads as PENDING."
	default:
	}
	return t
}
