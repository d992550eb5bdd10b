package testserver

import "fmt"

// Traffic is what a running application writes to keys that it has written before: counters, sessions, a rate
// limiter, a leaderboard, a work queue, a capped stream, and caches that are built under another name.
func Traffic(seed uint64, requests int) Workload {
	return stream(seed, func(s *script) {
		for n := range s.upTo(requests) {
			user, now := itoa(firstUser+s.IntN(1+s.IntN(1+requests/10))), epoch*1000+int64(n)
			s.send("INCR", "views:"+user)
			s.send("HSET", "user:"+user+":profile", "seen", itoa(epoch+n), "page", s.text(1))
			s.send("SET", "session:"+user, s.text(12), "EX", itoa(30*day))
			s.send("ZADD", "rate:"+user, fmt.Sprint(now), itoa(n))
			s.send("ZREMRANGEBYSCORE", "rate:"+user, "-inf", fmt.Sprint(now-60_000))
			switch n % 4 {
			case 0:
				s.send("ZINCRBY", "leaders", "1", user)
			case 1:
				s.send("LPUSH", "jobs:waiting", itoa(n))
				s.send("LMOVE", "jobs:waiting", "jobs:active", "RIGHT", "LEFT")
				s.send("LREM", "jobs:active", "-1", itoa(n))
			case 2:
				s.send("XADD", "events", "MAXLEN", "~", "10000", fmt.Sprint(now, "-0"), "user", user)
			case 3:
				s.send("SADD", "building:"+itoa(n), s.hex(8), s.hex(8))
				s.send("RENAME", "building:"+itoa(n), "related:"+user)
			}
		}
	})
}
