package testserver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// longTTL outlasts any use of a dump, so that a server which loads it keeps the key.
var longTTL = itoa(400 * day)

// Truth returns a shop of so many users, then keys on both sides of every boundary
// between encodings, and names that are hard to print. Hash fields get TTLs if fieldTTLs
// is set, which needs a server that knows HEXPIRE. It uses databases 0 and 9, and leaves
// the connection on 0. The shop's shortest TTL is an hour.
func Truth(seed uint64, users int, fieldTTLs bool) Workload {
	return stream(seed, func(s *script) {
		s.mixed(users)
		s.stringEdges()
		s.collectionEdges()
		s.awkwardNames()
		s.streamEdges()
		if fieldTTLs {
			s.fieldTTLs()
		}
		s.send("SELECT", "9")
		s.send("SET", "edge:random:1", "the same name in another database", "EX", longTTL)
		s.send("SELECT", "0")
	})
}

func (s *script) stringEdges() {
	for _, size := range []int{0, 1, 19, 20, 21, 31, 32, 44, 45, 255, 256, 10240, 10241, 16384, 65535, 65536, 300_000} {
		s.send("SET", "edge:random:"+itoa(size), s.blob(size))
		s.send("SET", "edge:repeat:"+itoa(size), strings.Repeat("x", size), "EX", longTTL)
	}
	// Each width of integer, then texts that only look like one.
	numbers := strings.Fields(`0 -1 12 13 127 128 -4096 4096 9999 10000 32768 -8388608 2147483648
		9223372036854775807 -9223372036854775808 9223372036854775808 007 +1 1.5`)
	for _, number := range numbers {
		s.send("SET", "edge:number:"+number, number)
		s.send("SET", number, "a key that is a number")
	}
	s.send(slices.Concat([]string{"RPUSH", "edge:list:numbers"}, numbers)...)
}

func (s *script) collectionEdges() {
	s.send("ZADD", "edge:zset:scores", "inf", "a", "-inf", "b", "0.1", "c", "-0.0", "d", "1e+300", "e")
	s.send("RPUSH", "edge:list:huge-element", "a", s.blob(100_000), "b")
	for _, count := range []int{1, 2, 127, 128, 129, 511, 512, 513, 1024, 1025, 5000, 5001, s.between(6000, 30000)} {
		for _, width := range []int{s.between(4, 20), 64, s.between(65, 300)} {
			if width >= 64 && count*width > 400_000 {
				continue // crosses no further boundary
			}
			shape := fmt.Sprintf("%dx%d", count, width)
			member := func(int) []string { return []string{s.token(width)} }
			s.fill("HSET", "edge:hash:"+shape, count, func(i int) []string { return []string{"f" + itoa(i), s.token(width)} })
			s.fill("SADD", "edge:set:"+shape, count, member)
			s.fill("RPUSH", "edge:list:"+shape, count, member)
			s.fill("ZADD", "edge:zset:"+shape, count, func(int) []string {
				return []string{strconv.FormatFloat(s.Float64(), 'g', -1, 64), s.token(width)}
			})
		}
		step := int64(count) * int64(count) * int64(count) // reaches 16, 32 and 64 bits
		s.fill("SADD", "edge:intset:"+itoa(count), count, func(i int) []string { return []string{strconv.FormatInt(int64(i)*step, 10)} })
	}
}

// awkwardNames have values large enough to be ranked, and so to be printed.
func (s *script) awkwardNames() {
	for _, name := range []string{
		"", " ", "a b", "line\nbreak", "tab\there", `comma,"quote"`, "=1+1", "-2+3", "@SUM(A1)",
		"用户:1:购物车", "emoji:🔑", "</script><b>bold</b>", "\x1b[31mred", "{tag}:a", ":", "a::b:", "star:*",
		`back\slash`, "$(date)", "pipe|`tick`", strings.Repeat("k", 5000),
		"\xac\xed\x00\x05t\x00\x04java", "\xd6\xd0\xce\xc4:gbk", "nul\x00byte",
	} {
		s.send("SET", name, s.token(12_000))
	}
}

// streamEdges have entries whose fields differ, deleted entries, and pending ones.
func (s *script) streamEdges() {
	for _, count := range []int{1, 99, 101, 3000} {
		key := "edge:stream:" + itoa(count)
		for i := 1; i <= count; i++ {
			if id := itoa(i) + "-1"; i%7 == 0 {
				s.send("XADD", key, id, "other", s.token(30))
			} else {
				s.send("XADD", key, id, "a", itoa(i), "b", s.text(5))
			}
		}
		s.send("XGROUP", "CREATE", key, "workers", "0")
		s.send("XREADGROUP", "GROUP", "workers", "one", "COUNT", itoa(count/2+1), "STREAMS", key, ">")
		s.fill("XDEL", key, (count+4)/5, func(i int) []string { return []string{itoa(5*i+1) + "-1"} })
	}
}

func (s *script) fieldTTLs() {
	for _, count := range []int{3, 600} {
		key := "edge:field-ttl:" + itoa(count)
		s.fill("HSET", key, count, func(i int) []string { return []string{"f" + itoa(i), s.token(16)} })
		s.send("HEXPIRE", key, longTTL, "FIELDS", "2", "f0", "f2")
	}
}
