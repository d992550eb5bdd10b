package testserver

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Healthy is data on which no remedy is worth its trouble: values that neither deflate nor repeat, all with a TTL.
func Healthy(seed uint64, keys int) Workload {
	return stream(seed, func(s *script) {
		for n := range s.upTo(keys) {
			s.send("SET", "secret:"+itoa(n), s.blob(s.between(100, 400)), "EX", itoa(s.between(day, 9*day)))
		}
	})
}

// Waste has a family or a key for each remedy that advice prices, but for idle keys, which no command
// can make from its words alone. It has more keys than a sample holds, and some families are hard to sample.
// It also has the [Lookalikes].
func Waste(seed uint64, now time.Time) Workload {
	return stream(seed, func(s *script) {
		s.unpacked()
		s.wastefulStrings()
		s.encodedValues()
		s.logs(now.Add(-20 * 24 * time.Hour).UnixMilli())
		s.failedJobs(now.UnixMilli())
		s.lookalikes(now.Unix())
	})
}

// unpacked writes collections that are just over a limit of packing. No two have the same elements: in Redis 8.6 and
// later those would collide alike in every table, and so move used_memory by a chance amount at each start.
func (s *script) unpacked() {
	avatar := s.between(66, 120)
	for n := range s.upTo(s.between(9000, 12_000)) {
		s.send("HSET", "profile:"+itoa(n), s.token(4), s.token(9), s.token(5), itoa(n%60), s.token(4), s.token(6), "avatar", s.token(avatar))
	}
	for n := range s.upTo(s.between(120, 160)) {
		s.fill("HSET", "stats:"+itoa(n), s.between(520, 700), func(i int) []string { return []string{"d" + itoa(1000*n+i), itoa(s.IntN(1e5))} })
	}
	for n := range s.upTo(s.between(150, 200)) {
		s.fill("ZADD", "rank:"+itoa(n), s.between(130, 250), func(i int) []string { return []string{itoa(s.IntN(1e4)), "p" + itoa(1000*n+i)} })
		s.fill("SADD", "fans:"+itoa(n), s.between(520, 900), func(int) []string { return []string{itoa(s.IntN(1e9))} })
	}
}

func (s *script) wastefulStrings() {
	for n := range s.upTo(s.between(4000, 6000)) {
		s.send("SET", "catalog:"+itoa(n), fmt.Sprintf(`{"id":%d,"description":"%s","sku":"%s"}`, n, s.text(s.between(40, 500)), s.token(20)))
	}
	// A few huge values hold much of this family, and the first third of each does not deflate.
	for n := range s.upTo(10_000) {
		value := s.text(s.between(30, 90))
		if n%3000 == 0 {
			value = s.blob(s.between(300_000, 400_000)) + s.text(s.between(120_000, 150_000))
		}
		s.send("SET", "report:"+itoa(n), value)
	}
	variants := []string{s.blob(1500), s.blob(2000), s.blob(2500)}
	for n := range s.upTo(s.between(1200, 2000)) {
		s.send("SET", "flags:"+itoa(n), variants[s.IntN(len(variants))])
	}
	// No value is in more than three keys, so a sample seldom holds two that are alike.
	for n := range s.upTo(s.between(7000, 9000)) {
		value := s.blob(s.between(500, 900))
		for region := range s.between(2, 3) {
			s.send("SET", "thumb:"+itoa(3*n+region), value)
		}
	}
	// These both repeat and deflate, which frees the same bytes.
	themes := []string{s.text(300), s.text(400)}
	for n := range s.upTo(s.between(900, 1100)) {
		s.send("SET", "theme:"+itoa(n), themes[s.IntN(len(themes))])
	}
	for n := range s.upTo(s.between(5000, 7000)) {
		s.send("SET", "token:"+itoa(n), s.blob(s.between(100, 400)), "EX", itoa(s.between(1, 180)*day+day/2))
	}
	for n := range s.upTo(s.between(100_000, 140_000)) {
		s.send("SET", "seen:"+itoa(71*n+s.IntN(71)), itoa(s.between(1e5, 1e6)))
	}
}

// encodedValues writes base64 in hashes, and floats as JSON.
func (s *script) encodedValues() {
	for n := range s.upTo(s.between(1500, 2000)) {
		s.send("HSET", "card:"+itoa(n), s.token(4), s.token(9), "photo", base64.StdEncoding.EncodeToString([]byte(s.blob(s.between(600, 2500)))))
	}
	for n := range s.upTo(s.between(300, 400)) {
		numbers := make([]string, 256)
		for i := range numbers {
			numbers[i] = fmt.Sprint(float32(s.NormFloat64()))
		}
		s.send("SET", "embedding:"+itoa(n), "["+strings.Join(numbers, ", ")+"]")
	}
}

// logs writes keys that only grow, from the given time on.
func (s *script) logs(startMs int64) {
	id := func(n int) string { return fmt.Sprint(startMs+int64(n), "-0") }
	s.fill("LPUSH", "audit", s.between(20_000, 40_000), func(int) []string { return []string{s.text(s.between(5, 15))} })
	s.fill("ZADD", "logins", s.between(10_000, 20_000), func(i int) []string { return []string{fmt.Sprint(startMs + int64(i)), s.uuid()} })

	// The group has read only some of this stream, which bounds a trim.
	clicks := s.between(40_000, 60_000)
	for n := range s.upTo(clicks) {
		s.send("XADD", "clicks", id(n), "url", s.token(s.between(20, 60)))
	}
	s.send("XGROUP", "CREATE", "clicks", "slow", id(clicks*2/3))

	var orders []string
	for n := range s.upTo(s.between(15_000, 25_000)) {
		s.send("XADD", "orders", id(n), "order", itoa(n))
		orders = append(orders, id(n))
	}
	// Two groups stopped long ago, and one has as much in flight.
	for _, g := range []struct {
		name         string
		read, idleMs int
	}{{"analytics", len(orders), 1000 * day}, {"mailer", 12_000, 1000 * day}, {"billing", 12_000, 0}} {
		s.send("XGROUP", "CREATE", "orders", g.name, "0")
		s.send("XREADGROUP", "GROUP", g.name, "one", "COUNT", itoa(g.read), "STREAMS", "orders", ">")
		s.send(slices.Concat([]string{"XCLAIM", "orders", g.name, "one", "0"}, orders[:g.read], []string{"IDLE", itoa(g.idleMs), "JUSTID"})...)
	}
}

// Lookalikes is data that no advice may touch: a geo index, a schedule, a queue, bitmaps and HyperLogLogs.
func Lookalikes(seed uint64, now time.Time) Workload {
	return stream(seed, func(s *script) { s.lookalikes(now.Unix()) })
}

func (s *script) lookalikes(now int64) {
	const elements = 9000
	s.fill("GEOADD", "stores", elements, func(i int) []string {
		return []string{fmt.Sprint(-122 + s.Float64()), fmt.Sprint(37 + s.Float64()), itoa(i)}
	})
	s.fill("ZADD", "cancel_at", elements, func(i int) []string { return []string{fmt.Sprint(now + 600 + int64(i/8)), s.uuid()} })
	s.fill("RPUSH", "payouts", elements, func(i int) []string { return []string{fmt.Sprintf(`{"job":"Pay","args":[%d,"%s"]}`, i, s.uuid())} })
	for n := range s.upTo(60) {
		for range 200 {
			s.send("SETBIT", "active:"+itoa(n), itoa(s.IntN(400_000)), "1")
		}
		s.fill("PFADD", "visitors:"+itoa(n), 2500, func(int) []string { return []string{s.token(6)} })
	}
}

// failedJobs writes a queue as BullMQ lays it out. Its failed jobs are larger than those that wait.
func (s *script) failedJobs(nowMs int64) {
	s.send("HSET", "bull:email:meta", "opts.maxLenEvents", "10000")
	for n := range s.upTo(s.between(600, 800)) {
		job := "bull:email:" + itoa(n)
		s.send("HSET", job, "name", "send", "data", s.token(s.between(1500, 3000)), "opts", "{}", "timestamp", fmt.Sprint(nowMs))
		if n%3 == 0 {
			s.send("LPUSH", "bull:email:wait", itoa(n))
			continue
		}
		s.send("HSET", job, "failedReason", "timeout", "stacktrace", s.token(s.between(2000, 4500)), "finishedOn", fmt.Sprint(nowMs))
		s.send("RPUSH", job+":logs", s.text(8))
		s.send("ZADD", "bull:email:failed", fmt.Sprint(nowMs+int64(n)), itoa(n))
	}
}
