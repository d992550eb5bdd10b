package testserver

import (
	"fmt"
	"slices"
	"strings"
)

// farFuture is a time in 2096, in Unix milliseconds.
const farFuture = 4_000_000_000_000

// Collections returns n each of sets, zsets, hashes and lists, of sizes around the limits of their packed encodings.
func Collections(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			count, width := s.between(1, 1<<s.between(1, 10)), s.between(1, 70)
			item := func() string {
				if i%3 == 0 {
					return fmt.Sprint(s.Int64()>>s.between(63-width%64, 63) - 5000)
				}
				return s.token(s.between(1, width))
			}
			s.fill("SADD", "set:"+itoa(i), count, func(int) []string { return []string{item()} })
			s.fill("ZADD", "zset:"+itoa(i), count, func(int) []string {
				return []string{fmt.Sprintf("%de%d", s.Int64()>>s.IntN(64), s.between(-25, 10)), item()}
			})
			s.fill("HSET", "hash:"+itoa(i), count, func(j int) []string { return []string{"f" + itoa(j), item()} })
			s.fill("RPUSH", "list:"+itoa(i), 4*count, func(int) []string { return []string{s.text(i%9) + item()} })
		}
	})
}

// Streams returns n streams with up to three groups, whose pending entries partly overlap.
func Streams(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			entries := s.between(1, 1<<s.between(1, 11))
			if i == 3 {
				entries = 30_000
			}
			s.groupedStream("stream:"+itoa(i), entries, i%4)
		}
	})
}

func (s *script) groupedStream(key string, entries, groups int) {
	ids, ms := make([]string, entries), 1_700_000_000_000
	for i := range s.upTo(entries) {
		ms += s.IntN(1 << s.IntN(12))
		ids[i] = fmt.Sprintf("%d-%d", ms, i)
		s.send("XADD", key, ids[i], "n", itoa(i))
	}
	for g := range groups {
		group := []string{"billing", "bill", "mail"}[g]
		s.send("XGROUP", "CREATE", key, group, "0")
		for c := range s.between(0, 3) + g {
			s.send("XREADGROUP", "GROUP", group, "worker-"+itoa(c*c*c), "COUNT", itoa(entries/3+1), "STREAMS", key, ">")
		}
		acknowledged := slices.DeleteFunc(slices.Clone(ids), func(string) bool { return s.IntN(3) > 0 })
		s.send(slices.Concat([]string{"XACK", key, group, "0-1"}, acknowledged)...)
	}
}

// SmallStreams returns n streams of one to three entries, as a job queue writes one for each result.
func SmallStreams(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for range s.upTo(n) {
			key := "results:" + s.uuid()
			for range s.between(1, 3) {
				s.send("XADD", key, "*", "type", "1", "return_value", s.token(s.between(10, 200)))
			}
		}
	})
}

// Outgrown returns n each of small sets, zsets and hashes that are tables for the sake of an element that is gone.
func Outgrown(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		long := padded(0, 65)
		for i := range s.upTo(n) {
			set, zset, hash := "set:"+itoa(i), "zset:"+itoa(i), "hash:"+itoa(i)
			s.send("SADD", set, long)
			s.send("ZADD", zset, "0", long)
			s.send("HSET", hash, long, "")
			for j := range s.between(3, 40) {
				s.send("SADD", set, s.token(12))
				s.send("ZADD", zset, itoa(j), s.token(12))
				s.send("HSET", hash, "f"+itoa(j), s.token(s.between(1, 40)))
			}
			for range 32 { // reads finish a rehash, as they soon do in use
				s.send("SISMEMBER", set, "")
				s.send("ZSCORE", zset, "")
				s.send("HEXISTS", hash, "")
			}
			s.send("SREM", set, long)
			s.send("ZREM", zset, long)
			s.send("HDEL", hash, long)
		}
	})
}

// FieldTTLs returns n hashes whose fields expire, within a millisecond to a month of each other. The bound on
// the fields of each is drawn from 2^leastBits to 2^mostBits. It needs a server that knows HEXPIRE.
func FieldTTLs(seed uint64, n, leastBits, mostBits int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			key, count, width := "hash:"+itoa(i), s.between(1, 1<<s.between(leastBits, mostBits)), s.between(1, 100)
			spread, every, start := 1<<(i%32), s.between(1, 3), farFuture+s.IntN(1<<30)
			s.fill("HSET", key, count, func(j int) []string { return []string{"f" + itoa(j), s.token(s.between(1, width))} })
			for j := 0; j < count; j += every {
				s.send("HPEXPIREAT", key, itoa(start+s.IntN(spread)), "FIELDS", "1", "f"+itoa(j))
			}
		}
	})
}

// Arrays returns n arrays, from dense to very sparse. It needs a server that knows ARSET.
func Arrays(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			s.array("array:"+itoa(i), s.between(1, 1<<s.between(1, 13-i%2*7)), 1<<s.IntN(1+i%2*30))
		}
	})
}

func (s *script) array(key string, count, maxGap int) {
	index := s.IntN(1 << s.IntN(26))
	for range s.upTo(count) {
		values := []string{itoa(s.Int() >> s.IntN(63)), s.token(s.IntN(40)), itoa(s.IntN(1e9)) + ".5", "0." + itoa(s.IntN(1e9))}
		s.send("ARSET", key, itoa(index), values[s.IntN(len(values))])
		index += s.between(1, maxGap)
	}
}

// Boundaries returns a few keys on each side of every rule of the memory model, in a dump that
// compresses well. It leaves out the types for which knows denies a command.
func Boundaries(knows func(command string) bool) Workload {
	return stream(1, func(s *script) {
		s.stringBoundaries()
		s.collectionBoundaries()
		for groups := range 4 {
			s.groupedStream("stream:"+itoa(groups), 250, groups)
		}
		if knows("HEXPIRE") {
			for _, shape := range [][2]int{{1, 8}, {3, 8}, {3, 110}, {40, 70}, {600, 8}} {
				key := fmt.Sprintf("field-ttl:%dx%d", shape[0], shape[1])
				for i := range shape[0] {
					s.send("HSET", key, "f"+itoa(i), padded(i, shape[1]))
					s.send("HPEXPIREAT", key, itoa(farFuture+i*shape[1]), "FIELDS", "1", "f"+itoa(i))
				}
			}
		}
		if knows("VADD") {
			for i, quantization := range []string{"NOQUANT", "Q8", "BIN"} {
				s.vectorSet("vectors:"+quantization, 5*i+1, 30, quantization)
			}
		}
		if knows("ARSET") {
			for i, shape := range [][2]int{{1, 1}, {5, 1}, {10, 3}, {11, 3}, {300, 1}, {60, 400}, {9, 1 << 24}} {
				s.array("array:"+itoa(i), shape[0], shape[1])
			}
		}
	})
}

// padded returns a text of the given width that is no integer, and is different for each i.
func padded(i, width int) string { return strings.Repeat("x", width-len(itoa(i))) + itoa(i) }

func (s *script) stringBoundaries() {
	set := func(key, value string) {
		s.send("SET", "p"+key, value)
		s.send("SET", "t"+key, value)
		s.send("PEXPIREAT", "t"+key, itoa(farFuture))
	}
	for _, size := range []int{0, 1, 25, 26, 33, 34, 35, 44, 45, 97, 98, 105, 106, 255, 256, 65536} {
		set(":"+padded(size, 6), strings.Repeat("x", size))
	}
	for _, size := range []int{31, 32, 110, 127, 128} {
		set(padded(size, size-1), "v")
	}
	for _, number := range []string{"-1", "9999", "10000", "9223372036854775807", "007"} {
		set(":"+number, number)
	}
}

func (s *script) collectionBoundaries() {
	for _, shape := range [][2]int{{1, 2}, {1, 65}, {9, 64}, {100, 120}, {128, 8}, {129, 8}, {512, 8}, {513, 8}, {1500, 40}} {
		count, width := shape[0], shape[1]
		name := fmt.Sprintf(":%dx%d", count, width)
		item := func(i int) []string { return []string{padded(i, width)} }
		s.fill("SADD", "set"+name, count, item)
		s.fill("RPUSH", "list"+name, count, item)
		s.fill("ZADD", "zset"+name, count, func(i int) []string { return []string{itoa(i) + ".1", padded(i, width)} })
		s.fill("HSET", "hash"+name, count, func(i int) []string { return []string{"f" + itoa(i), padded(i, width)} })
		s.fill("SADD", "intset"+name, count, func(i int) []string { return []string{itoa((i + 1) << (width % 50))} })
	}
	s.send("RPUSH", "list:long-item", "a", strings.Repeat("x", 20_000), "b")

	// These are tables in the dump, for the sake of an element that is gone, and are packed again as they load.
	long := padded(0, 65)
	numbers := strings.Fields("0 12 13 127 128 -1 -4096 4096 -32769 8388608 2147483648")
	scores := slices.Concat(numbers, strings.Fields("0.1 -0.0 1e300 1.5e-9 123456.7890123 4e18 5e18 inf -inf"))
	s.send(slices.Concat([]string{"SADD", "shrunk:intset", long}, numbers)...)
	s.send(slices.Concat([]string{"SADD", "shrunk:set", long, "text"}, numbers)...)
	s.fill("HSET", "shrunk:hash", len(numbers), func(i int) []string { return []string{numbers[i], padded(i, 54+i)} })
	s.fill("ZADD", "shrunk:zset", len(scores), func(i int) []string { return []string{scores[i], "m" + itoa(i)} })
	s.send("HSET", "shrunk:hash", long, "")
	s.send("ZADD", "shrunk:zset", "0", long)
	s.send("SREM", "shrunk:intset", long)
	s.send("SREM", "shrunk:set", long)
	s.send("HDEL", "shrunk:hash", long)
	s.send("ZREM", "shrunk:zset", long)
}
