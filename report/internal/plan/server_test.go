//go:build integration

package plan_test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

const otherServer = "does not look like the one"

// moveTo has the plan run on a new, empty server.
func (s *site) moveTo() {
	other := testserver.New(s, s.nodes[0].Name, testserver.Options{})
	s.nodes[0], s.client = other, other.Programs.CLI+" -s "+other.Socket
}

// addKeys creates keys of one type, whose contents depend on the owner.
func (s *site) addKeys(kind, owner string, names []string, elements int) {
	var commands [][]string
	for _, name := range names {
		for i := range elements {
			element := owner + name + strconv.Itoa(i)
			commands = append(commands, map[string][]string{
				"string": {"APPEND", name, element}, "list": {"RPUSH", name, element}, "set": {"SADD", name, element},
				"zset": {"ZADD", name, strconv.Itoa(i), element}, "hash": {"HSET", name, strconv.Itoa(i), element},
				"stream": {"XADD", name, strconv.Itoa(i+1) + "-" + strconv.Itoa(int(owner[0])), "f", "v"},
			}[kind])
		}
	}
	s.check(s.nodes[0].Run(slices.Values(commands)))
}

func TestAPlanChangesNothingOnAnotherServer(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll(numbered("draft:", 300)...)
		s.plan("delete", "--match", "draft:*")
		s.moveTo()
		s.run(1, otherServer, "--apply")
		s.do("SET", "draft:1", "another team's")
		keys := s.keyspace()
		s.run(1, otherServer, "--apply")
		s.requireChanges(keys, changes{})
		s.run(0, "deleted 1,", "--apply", "--any-server")
	})
}

// Staging has the names that production has.
func TestAPlanTellsServersApartByTheirValues(t *testing.T) {
	for _, kind := range append([]string{"string"}, collections...) {
		t.Run(kind, func(t *testing.T) {
			s := newSite(t, testserver.Redis74)
			for _, size := range []struct{ keys, here, there int }{{40, 3, 3}, {2, 1000, 400}} {
				names := numbered("user:", size.keys)
				s.do("FLUSHALL")
				s.addKeys(kind, "b", names, size.here)
				s.plan("expire", "--ttl", "1h", "--match", "user:*")
				s.apply(size.keys, 0, 0)
				s.do("FLUSHALL")
				s.addKeys(kind, "a", names, size.there)
				s.run(1, otherServer, "--apply")
			}
		})
	}
}

func TestWhatEveryServerOfAnApplicationHasProvesNothing(t *testing.T) {
	for name, command := range map[string]string{
		"a first item":          "RPUSH KEY created OWNERKEY",
		"both ends":             "RPUSH KEY created OWNERKEY shipped",
		"the members":           "ZADD KEY -OWNER.5 apples OWNER7 pears inf plums",
		"an entry's ID":         "XADD KEY 1-0 by OWNERKEY",
		"names, after the TTLs": "SET KEY OWNERKEY EX 30",
	} {
		t.Run(name, func(t *testing.T) {
			s, names := newSite(t, testserver.Redis74), numbered("order:", 60)
			fill := func(owner string) {
				s.do("FLUSHALL")
				for _, key := range names {
					s.do(strings.Fields(strings.NewReplacer("KEY", key, "OWNER", owner).Replace(command))...)
				}
			}
			fill("1")
			s.plan("delete", "--match", "order:*")
			s.apply(len(names), 0, 0)
			fill("2")
			s.run(1, otherServer, "--apply")
		})
	}
}

func TestSharedSettingsAndCommonValuesProveNothing(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	drafts, settings := numbered("draft:", 100), numbered("setting:", 100)
	s.addKeys("string", "production", slices.Concat(drafts, settings), 1)
	s.plan("delete", "--match", "draft:*")
	s.setAll(drafts...)
	s.run(1, otherServer, "--apply")

	s.plan("delete", "--match", "draft:*")
	s.do(append([]string{"DEL"}, settings...)...)
	s.run(1, otherServer, "--apply")
}

func TestTwoPlansOfOneDumpRunInTurn(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	first := numbered("first:", 500)
	s.addKeys("string", "a", slices.Concat(first, numbered("second:", 100)), 1)
	s.plan("delete", "--match", "second:*")
	s.do(append([]string{"DEL"}, first...)...)
	s.apply(100, 0, 0)
}

func TestAPlanKnowsItsServerAfterMuchHasChanged(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		victims := s.setAll(numbered("draft:", 2000)...)
		users, sessions := s.setAll(numbered("user:", 200)...), numbered("session:", 2000)
		for _, name := range sessions {
			s.do("SET", name, "v", "EX", "50")
		}
		s.plan("delete", "--match", "draft:*")
		s.do(append([]string{"DEL"}, slices.Concat(sessions, users[:40], victims[:1000])...)...)
		for _, name := range users[40:80] {
			s.do("SET", name, "changed")
		}
		s.apply(1000, 0, 1000)
		if reads := s.calls("getrange"); reads == 0 || reads > 128 {
			s.Errorf("it read %d values", reads)
		}
		s.apply(0, 0, 2000)
	})
}

func TestAUserWhoMayTouchOnlyThePlansKeysCanRunIt(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll(slices.Concat(numbered("draft:", 20), numbered("user:", 200))...)
		s.plan("delete", "--match", "draft:*")
		s.do("ACL", "SETUSER", "cleaner", "on", ">secret", "~draft:*", "+eval", "+select", "+type", "+unlink")
		s.client += " --user cleaner --pass secret"
		s.run(0, "--pass PASSWORD --pipe\ndeleted 20,", "--apply")
	})
}

func TestWitnessesKeepTheirIdleTimes(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	s.setAll("victim")
	s.do("RESTORE", "bystander", "0", s.do("DUMP", "victim").Text, "IDLETIME", "7200")
	s.plan("delete", "--match", "victim")
	s.apply(1, 0, 0)
	if idle := s.do("OBJECT", "IDLETIME", "bystander").Int; idle < 7200 {
		t.Errorf("the idle time fell to %d", idle)
	}
}

func TestADeleteIsUndoneByTheLinesThatItPrints(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	s.dir += "/it's here"
	s.check(os.Mkdir(s.dir, 0o700))
	s.setInDatabases("bystander", "0", "3")
	s.setInDatabases("user:1", "0", "3")
	s.setAll(hostileNames()...)
	s.fill("hash", "big", 3000, 1)
	s.do("EXPIRE", "big", "3600")
	keys := s.keyspace()
	s.plan("delete", "--exclude", "bystander")
	for marker, args := range map[string][]string{"To undo: ": {"--apply"}, "Undo: ": nil} {
		out, err := s.command(args...).Output()
		s.check(err)
		_, line, _ := strings.Cut(string(out), marker)
		line, _, _ = strings.Cut(strings.Replace(line, "redis-cli -h HOST", s.client, 1), "\n")
		s.run(0, "skipped 0", "--apply")
		if left := s.keyspace(); len(left) != 2 {
			t.Fatalf("%d keys are left", len(left))
		}
		undo := exec.CommandContext(t.Context(), "sh", "-c", line)
		undo.Dir = s.dir
		if out, err := undo.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		s.requireChanges(keys, changes{})
	}
}
