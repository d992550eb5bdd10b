package scan

import (
	"bytes"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/memory"
)

// A server keeps 24 bits with each value, and saves as its idle time how far they are behind its clock.
// Under an LRU policy they are that clock, in seconds, at the last use. Two things put other bits there:
//
//   - Keys that hold the same small integer may share one value, and so its bits, which a write does not set.
//   - Under an LFU policy they are 16 bits of minutes and an 8-bit counter, which stay so after a switch to LRU.

// An idleFilter tells the idle times that a server measured from those that it did not.
type idleFilter struct {
	sharedIntegers int64 // those from 0 up to this may be shared
	hasCounters    bool  // some keys still have the bits of LFU, and no single key tells whether it does
}

// measured returns the idle time of a key whose value has been read, or -1.
func (f *idleFilter) measured(e *parser.Entry) int64 {
	if e.IsInt && uint64(e.Int) < uint64(f.sharedIntegers) || f.hasCounters && e.Idle > hour {
		return -1
	}
	return e.Idle
}

const (
	hour = 60 * 60
	day  = 24 * hour
)

// An opening keeps the first bytes of a dump. Keys come in the order of their hashes, so those in it are a fair sample.
type opening []byte

func (o *opening) Write(p []byte) (int, error) {
	const most = 256 << 10 // the parser has read more than this once it has cut the first batch
	*o = append(*o, p[:min(len(p), most-len(*o))]...)
	return len(p), nil
}

// idleTimes returns those of the keys that start in the opening.
func (o opening) idleTimes() []int64 {
	var seen idleCollector
	reader, err := parser.NewReader(bytes.NewReader(o), &seen)
	for err == nil && !seen.lacksOne { // it ends in an error, where the opening is cut
		_, err = reader.Next()
	}
	return seen.times
}

type idleCollector struct {
	parser.NopVisitor
	times    []int64
	lacksOne bool // a server saves one for every key or for none
}

func (c *idleCollector) Begin(e *parser.Entry) parser.Detail {
	c.times, c.lacksOne = append(c.times, e.Idle), e.Idle < 0
	return parser.Skip
}

// areCounters reports whether long idle times were worked out from the bits of LFU. The last byte of a clock takes
// all values alike, while most counters are low. Keys that were written in one second all have the same byte,
// so low bytes count only beside minutes that are recent, or that are many.
func areCounters(idleTimes []int64, savedAt int64) bool {
	const lowCounter, recentMinutes, manyMinutes = 32, 6 * 60, 8
	var long, recent, recentLow int
	isLowAt := map[uint16]bool{}
	for _, idle := range idleTimes {
		if idle <= hour {
			continue
		}
		bits := savedAt - idle
		age, isLow := uint16(savedAt/60-bits>>8), uint8(bits) <= lowCounter
		long++
		if age <= recentMinutes {
			recent++
			recentLow += int(OneIf(isLow || age <= 2)) // a key in use may have any counter
		}
		if idle > 30*day { // shorter times are mostly true ones, from after the switch
			isLowAt[age] = isLow
		}
	}
	lowMinutes := 0
	for _, isLow := range isLowAt {
		lowMinutes += int(OneIf(isLow))
	}
	return 2*recentLow > recent && 10*recentLow >= long || lowMinutes >= manyMinutes && 3*lowMinutes > 2*len(isLowAt)
}

// newIdleFilter judges a dump by its first keys.
func newIdleFilter(info parser.Info, first opening) idleFilter {
	return idleFilter{memory.SharedIntegers(info), !info.SavedAt.IsZero() && areCounters(first.idleTimes(), info.SavedAt.Unix())}
}
