package advice

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// watch shows a watcher 1,000 elements. A sorted set's scores rise by 1 from the given one, and a list has none.
func watch(name, element string, score float64) (*elementWatcher, *parser.Entry) {
	w, e := &elementWatcher{clock: clock}, &parser.Entry{Key: []byte(name), Type: parser.List, Elements: 1000}
	if score != 0 {
		e.Type = parser.ZSet
	}
	w.Begin(e)
	for i := range e.Elements {
		w.Bytes(parser.Value, []byte(element))
		w.Element(&parser.Element{Score: score + min(score, 1)*float64(i)})
	}
	return w, e
}

func TestUse(t *testing.T) {
	const id, sanFrancisco, newYork = "9f8b6c1e4d2a4b7c", 1367859919124626, 1791873972053020 // as GEOADD scores them
	hourAgo := float64(clock.Unix() - 3600)
	for _, c := range []struct {
		name, element string
		score         float64
		want          use
	}{
		{"payouts", `{"job": "Pay", "args": [1]}`, 0, waitingWork},
		{"audit", `{"class":"Audit","args":[],"jid":"b4a5"}`, 0, waitingWork},
		{"mail", `{"handler":"send","payload":{}}`, 0, waitingWork},
		{"ml_batch", `{"body":"W10=","headers":{"task":"train"},"properties":{"delivery_tag":"1"}}`, 0, waitingWork},
		{"php", `a:2:{s:3:"job";s:4:"Mail";s:4:"data";i:1;}`, 0, waitingWork},
		{"packed", "\x82\xa4task\xa4mail\xa4args\x90", 0, waitingWork},
		{"cut", `{"task":"resize","image":"` + strings.Repeat("A", 20_000), 0, waitingWork},
		{"bq:mail:waiting", "1234", 0, waitingWork},
		{"orders:pending", `{"order":7}`, 0, waitingWork},
		{"arq:queue", id, 1000 * hourAgo, waitingWork},
		{"rsmq:payouts", id, 1000 * hourAgo, waitingWork},
		{"thumbs", `{"type":"resize","payload":{}}`, 0, waitingWork},
		{"sms:out", `{"to":7,"msg":"hello there you","retries":0}`, 0, waitingWork},
		{"payouts:due", id, hourAgo, waitingWork},
		{"later", `{"func":"remind","kwargs":{}}`, hourAgo, waitingWork},

		{"payouts", `{"payout":7,"amount":12}`, 0, unknownUse},
		{"events", `{"event":"order.paid","order":7}`, 0, unknownUse},
		{"lines", "send welcome mail", 0, unknownUse},
		{"jobs", id, 90_000, unknownUse},
		{"recent:drivers", id, newYork, unknownUse},
		{"audit", `{"action":"login","data":{}}`, 0, unknownUse},
		{"jobs:places", id, newYork, unknownUse},
		{"numbers", "1234", 0, unknownUse},
		{"jobs:by_date", id, hourAgo, unknownUse},
		{"rs:shop:_sessions", id + ":user7", hourAgo, unknownUse},
		{"payouts", id, 1000 * hourAgo, unknownUse},
		{"events:by_time", id, hourAgo, unknownUse},
		{"audit:ids", "1234", 0, unknownUse},
		{"mail:jobs:failed", id, hourAgo, unknownUse},
		{"ranking", id, 90_000, unknownUse},
		{"cancel_at", id, hourAgo + 3000, unknownUse},
		{"stores", id, sanFrancisco, unknownUse},
		{"stores", id, newYork, unknownUse},

		{"app", `{"level":"info","job":"Pay"}`, 0, pastRecords},
		{"access", "GET /index.html 200", 0, pastRecords},
		{"user:7:history", "1234", 0, pastRecords},
		{"queue:mail:failed", `{"job":"Mail"}`, 0, pastRecords},
		{"logins", id, hourAgo, pastRecords},
		{"logins", id, 1000 * hourAgo, pastRecords},
		{"logins", id, 1e9 * hourAgo, pastRecords},
	} {
		if w, e := watch(c.name, c.element, c.score); w.use(e) != c.want {
			t.Errorf("%s of %.40q from %.0f: got use %d, want %d", c.name, c.element, c.score, w.use(e), c.want)
		}
	}
}

func TestAgeOfTheOldestJob(t *testing.T) {
	const unknown = -1
	at := clock.Unix() - 3600
	for element, want := range map[string]int64{
		fmt.Sprintf(`{"created_at":%d,"enqueued_at":%d.25}`, at-9000, at):  3600,
		fmt.Sprintf(`{"enqueued_at": %d000, "created_at": %d}`, at, at-90): 3600,
		fmt.Sprintf(`{"job":"a","pushedAt":"%d.5"}`, at):                   3600,
		`{"job":"a","createdAt":"2027-01-15T00:00:00+01:00"}`:              3600,
		`{"job":"a","createdAt":"2027-01-14T23:00:00"}`:                    unknown,
		fmt.Sprintf(`{"job":"a","args":{"created_at":%d}}`, at):            unknown,
		`{"job":"a","time":30}`:                                            unknown,
	} {
		w, _ := watch("q", element, 0)
		if got := w.oldestSeconds(); (got == nil) != (want == unknown) || got != nil && *got != want {
			t.Errorf("%s: got %v, want %d", element, got, want)
		}
	}
}

func TestJobsForLaterAreNotWaiting(t *testing.T) {
	w, _ := watch("schedule", "1", float64(clock.Unix()-298))
	if w.toCome != 700 || *w.oldestSeconds() != 298 {
		t.Errorf("%d are to come, and the oldest is %d s late", w.toCome, *w.oldestSeconds())
	}
}
