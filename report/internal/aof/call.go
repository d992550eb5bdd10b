package aof

import (
	"math"
	"strconv"
	"strings"
)

// A call is a write that is being applied. A rule takes its arguments from it, one by one.
//
// A rule that meets a word it does not know calls fail, and may go on with zeros, since its keys are then given
// up. That differs from what a server refuses, such as a key of another type: there the rule changes nothing.
type call struct {
	*keyspace
	write
	rest []string // the arguments that have not been taken
	now  int64    // in Unix milliseconds

	used        []*slot
	failed      bool
	readUnknown bool
}

func (c *call) fail() { c.failed, c.rest = true, nil }

func (c *call) more() bool { return len(c.rest) > 0 }

func (c *call) word() string {
	if !c.more() {
		c.fail()
		return ""
	}
	word := c.rest[0]
	c.rest = c.rest[1:]
	return word
}

// take takes the next n arguments.
func (c *call) take(n int64) []string {
	if n < 0 || n > int64(len(c.rest)) {
		c.fail()
		return nil
	}
	words := c.rest[:n]
	c.rest = c.rest[n:]
	return words
}

// mayBeOption reports whether the next argument starts with a letter, and not as a number does.
func (c *call) mayBeOption() bool { return c.more() && c.rest[0] >= "A" }

// option takes the next argument if it is the given one, in any case.
func (c *call) option(name string) bool {
	if !c.more() || len(c.rest[0]) != len(name) || !strings.EqualFold(c.rest[0], name) {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// oneOf takes the next argument if it is among names, and returns that name or "".
func (c *call) oneOf(names ...string) string {
	for _, name := range names {
		if c.option(name) {
			return name
		}
	}
	return ""
}

func (c *call) int() int64 {
	n, err := strconv.ParseInt(c.word(), 10, 64)
	if err != nil {
		c.fail()
	}
	return n
}

// count takes a number that cannot be negative.
func (c *call) count() int64 {
	n := c.int()
	if n < 0 {
		c.fail()
	}
	return max(n, 0)
}

func (c *call) float() float64 {
	f, ok := parseFloat(c.word())
	if !ok {
		c.fail()
	}
	return f
}

// parseFloat accepts what C's strtod does, except NaN.
func parseFloat(word string) (float64, bool) {
	f, err := strconv.ParseFloat(word, 64)
	if err != nil && !math.IsInf(f, 0) {
		if f, err = strconv.ParseFloat(word+"p0", 64); err != nil { // Go demands an exponent after hex digits
			return 0, false
		}
	}
	if math.IsNaN(f) {
		return 0, false
	}
	return f, true
}

// A timeUnit says how a command gives an expiry time.
type timeUnit struct {
	millis     int64
	isRelative bool
}

var (
	inSeconds = timeUnit{1000, true}
	inMillis  = timeUnit{1, true}
	atSeconds = timeUnit{1000, false}
	atMillis  = timeUnit{1, false}

	timeOptions = map[string]timeUnit{"EX": inSeconds, "PX": inMillis, "EXAT": atSeconds, "PXAT": atMillis}
)

// time takes an expiry time. One in the past is kept like any other: while a server loads
// its log nothing expires, since the log has a DEL for each key that did.
func (c *call) time(unit timeUnit) int64 {
	at := c.int() * unit.millis
	if unit.isRelative {
		at += c.now
	}
	return max(at, 1)
}

// Stand-ins for an expiry time.
const (
	noExpiry   = 0
	keepExpiry = -1
)

// expiryOption takes KEEPTTL, or an option such as EX and its time.
func (c *call) expiryOption(at *int64) bool {
	switch option := c.oneOf("PXAT", "KEEPTTL", "EX", "PX", "EXAT"); option {
	case "":
		return false
	case "KEEPTTL":
		*at = keepExpiry
	default:
		*at = c.time(timeOptions[option])
	}
	return true
}

// allowsExpiry applies one of the conditions of EXPIRE.
func allowsExpiry(condition string, old, at int64) bool {
	switch condition {
	case "NX":
		return old == noExpiry
	case "XX":
		return old != noExpiry
	case "GT":
		return old != noExpiry && at > old
	case "LT":
		return old == noExpiry || at < old
	}
	return true
}

// indexRange turns the inclusive ends of a range, which count from the back if they are negative, into bounds for a slice.
func indexRange(start, stop int64, length int) (from, to int) {
	n := int64(length)
	if start < 0 {
		start = max(start+n, 0)
	}
	if stop < 0 {
		stop += n
	}
	if start > stop || start >= n {
		return 0, 0
	}
	return int(start), int(min(stop, n-1)) + 1
}

// limitRange returns the bounds of LIMIT offset count, where a negative count is no limit.
func limitRange(offset, count int64, length int) (from, to int) {
	from = int(min(max(offset, 0), int64(length)))
	if count < 0 || count > int64(length-from) {
		return from, length
	}
	return from, from + int(count)
}

// Value returns the type byte and the value that Redis 7.2 would save after some commands on one key, which the first creates.
func Value(commands ...[]string) []byte {
	c := call{keyspace: &keyspace{format: redis72, decoder: &decoder{quirks: quirksOf(redis72, "")}, limit: math.MaxInt64}}
	for _, words := range commands {
		c.rule, c.words = ruleOf(words), words
		c.run()
	}
	return c.slots[0].value.encode(nil, c.format)
}
