//go:build integration

package plan_test

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// addEntries gives a stream the entries 1-0 to n-0.
func (s *site) addEntries(key string, n int) {
	for i := range n {
		s.do("XADD", key, strconv.Itoa(i+1)+"-0", "f", "v")
	}
}

func (s *site) requireEntries(key, first string, n int64) {
	s.Helper()
	got, length := s.do("XRANGE", key, "-", "+", "COUNT", "1").Array[0].Array[0].Text, s.do("XLEN", key).Int
	if got != first || length != n {
		s.Errorf("%s has %d entries from %s, want %d from %s", key, length, got, n, first)
	}
}

func TestTrimKeepsTheNewest(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		items := numbered("", 95)
		s.addEntries("log:stream", 95)
		for i, item := range items {
			s.do("RPUSH", "log:list", item)
			s.do("LPUSH", "recent", item)
			s.do("ZADD", "log:zset", strconv.Itoa(i), item)
		}
		for _, key := range []string{"log:retyped", "log:shrunk", "log:gone", "log:one over", "bystander"} {
			s.fill("list", key, 4, 1)
		}
		s.fill("list", "log:short", 3, 1)
		s.fill("hash", "log:hash", 50, 1)
		s.plan("trim", "--keep", "3", "--newest", "tail", "--match", "log:*", "--batch", "10")
		s.do("DEL", "log:retyped", "log:gone")
		s.fill("zset", "log:retyped", 50, 1)
		s.do("LPOP", "log:shrunk")
		s.do("RPUSH", "log:list", "95")
		keys := s.keyspace()
		s.apply(4, 2, 1)
		s.requireChanges(keys, changes{written: []string{"log:stream", "log:list", "log:zset", "log:one over"}})
		s.requireEntries("log:stream", "93-0", 3)
		s.requireSame("list", s.do("LRANGE", "log:list", "0", "-1").Strings(), []string{"93", "94", "95"})
		s.requireSame("zset", s.do("ZRANGE", "log:zset", "0", "-1").Strings(), items[92:])
		if xtrim, zrem := s.calls("xtrim"), s.calls("zremrangebyrank"); xtrim != 10 || zrem != 10 {
			s.Errorf("%d and %d steps removed 92 elements, want 10 of at most 10", xtrim, zrem)
		}
		s.apply(0, 6, 1)

		s.plan("trim", "--keep", "3", "--newest", "head", "--match", "recent")
		s.apply(1, 0, 0)
		s.requireSame("list", s.do("LRANGE", "recent", "0", "-1").Strings(), items[92:])
	})
}

func TestTrimSparesWhatAGroupNeeds(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		for _, key := range []string{"unread", "behind", "pending", "done", "late"} {
			s.addEntries(key, 120)
			s.do("XGROUP", "CREATE", key, "ahead", "$")
		}
		s.do("XGROUP", "CREATE", "unread", "g", "0")
		s.do("XGROUP", "CREATE", "behind", "g", "9-0")
		s.do("XGROUP", "CREATE", "pending", "g", "98-0")
		s.do("XREADGROUP", "GROUP", "g", "c", "STREAMS", "pending", ">")
		s.do("XACK", "pending", "g", "99-0", "101-0")
		s.plan("trim", "--keep", "5", "--type", "stream", "--batch", "25")
		s.run(0, "removing 338 elements") // 0 + 9 + 99 + 115 + 115, since the next group is not in the dump
		s.do("XGROUP", "CREATE", "late", "g", "50-0")
		s.run(0, "trimmed 1, skipped 0 (no longer as selected), already gone 0, held back 4 ", "--apply")
		s.requireEntries("unread", "1-0", 120)
		s.requireEntries("behind", "10-0", 111)
		s.requireEntries("pending", "100-0", 21)
		s.requireEntries("late", "51-0", 70)
		s.requireEntries("done", "116-0", 5)

		s.plan("trim", "--keep", "5", "--type", "stream", "--trim-unread")
		s.apply(4, 0, 0)
		s.requireEntries("unread", "116-0", 5)
	})
}

func TestTrimByAgeInACluster(t *testing.T) {
	s := newClusterSite(t, testserver.Redis74)
	now := time.Now()
	daysAgo := func(days int) string {
		return fmt.Sprintf("%d-18446744073709551615", now.Add(time.Hour-time.Duration(days)*24*time.Hour).UnixMilli())
	}
	for days := 30; days > 0; days-- {
		s.do("XADD", "events:old", daysAgo(days), "f", "v")
	}
	s.do("XADD", "events:new", "*", "f", "v")
	s.fill("zset", "events:zset", 10, 1)
	keys := s.keyspace()
	s.plan("trim", "--keep-for", "7d", "--match", "events:*", "--batch", "4")
	s.run(0, "removing 23 elements")
	s.apply(1, 1, 0)
	s.requireChanges(keys, changes{written: []string{"events:old"}})
	s.requireEntries("events:old", daysAgo(7), 7)
}

func TestInterruptedTrimIsFinishedByARerun(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	s.addEntries("events", 50)
	s.plan("trim", "--keep", "10", "--match", "events", "--batch", "10", "--pause", "300ms")
	s.interrupt("xtrim", syscall.SIGTERM)
	s.apply(1, 0, 0)
	s.requireEntries("events", "41-0", 10)
}

func TestTrimByAgeNeedsIDsThatAreTimes(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	now := time.Now()
	for name, id := range map[string]int64{"versions": 1, "seconds": now.Unix(), "microseconds": now.UnixMicro()} {
		s.do("XADD", name, strconv.FormatInt(id, 10)+"-0", "f", "v")
		if out, code := s.tryPlan("trim", "--keep-for", "7d", "--match", name); code != 2 || !strings.Contains(out, name+" has the ID") {
			t.Errorf("%s: exit code %d and %q", name, code, out)
		}
	}
	s.do("XADD", "replaced", "*", "f", "v")
	s.plan("trim", "--keep-for", "7d", "--match", "replaced")
	s.do("DEL", "replaced")
	s.addEntries("replaced", 5)
	s.apply(0, 1, 0)
	s.requireEntries("replaced", "1-0", 5)
}
