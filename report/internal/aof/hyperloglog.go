package aof

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A HyperLogLog is a string, which GET shows, so it is rebuilt byte for byte:
//
//	"HYLL" is_sparse:u8 unused[3] count:u64 registers
//
// The highest bit of count says that it is stale. Dense registers take 6 bits each. Sparse ones are runs:
//
//	00nnnnnn            n+1 zeros
//	01nnnnnn nnnnnnnn   n+1 zeros
//	1vvvvvnn            n+1 times v+1
type hyperLogLog struct{ *byteString }

const (
	hllHeaderBytes = 16
	hllIndexBits   = 14
	hllRegisters   = 1 << hllIndexBits
	hllDenseBytes  = hllHeaderBytes + hllRegisters*6/8
	// hllMaxSparseBytes is the servers' default. Under another, the registers are the same in another form.
	hllMaxSparseBytes = 3000
	hllMaxSparseValue = 32
	hllMaxValueRun    = 4
)

func newHyperLogLog() *byteString {
	return &byteString{appendRun([]byte("HYLL\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"), 0, hllRegisters)}
}

// asHyperLogLog reports whether t, which may be nil, is one.
func asHyperLogLog(t *byteString) (hyperLogLog, bool) {
	h := hyperLogLog{t}
	return h, t != nil && len(t.bytes) >= hllHeaderBytes && bytes.HasPrefix(t.bytes, []byte("HYLL")) &&
		(h.isSparse() || t.bytes[4] == 0 && len(t.bytes) == hllDenseBytes)
}

func (h hyperLogLog) isSparse() bool { return h.bytes[4] == 1 }
func (h hyperLogLog) markStale()     { h.bytes[hllHeaderBytes-1] |= 0x80 }

// run reads the run at an offset.
func (h hyperLogLog) run(at int) (value byte, length, next int) {
	switch b := h.bytes[at]; {
	case b >= 0x80:
		return b>>2&0x1f + 1, int(b&3) + 1, at + 1
	case b < 0x40:
		return 0, int(b) + 1, at + 1
	default:
		return 0, int(b&0x3f)<<8 + int(byteAt(h.bytes, at+1)) + 1, min(at+2, len(h.bytes))
	}
}

// shortRunLengths are those of the runs of one byte, and 0 for the others. PFADD spends its time passing over
// runs, and a branch on their kind is seldom predicted.
var shortRunLengths = func() (lengths [256]uint8) {
	for b := range lengths {
		if _, length, next := (hyperLogLog{&byteString{[]byte{byte(b), 0}}}).run(0); next == 1 {
			lengths[b] = uint8(length)
		}
	}
	return lengths
}()

func appendRun(dst []byte, value byte, length int) []byte {
	switch {
	case length == 0:
		return dst
	case value > 0:
		return append(dst, 0x80|(value-1)<<2|byte(length-1))
	case length <= 64:
		return append(dst, byte(length-1))
	}
	return binary.BigEndian.AppendUint16(dst, 0x4000|uint16(length-1))
}

func (h hyperLogLog) denseAt(i int) byte {
	at, shift := hllHeaderBytes+i*6/8, i*6%8
	return (h.bytes[at]>>shift | byteAt(h.bytes, at+1)<<(8-shift)) & 63
}

// mergeInto raises each of registers to h's.
func (h hyperLogLog) mergeInto(registers *[hllRegisters]byte) {
	if !h.isSparse() {
		for i := range registers {
			registers[i] = max(registers[i], h.denseAt(i))
		}
		return
	}
	for at, first := hllHeaderBytes, 0; at < len(h.bytes); {
		value, length, next := h.run(at)
		for i := first; value > 0 && i < min(first+length, hllRegisters); i++ {
			registers[i] = max(registers[i], value)
		}
		at, first = next, first+length
	}
}

func (h hyperLogLog) makeDense() {
	if !h.isSparse() {
		return
	}
	var registers [hllRegisters]byte
	h.mergeInto(&registers)
	h.bytes = append(h.bytes[:hllHeaderBytes], make([]byte, hllDenseBytes-hllHeaderBytes)...)
	h.bytes[4] = 0
	for i, value := range registers {
		h.raise(i, value)
	}
}

// raise sets register i if value is higher.
func (h hyperLogLog) raise(i int, value byte) (changed bool) {
	if h.isSparse() && value <= hllMaxSparseValue {
		return h.raiseSparse(i, value)
	}
	h.makeDense()
	if value <= h.denseAt(i) {
		return false
	}
	at, shift := hllHeaderBytes+i*6/8, i*6%8
	h.bytes[at] = h.bytes[at]&^(63<<shift) | value<<shift
	if shift > 2 {
		h.bytes[at+1] = h.bytes[at+1]&^(63>>(8-shift)) | value>>(8-shift)
	}
	return true
}

func (h hyperLogLog) raiseSparse(i int, value byte) (changed bool) {
	for before, at, first := hllHeaderBytes, hllHeaderBytes, 0; at < len(h.bytes); {
		if length := int(shortRunLengths[h.bytes[at]]); length > 0 && first+length <= i {
			before, at, first = at, at+1, first+length
			continue
		}
		old, length, next := h.run(at)
		if first+length <= i {
			before, at, first = at, next, first+length
			continue
		}
		if value <= old {
			return false
		}
		runs := appendRun(appendRun(appendRun(make([]byte, 0, 5), old, i-first), value, 1), old, first+length-i-1)
		if growth := len(runs) - (next - at); growth > 0 && len(h.bytes)+growth > hllMaxSparseBytes {
			h.makeDense()
			return h.raise(i, value)
		}
		h.bytes = slices.Replace(h.bytes, at, next, runs...)
		h.joinRuns(before)
		return true
	}
	return false
}

// joinRuns joins equal neighbours. A server looks only five steps ahead, so the form depends on the order of the writes.
func (h hyperLogLog) joinRuns(at int) {
	for steps := 0; steps < 5 && at+1 < len(h.bytes); steps++ {
		value, length, next := h.run(at)
		if following, more, _ := h.run(at + 1); value > 0 && following == value && length+more <= hllMaxValueRun {
			h.bytes = slices.Replace(h.bytes, at, at+2, appendRun(nil, value, length+more)...)
		} else {
			at = next
		}
	}
}

func pfAdd(c *call) {
	s := c.key()
	changed := s.value == nil
	h, ok := asHyperLogLog(orNew(c, s, newHyperLogLog))
	if !ok {
		return
	}
	for _, element := range c.rest {
		sum := murmur64A(element)
		zeros := bits.TrailingZeros64(sum>>hllIndexBits | 1<<(64-hllIndexBits))
		changed = h.raise(int(sum%hllRegisters), byte(zeros+1)) || changed
	}
	if changed {
		h.markStale()
	}
}

func pfMerge(c *call) {
	var registers [hllRegisters]byte
	anyDense := false
	for c.more() {
		s := c.key()
		t, _ := valueOf[*byteString](c, s)
		if h, ok := asHyperLogLog(t); ok {
			h.mergeInto(&registers)
			anyDense = anyDense || !h.isSparse()
		} else if s.value != nil {
			return
		}
	}
	h := hyperLogLog{orNew(c, c.used[0], newHyperLogLog)}
	if c.admit(hllDenseBytes); anyDense {
		h.makeDense()
	}
	for i, value := range registers {
		if value > 0 {
			h.raise(i, value)
		}
	}
	h.markStale()
}

func pfDebug(c *call) {
	makesDense := c.oneOf("TODENSE", "GETREG") != ""
	if h, ok := asHyperLogLog(existing[*byteString](c)); ok && makesDense {
		h.makeDense()
	} else if !makesDense {
		c.fail()
	}
}

// pfCount is logged because it stores the count.
func pfCount(c *call) {
	if h, ok := asHyperLogLog(existing[*byteString](c)); ok && !c.more() && h.bytes[hllHeaderBytes-1]&0x80 != 0 {
		binary.LittleEndian.PutUint64(h.bytes[8:], h.count())
	}
}

// count is the estimator of Otmar Ertl's "New cardinality estimation algorithms for HyperLogLog sketches", as servers have it.
func (h hyperLogLog) count() uint64 {
	const m, q = hllRegisters, 64 - hllIndexBits
	var registers [hllRegisters]byte
	var histogram [64]float64
	h.mergeInto(&registers)
	for _, value := range registers {
		histogram[value]++
	}
	z := m * tau(1-histogram[q+1]/m)
	for k := q; k >= 1; k-- {
		z = (z + histogram[k]) / 2
	}
	return uint64(math.Round(m * m / (2 * math.Ln2) / (z + m*sigma(histogram[0]/m))))
}

func sigma(x float64) float64 {
	sum := x
	for last, weight := -1.0, 1.0; sum != last; weight *= 2 {
		x *= x
		last, sum = sum, sum+x*weight // for 1, this ends at infinity
	}
	return sum
}

func tau(x float64) float64 {
	if x == 0 {
		return 0
	}
	sum := 1 - x
	for last, weight := -1.0, 0.5; sum != last; weight /= 2 {
		x = math.Sqrt(x)
		last, sum = sum, sum-(1-x)*(1-x)*weight
	}
	return sum / 3
}

// murmur64A is Austin Appleby's MurmurHash64A, with the servers' seed.
func murmur64A(data string) uint64 {
	const seed, multiplier, shift = 0xadc83b19, 0xc6a4a7935bd1e995, 47
	sum := seed ^ uint64(len(data))*multiplier
	for ; len(data) > 0; data = data[min(8, len(data)):] {
		var block [8]byte
		copy(block[:], data)
		k := binary.LittleEndian.Uint64(block[:])
		if len(data) >= 8 {
			k *= multiplier
			k = (k ^ k>>shift) * multiplier
		}
		sum = (sum ^ k) * multiplier
	}
	sum = (sum ^ sum>>shift) * multiplier
	return sum ^ sum>>shift
}
