//go:build integration

package plan_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

var collections = []string{"list", "set", "zset", "hash", "stream"}

func TestRenewedSessionSurvives(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		for _, name := range []string{"same", "renewed", "nudged", "persisted", "shortened", "gone"} {
			s.do("SET", name, "v", "EX", "400")
		}
		s.do("SET", "later", "v", "EX", "4000")
		s.plan("delete", "--expires-within", "10m")
		s.do("EXPIRE", "renewed", "3600")
		s.do("EXPIRE", "nudged", "500")
		s.do("PERSIST", "persisted")
		s.do("EXPIRE", "shortened", "200")
		s.do("DEL", "gone")
		s.do("SET", "newcomer", "v", "EX", "400")
		keys := s.keyspace()
		s.apply(2, 3, 1)
		s.requireChanges(keys, changes{deleted: []string{"same", "shortened"}})
	})
}

func TestExpiredKeyThatCameBackSurvives(t *testing.T) {
	s := newSite(t, testserver.Redis74, "--enable-debug-command", "yes")
	s.do("DEBUG", "SET-ACTIVE-EXPIRE", "0")
	s.setAll("bystander") // by which the plan knows its server
	s.do("SET", "back", "v", "PX", "1")
	s.do("SET", "dead", "v", "PX", "1")
	time.Sleep(1100 * time.Millisecond) // a dump's time is in whole seconds
	s.plan("delete", "--expired")
	s.do("SET", "back", "again", "EX", "400")
	s.apply(0, 1, 1)
	if got := s.do("GET", "back").Text; got != "again" {
		t.Errorf("got %q", got)
	}
}

func TestKeyThatGainedATTLOrAnotherTypeSurvives(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll("same", "timed", "retyped")
		s.fill("hash", "hash", 1, 1)
		s.plan("delete", "--no-ttl", "--type", "string")
		s.do("EXPIRE", "timed", "3600")
		s.do("DEL", "retyped")
		s.fill("list", "retyped", 1, 1)
		keys := s.keyspace()
		s.apply(1, 2, 0)
		s.requireChanges(keys, changes{deleted: []string{"same"}})
	})
}

func TestKeyThatShrankSurvives(t *testing.T) {
	for _, c := range []struct {
		selection      string
		elements, size int
	}{
		{"--big", 5001, 1},
		{"--big", 110, 10_000},
		{"--min-elements 100", 100, 1},
		{"--min-memory 100kb", 110, 1000},
	} {
		t.Run(c.selection, func(t *testing.T) {
			onOldAndNew(t, func(s *site) {
				for _, kind := range collections {
					s.fill(kind, kind, c.elements, c.size)
					s.fill(kind, "shrunk "+kind, c.elements, c.size)
				}
				s.plan(append([]string{"delete"}, strings.Fields(c.selection)...)...)
				for _, kind := range collections {
					s.do("DEL", "shrunk "+kind)
					s.fill(kind, "shrunk "+kind, c.elements*2/3, c.size)
				}
				keys := s.keyspace()
				s.apply(5, 5, 0)
				s.requireChanges(keys, changes{deleted: collections})
			})
		})
	}
}

func TestStringIsBigByOneByte(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	for _, name := range []string{"big", "shrunk"} {
		s.do("SET", name, strings.Repeat("x", 10241))
	}
	s.plan("delete", "--big")
	s.do("SET", "shrunk", strings.Repeat("x", 10240))
	keys := s.keyspace()
	s.apply(1, 1, 0)
	s.requireChanges(keys, changes{deleted: []string{"big"}})
}

func TestKeyThatWasReadSurvives(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll("busy")
		for _, name := range []string{"idle", "read"} {
			s.do("RESTORE", name, "0", s.do("DUMP", "busy").Text, "IDLETIME", "7200")
		}
		s.plan("delete", "--idle-over", "1h", "--type", "string", "--no-ttl")
		s.do("GET", "read")
		s.apply(1, 1, 0)
		s.requireSame("left", s.do("KEYS", "*").Strings(), []string{"busy", "read"})

		s.do("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu")
		s.run(1, "LFU", "--apply")
	}, "--maxmemory-policy", "allkeys-lru")
}

func TestExpireSpreadsTTLsAndLeavesNewOnes(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		names := s.setAll(numbered("cache:", 200)...)
		s.setAll("cache:longer", "cache:shorter")
		s.plan("expire", "--ttl", "1h", "--jitter", "30m", "--no-ttl")
		s.do("EXPIRE", "cache:longer", "86400")
		s.do("EXPIRE", "cache:shorter", "600")
		keys := s.keyspace()
		start := time.Now()
		s.apply(200, 2, 0)
		keys = s.requireChanges(keys, changes{retimed: names})
		var ttls []time.Duration
		for _, name := range names {
			ttls = append(ttls, keys[name].expiry.Sub(start))
		}
		if least, most := slices.Min(ttls), slices.Max(ttls); least < time.Hour || most > 91*time.Minute || most-least < 25*time.Minute {
			s.Errorf("the TTLs run from %v to %v", least, most)
		}
		s.apply(0, 202, 0)
	})
}

func TestRenewalNeverShortens(t *testing.T) {
	for _, selection := range []string{"--match session:* --expires-within 10m", "--match session:*"} {
		t.Run(selection, func(t *testing.T) {
			onOldAndNew(t, func(s *site) {
				for _, name := range []string{"session:same", "session:renewed", "session:persisted", "other"} {
					s.do("SET", name, "v", "EX", "400")
				}
				s.plan(append([]string{"expire", "--ttl", "30m"}, strings.Fields(selection)...)...)
				s.do("EXPIRE", "session:renewed", "7200")
				s.do("PERSIST", "session:persisted")
				keys := s.keyspace()
				s.apply(1, 2, 0)
				s.requireChanges(keys, changes{retimed: []string{"session:same"}})
			})
		})
	}
}

func TestIndexLeavesOutKeysThatAreGone(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll(numbered("user:", 1200)...)
		s.setAll("user:5000:cart")
		s.plan("index", "--into", "index:user", "--family", "user:*")
		s.do("DEL", "user:1199")
		s.apply(1199, 0, 1)
		s.requireSame("members", s.do("SMEMBERS", "index:user").Strings(), numbered("", 1199))
	})
}

func TestIndexLeavesIdleTimesAlone(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.fill("hash", "model", 5001, 1)
		restore := func(name, idle string) {
			s.do("RESTORE", name, "0", s.do("DUMP", "model").Text, "REPLACE", "IDLETIME", idle)
		}
		for _, selection := range []string{"--big", "--idle-over 1d --big", "--idle-over 1d --min-elements 100 --min-memory 10kb"} {
			restore("user:1", "200000")
			restore("user:2", "200000")
			s.do("DEL", "index")
			s.plan(append([]string{"index", "--into", "index", "--family", "user:*"}, strings.Fields(selection)...)...)
			s.do("DEL", "user:2")
			s.fill("hash", "user:2", 1, 1)
			s.apply(1, 1, 0)
			s.requireSame("members", s.do("SMEMBERS", "index").Strings(), []string{"1"})
			if idle := s.do("OBJECT", "IDLETIME", "user:1").Int; idle < 200000 {
				s.Errorf("%s: the idle time fell to %d", selection, idle)
			}
		}
	}, "--maxmemory-policy", "allkeys-lru")
}

func TestIdleTimesStopThePlanUnderLRM(t *testing.T) {
	s := newSite(t, testserver.Redis88, "--maxmemory-policy", "allkeys-lru")
	s.setAll("busy")
	s.do("RESTORE", "read", "0", s.do("DUMP", "busy").Text, "IDLETIME", "7200")
	s.plan("delete", "--idle-over", "1h")
	for _, policy := range []string{"allkeys-lrm", "volatile-lrm"} {
		s.do("CONFIG", "SET", "maxmemory-policy", policy)
		s.do("GET", "read")
		s.run(1, "LRM", "--apply")
		s.requireSame("left", s.do("KEYS", "*").Strings(), []string{"busy", "read"})
	}
}

func TestIdleTimesThatTheServerCannotHaveMeasuredAreNotTrusted(t *testing.T) {
	t.Parallel()
	for _, server := range []string{testserver.Redis72, testserver.Redis74, testserver.Valkey91} {
		t.Run(server, func(t *testing.T) {
			s := newSite(t, server, "--maxmemory-policy", "allkeys-lru")
			s.setAll("busy")
			for _, name := range []string{"idle", "now shared", "read under LFU"} {
				s.do("RESTORE", name, "0", s.do("DUMP", "busy").Text, "IDLETIME", "7200")
			}
			s.plan("delete", "--idle-over", "1h")
			s.do("SET", "now shared", "42")
			s.do("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu")
			s.do("GET", "read under LFU")
			s.do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
			s.apply(1, 2, 0)
			s.requireSame("left", s.do("KEYS", "*").Strings(), []string{"busy", "now shared", "read under LFU"})
		})
	}
}

func TestShortenLowersOnlyLongerTTLs(t *testing.T) {
	onOldAndNew(t, func(s *site) {
		s.setAll("cache:never", "other")
		for name, ttl := range map[string]string{"cache:long": "15000000", "cache:short": "300", "cache:persisted": "15000000"} {
			s.do("SET", name, "v", "EX", ttl)
		}
		s.plan("expire", "--ttl", "7d", "--shorten", "--match", "cache:*")
		s.do("PERSIST", "cache:persisted")
		keys := s.keyspace()
		s.apply(2, 2, 0)
		keys = s.requireChanges(keys, changes{retimed: []string{"cache:long", "cache:never"}})
		if left := time.Until(keys["cache:long"].expiry); left.Round(time.Hour) != 7*24*time.Hour {
			s.Errorf("the TTL is %v", left)
		}
		s.apply(0, 4, 0)
	})
}
