//go:build integration

package plan_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// setInDatabases creates the same key in each database.
func (s *site) setInDatabases(name string, databases ...string) {
	for _, db := range databases {
		s.do("SELECT", db)
		s.setAll(name)
	}
	s.do("SELECT", "0")
}

func TestEachKeyChangesInItsOwnDatabase(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setInDatabases("user:1", "0", "3", "5", "9")
		s.setInDatabases("user:2", "9")
		s.client += " -n 5"
		keys := s.keyspace()
		s.plan("index", "--into", "index", "--db", "0", "--db", "9")
		s.apply(3, 0, 0)
		keys = s.requireChanges(keys, changes{written: []string{"index", "db9 index"}})
		s.requireSame("members", s.do("SMEMBERS", "index").Strings(), []string{"1"})

		s.plan("delete", "--match", "user:1", "--db", "3", "--db", "9")
		s.apply(2, 0, 0)
		s.requireChanges(keys, changes{deleted: []string{"db3 user:1", "db9 user:1"}})
	})
}

// After a failed SELECT or -n, redis-cli runs the next command in database 0 and exits 0.
func TestFailedSelectChangesNothing(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setInDatabases("victim", "0", "9")
		s.plan("delete", "--match", "victim")

		s.do("ACL", "SETUSER", "noselect", "on", "nopass", "~*", "+@all", "-select")
		keys, client := s.keyspace(), s.client
		s.client = client + " --user noselect --pass x"
		s.run(1, "did not report success", "--apply")
		s.client = client + " -n 99"
		s.run(1, "out of range", "--apply")
		s.requireChanges(keys, changes{})

		small := testserver.New(s, s.nodes[0].Name, testserver.Options{Config: []string{"--databases", "4"}})
		s.nodes[0], s.client = small, small.Programs.CLI+" -s "+small.Socket
		s.setAll("victim")
		keys = s.keyspace()
		s.run(1, "out of range", "--apply")
		s.requireChanges(keys, changes{})
	})
}

func TestErrorRepliesStopThePlan(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		names := s.setAll(numbered("user:", 20)...)
		s.setAll("index")
		keys, client := s.keyspace(), s.client
		s.plan("index", "--into", "index", "--family", "user:*")
		s.run(1, "WRONGTYPE", "--apply")

		s.plan("delete", "--family", "user:*")
		s.client = s.nodes[0].Programs.CLI + " -s " + s.path("no-socket")
		s.run(1, "Could not connect", "--apply")
		s.client = "true"
		s.run(1, "It said: nothing", "--apply")
		s.client = s.path("no-client")
		s.run(1, "not found", "--apply")

		s.client = client
		s.do("ACL", "SETUSER", "default", "-unlink")
		s.run(1, "did not report success", "--apply")
		s.do("ACL", "SETUSER", "default", "+unlink")
		s.do("CONFIG", "SET", "requirepass", "right")
		s.run(1, "NOAUTH", "--apply")
		s.env = []string{"REDISCLI_AUTH=wrong"}
		s.run(1, "WRONGPASS", "--apply")
		s.requireChanges(keys, changes{})

		s.env, s.client = nil, client+" -a right --no-raw"
		s.do("CONFIG", "SET", "maxmemory", "1") // a full server is the one that needs cleaning
		s.apply(20, 0, 0)
		s.requireChanges(keys, changes{deleted: names})
	})
}

func TestClusterNeedsDashC(t *testing.T) {
	s := newClusterSite(t, testserver.Redis74)
	names := s.setAll(numbered("k:", 30)...)
	s.setAll("bystander")
	keys, client := s.keyspace(), s.client
	s.plan("delete", "--match", "k:*")
	s.client = strings.TrimSuffix(client, " -c")
	s.run(1, "add -c", "--apply")
	s.client = client
	s.run(0, "skipped 0", "--apply")
	s.requireChanges(keys, changes{deleted: names})
}

func TestEditedPlans(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	s.setAll("k:1", "k:12", "k:123")
	keys := s.keyspace()
	s.plan("delete", "--match", "k:12*")
	script, err := os.ReadFile(s.path("plan.sh"))
	s.check(err)
	save := func(text []byte) { s.check(os.WriteFile(s.path("plan.sh"), text, 0o600)) }

	for length := len(script) - 2; length > 0; length -= 1 + (len(script)-length)/20 {
		save(script[:length])
		_ = s.command("--apply").Run() // a cut within the header leaves only comments, which succeed
	}
	save(script[:len(script)-20])
	s.run(1, "cut short", "--apply")
	save(slices.Concat(script, script))
	s.run(1, "several plans", "--apply")
	s.requireChanges(keys, changes{})

	save(append(regexp.MustCompile(`.*"k:12"\n`).ReplaceAll(script, nil), "\n# reviewed\n"...))
	s.apply(1, 0, 0)
	s.requireChanges(keys, changes{deleted: []string{"k:123"}})
}

// interrupt starts the plan, and signals it once the server has run command.
func (s *site) interrupt(command string, signal syscall.Signal) (code int) {
	s.Helper()
	cmd := s.command("--apply")
	cmd.Env = append(cmd.Env, "TMPDIR="+s.dir) // a killed plan leaves its temporary file
	cmd.Stderr = new(strings.Builder)          // so Wait lasts until the plan's children have gone too
	s.check(cmd.Start())
	for deadline := time.Now().Add(time.Minute); s.calls(command) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("the plan never ran %s", command)
		}
	}
	s.check(cmd.Process.Signal(signal))
	_ = cmd.Wait() // the caller checks the code
	return cmd.ProcessState.ExitCode()
}

func TestRerunAfterAnInterruption(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSite(t, testserver.Redis74)
			names := s.setAll(numbered("k:", 100)...)
			s.setAll("bystander")
			keys := s.keyspace()
			s.plan("delete", "--match", "k:*", "--batch", "10", "--pause", "300ms")
			if got := s.interrupt("unlink", signal); got != code {
				t.Errorf("exit code %d, want %d", got, code)
			}
			left := len(s.keyspace()) - 1
			if left == 0 || left%10 != 0 {
				t.Fatalf("%d keys are left, want some whole batches", left)
			}
			s.apply(left, 0, 100-left)
			s.requireChanges(keys, changes{deleted: names})
		})
	}
}

func TestGradualDeleteShrinksEachType(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		for _, kind := range collections {
			s.fill(kind, kind, 6000, 1)
			s.fill(kind, "small "+kind, 10, 1)
		}
		keys := s.keyspace()
		s.plan("delete", "--big", "--gradual")
		s.apply(5, 0, 0)
		s.requireChanges(keys, changes{deleted: collections})
		for _, command := range []string{"hscan", "hdel", "sscan", "srem", "zremrangebyrank", "ltrim", "xtrim"} {
			if n := s.calls(command); n < 4 {
				s.Errorf("%s ran %d times, want a step for each 1,000 elements", command, n)
			}
		}
	})
}

func TestInterruptedGradualDeleteSparesNewWrites(t *testing.T) {
	for _, selection := range []string{"--big", "--match=feed"} {
		t.Run(selection, func(t *testing.T) {
			s := newClusterSite(t, testserver.Redis74)
			s.fill("hash", "feed", 6000, 1)
			s.setAll("bystander")
			s.plan("delete", selection, "--gradual", "--pause", "300ms")
			s.interrupt("hdel", syscall.SIGTERM)
			if n := s.do("EXISTS", "feed").Int; n != 0 || len(s.keyspace()) != 2 {
				t.Fatalf("want only a renamed key, got %v", s.keyspace())
			}
			// The first rerun finds the renamed key. The second finds only the new one, as if the interruption had come later.
			for _, fields := range []int{6000, 1} {
				s.do("DEL", "feed")
				s.fill("hash", "feed", fields, 1)
				s.apply(0, 1, 0)
				if keys := s.keyspace(); len(keys) != 2 || s.do("HLEN", "feed").Int != int64(fields) {
					t.Errorf("want only the new feed, got %v", keys)
				}
			}
		})
	}
}

func TestEveryScriptCallHasAKey(t *testing.T) {
	s := newSite(t, testserver.Redis74, "--slowlog-log-slower-than", "0")
	s.setInDatabases("k", "0", "3")
	s.plan("delete", "--match", "k")
	s.apply(2, 0, 0)
	var keyCounts []string
	for _, entry := range s.do("SLOWLOG", "GET", "100").Array {
		if command := entry.Array[3].Strings(); command[0] == "EVAL" {
			keyCounts = append(keyCounts, command[2])
		}
	}
	s.requireSame("the numbers of keys", keyCounts, slices.Repeat([]string{"1"}, 6)) // a probe, a witness and a change in each database
}
