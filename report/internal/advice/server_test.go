//go:build integration

package advice_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// rdblens runs a command on a dump of the server, and returns its standard output.
func rdblens(t *testing.T, s *testserver.Server, args ...string) string {
	t.Helper()
	dump := filepath.Join(t.TempDir(), "dump.rdb")
	if err := s.Save(dump); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), append(args, dump), &console.Env{Stdout: &stdout, Stderr: &stderr, Getenv: os.Getenv, Now: time.Now}); code != 0 {
		t.Fatalf("rdblens %q: exit code %d\n%s", args, code, &stderr)
	}
	return stdout.String()
}

func advise(t *testing.T, s *testserver.Server) (r report.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(rdblens(t, s, "advise", "-f", "json")), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// repeat sends the commands for the numbers from 1 to n.
func repeat(t *testing.T, s *testserver.Server, n int, command func(i string) []string) {
	t.Helper()
	err := s.Run(func(yield func([]string) bool) {
		for i := 1; i <= n && yield(command(strconv.Itoa(i))); i++ {
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKeysThatWereJustWrittenAreNotIdle(t *testing.T) {
	for _, name := range []string{testserver.Redis70, testserver.Redis74, testserver.Valkey91} {
		t.Run(name, func(t *testing.T) {
			s := testserver.New(t, name, testserver.Options{Config: []string{"--maxmemory-policy", "allkeys-lru"}})
			repeat(t, s, 100, func(i string) []string { return []string{"SET", "balance:" + i, i} })
			s.Must(t, "SET", "old", "text")
			s.Must(t, "RESTORE", "old", "0", s.Must(t, "DUMP", "old").Text, "REPLACE", "IDLETIME", "7200")
			if got := rdblens(t, s, "keys", "--idle-over", "1h", "-f", "names"); got != "old\n" {
				t.Errorf("beside small integers, these are idle: %q", got)
			}

			s.Must(t, "CONFIG", "SET", "maxmemory-policy", "allkeys-lfu")
			repeat(t, s, 100, func(i string) []string { return []string{"SET", "user:" + i, "text"} })
			s.Must(t, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
			if got := rdblens(t, s, "keys", "--idle-over", "1h", "-f", "names"); got != "" {
				t.Errorf("after a switch from LFU, these are idle: %q", got)
			}
		})
	}
}

func TestOnlyAGroupThatStoppedReadingIsStuck(t *testing.T) {
	const entries, minute = 2000, 60_000
	for _, name := range []string{testserver.Redis62, testserver.Redis74} {
		t.Run(name, func(t *testing.T) {
			s := testserver.New(t, name, testserver.Options{})
			var ids []string
			repeat(t, s, entries, func(i string) []string {
				ids = append(ids, i+"-0")
				return []string{"XADD", "orders", i + "-0", "n", i}
			})
			// Each group has read all. So many of the first entries were delivered so long ago.
			for group, old := range map[string]struct{ entries, ms int }{
				"in-flight": {1, 0}, "four-minutes": {entries, 4 * minute}, "reads-on": {entries - 1, 3000 * minute},
				"acknowledges": {entries - 1, 3000 * minute}, "stopped": {entries, 26 * minute},
			} {
				s.Must(t, "XGROUP", "CREATE", "orders", group, "0")
				s.Must(t, "XREADGROUP", "GROUP", group, "one", "STREAMS", "orders", ">")
				s.Must(t, slices.Concat([]string{"XCLAIM", "orders", group, "one", "0"}, ids[:old.entries], []string{"IDLE", fmt.Sprint(old.ms), "JUSTID"})...)
			}
			s.Must(t, "XACK", "orders", "acknowledges", ids[entries-1])

			r := advise(t, s)
			stuck := map[string]int{}
			for _, item := range r.Advice {
				if item.Kind == report.AdviceStuckGroup {
					stuck[item.Facts.Group]++
				}
			}
			for _, g := range r.StreamGroups {
				if g.IsStuck() {
					stuck[string(g.Group)]++
				}
			}
			if !maps.Equal(stuck, map[string]int{"stopped": 2}) {
				t.Errorf("in the advice and the report together, these are stuck: %v", stuck)
			}
			if shown := rdblens(t, s, "show", "orders"); strings.Count(shown, "looks stuck") != 1 {
				t.Errorf("show prints:\n%s", shown)
			}
		})
	}
}

func TestDataThatOnlyLooksLikeWasteDrawsNoAdvice(t *testing.T) {
	s := testserver.New(t, testserver.Redis88, testserver.Options{})
	if err := s.Run(testserver.Lookalikes(1, time.Now())); err != nil {
		t.Fatal(err)
	}
	s.Must(t, "EVAL", "for i = 1, 7000 do redis.call('XADD', KEYS[1], '*', 'task', 'resize', 'args', i) end", "1", "images")
	s.Must(t, "EVAL", "for i = 1, 7000 do redis.call('SET', 'leader:job:' .. i, 'node-' .. i % 7) end", "0")
	r := advise(t, s)
	for _, item := range r.Advice {
		t.Errorf("%s is advised for %s", item.Kind, item.Pattern)
	}
	if len(r.Queues) != 1 || r.Queues[0].Waiting != s.Must(t, "LLEN", "payouts").Int {
		t.Errorf("got the queues %+v, want payouts", r.Queues)
	}
}
