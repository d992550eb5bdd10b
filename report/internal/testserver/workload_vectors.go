package testserver

import (
	"encoding/binary"
	"math"
)

// VectorSets returns n vector sets of the given quantization (NOQUANT, Q8 or BIN), with up to most vectors each.
// They differ in dimension, links, names, attributes and projection. It needs a server that knows VADD.
func VectorSets(seed uint64, n, most int, quantization string) Workload {
	return stream(seed, func(s *script) {
		for i := range s.upTo(n) {
			s.vectorSet("vectors:"+quantization+":"+itoa(i), i, s.between(1, most), quantization)
		}
	})
}

func (s *script) vectorSet(key string, variant, count int, quantization string) {
	dimension := []int{3, 64, 100, 384, 20}[variant%5]
	for i := range s.upTo(count) {
		command := []string{"VADD", key}
		if variant%7 == 6 {
			command = append(command, "REDUCE", itoa(dimension/2+1))
		}
		var vector []byte
		for range dimension {
			vector = binary.LittleEndian.AppendUint32(vector, math.Float32bits(float32(s.between(-2, 3))+0.5))
		}
		name := []string{itoa(i), "product:embedding:" + itoa(i), s.uuid(), s.token(s.between(4, 12))}[variant%4]
		command = append(command, "FP32", string(vector), name, quantization, "EF", "16", "M", []string{"16", "4", "48"}[variant%3])
		if variant%2 == 1 && i%3 > 0 {
			command = append(command, "SETATTR", `{"title":"`+s.text(s.between(1, 12))+`"}`)
		}
		s.send(command...)
	}
}
