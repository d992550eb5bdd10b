package testserver

import (
	"fmt"
	"strings"
)

// Sketches returns n of each of RedisBloom's types, in many sizes. Some filters have outgrown their capacity.
func Sketches(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			id, capacity := itoa(i), itoa([]int{10, 100, 5000, 200_000}[i%4])
			s.send("BF.RESERVE", "bloom:"+id, []string{"0.1", "0.01", "0.0001"}[i%3], capacity)
			s.send("CF.RESERVE", "cuckoo:"+id, capacity, "BUCKETSIZE", itoa(2+i%3))
			s.send("CMS.INITBYDIM", "counts:"+id, itoa(s.between(10, 5000)), itoa(s.between(1, 8)))
			s.send("TOPK.RESERVE", "top:"+id, itoa(s.between(1, 100)), itoa(s.between(8, 500)), "5", "0.9")
			s.send("TDIGEST.CREATE", "digest:"+id, "COMPRESSION", itoa(s.between(10, 500)))
			for range s.upTo(s.between(0, 150)) {
				item := s.token(s.between(4, 40))
				s.send("BF.ADD", "bloom:"+id, item)
				s.send("CF.ADD", "cuckoo:"+id, item)
				s.send("CMS.INCRBY", "counts:"+id, item, "1")
				s.send("TOPK.ADD", "top:"+id, item)
				s.send("TDIGEST.ADD", "digest:"+id, itoa(s.between(0, 1000)))
			}
		}
	})
}

// TimeSeries returns n series of up to most samples, with shared labels and their own. Some feed a compaction.
// Each is created with the given CHUNK_SIZE, or with one of several if that is 0.
func TimeSeries(seed uint64, n, most, chunkSize int) Workload {
	aggregations := strings.Fields("min max sum avg count first last range std.p var.s twa")
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			key, size := "sensor:"+itoa(1000+i)+":temperature", chunkSize
			if size == 0 {
				size = []int{4096, 128, 1024}[i%3]
			}
			create := []string{"TS.CREATE", key, "CHUNK_SIZE", itoa(size), "ENCODING", []string{"COMPRESSED", "UNCOMPRESSED"}[i%7/6]}
			labels := []string{"LABELS", "site", "site-" + itoa(i%5), "sensor", itoa(1000 + i), "unit", "celsius"}
			s.send(append(create, labels[:[]int{0, 3, 5, 7}[i%4]]...)...)
			if i%5 == 0 {
				s.send("TS.CREATE", key+":hourly", "CHUNK_SIZE", itoa(size))
				s.send("TS.CREATERULE", key, key+":hourly", "AGGREGATION", aggregations[i/5%len(aggregations)], "3600000")
			}
			for sample := range s.upTo(s.between(0, most)) {
				s.send("TS.ADD", key, itoa(1_700_000_000_000+60_000*sample), fmt.Sprint(float64(s.between(150, 250))/10))
			}
		}
	})
}

// Documents returns n JSON documents, with values on each side of every rule of the modules' layouts.
func Documents(seed uint64, n int) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			s.send("JSON.SET", "doc:"+itoa(i), ".", s.jsonValue(i%4))
		}
	})
}

func (s *script) jsonValue(depth int) string {
	if depth == 0 {
		return []string{
			"null", "true", itoa(s.between(-500, 500)), itoa(s.between(1e14, 1e18)), "0.25", "-1.2345678901234e-7", "123456789012345678901234",
			`"` + s.token(s.between(0, 20)) + `"`, `"` + s.text(s.between(1, 12)) + `"`, `"quote \" tab \t \u0001 é 水"`,
		}[s.between(0, 9)]
	}
	values := make([]string, []int{0, 1, 2, 5, 9, s.between(60, 70), s.between(100, 200)}[s.between(0, 8-2*depth)])
	isObject, namedByID := s.between(0, 1) == 0, s.between(0, 9) == 0
	for i := range values {
		values[i] = s.jsonValue(s.between(0, depth-1))
		if isObject && namedByID {
			values[i] = `"` + s.uuid() + `":` + values[i]
		} else if isObject {
			values[i] = `"field_` + itoa(i) + `":` + values[i]
		}
	}
	if isObject {
		return "{" + strings.Join(values, ",") + "}"
	}
	return "[" + strings.Join(values, ",") + "]"
}
