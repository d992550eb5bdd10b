package advice

import (
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/text"
)

// trimJobs asks about the jobs that a library keeps after they end. Each line has been run: docs/advice.md has the releases.
func trimJobs(it item) wording {
	f := &it.Facts
	t := wording{
		effort:    report.EffortConfig,
		summary:   fmt.Sprintf("%s lists %s. The price is that of removing them all.", f.Key, text.Counted(f.Elements, f.JobState+" job")),
		condition: "Nobody will look at these jobs, or retry them.",
		cost:      "The jobs are gone, with their results and errors.",
	}
	if f.Keep > 0 {
		t.summary = fmt.Sprintf("%s lists %s. As an example, the price is that of keeping the newest %s.",
			f.Key, text.Counted(f.Elements, f.JobState+" job"), text.Count(f.Keep))
	}
	var steps []string
	switch it.library() {
	case library.BullMQ:
		steps = bullSteps(f.JobState, "queue.clean(0, Math.min(n, 1000), %q)")
		if f.JobState == "failed" {
			t.condition += " None is a child in a flow: the parent that waits for it is deleted too."
		}
	case library.Bull:
		steps = bullSteps(f.JobState, "queue.clean(0, %q, Math.min(n, 1000))")
	case library.Sidekiq:
		steps = []string{"Once the owner has chosen KEEP, put this in sidekiq.yml. The old jobs go when the next one dies.", "  :dead_max_jobs: KEEP"}
	case library.Asynq:
		t.effort, steps = report.EffortCode, asynqSteps(f.JobState)
	case library.RQ:
		steps = rqSteps(f.JobState)
	case library.Celery:
		t.summary = fmt.Sprintf("Celery keeps %s in %s for ever. The price is that of letting them expire.", text.Counted(f.Elements, "result"), it.Pattern)
		t.condition, t.cost = "Nothing asks for an old task's result.", "A task whose result has expired reads as PENDING."
		steps = []string{
			"Once the owner has chosen SECONDS, put this in Celery's settings:", "  result_expires = SECONDS",
			"For those that are there, rdblens plan expire takes the same selection. Give it a --jitter of hours, or all expire at once.",
		}
	default:
	}
	t.how = []string{it.look("--no-ttl")}
	for _, step := range steps {
		t.how = append(t.how, "# "+step)
	}
	return t
}

// bullSteps takes the call that cleans a batch, since Bull and BullMQ order its arguments differently.
// Both take a number as the option, and Bull 3 takes nothing else.
func bullSteps(state, clean string) []string {
	count, option := "getFailedCount", "removeOnFail"
	if state == "completed" {
		count, option = "getCompletedCount", "removeOnComplete"
	}
	return []string{
		"Once the owner has chosen KEEP, first clean in batches. The option alone deletes a backlog in one script, which blocks the server.",
		fmt.Sprintf("  for (let n = await queue.%s() - KEEP; n > 0; n -= 1000) await %s;", count, fmt.Sprintf(clean, state)),
		"Then, in the defaultJobOptions of each Queue that adds jobs:", "  " + option + ": KEEP",
	}
}

func asynqSteps(state string) []string {
	const batches = "Once the owner agrees, have asynq's Inspector call DeleteTask on each task of %s, a page at a time."
	if state == "completed" {
		return []string{fmt.Sprintf(batches, "ListCompletedTasks"), "From then on, enqueue with a shorter asynq.Retention, or with none."}
	}
	return []string{fmt.Sprintf(batches, "ListArchivedTasks")}
}

// rqSteps delete a job's results by name, since RQ's own deletion leaves them.
func rqSteps(state string) []string {
	option := "failure_ttl"
	if state == "finished" {
		option = "result_ttl"
	}
	return []string{
		"Once the owner has chosen SECONDS, enqueue with " + option + "=SECONDS. For the jobs that are there:",
		"  registry = queue." + state + "_job_registry",
		`  for id in registry.get_job_ids(): registry.remove(id, delete_job=True); queue.connection.delete(f"rq:results:{id}")`,
	}
}
