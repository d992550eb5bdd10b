package scan

import (
	"math/rand/v2"
	"testing"
)

func TestCountersAreToldFromClocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var now int64
	// lfu returns the idle time that a server reads in the bits of a key which was last used under LFU.
	lfu := func(minutesAgo, counter int64) int64 { return (now - ((now/60-minutesAgo)<<8 | counter)) & (1<<24 - 1) }
	for _, c := range []struct {
		name string
		idle func(key int64) int64
		want bool
	}{
		{"just switched", func(int64) int64 { return lfu(0, 5) }, true},
		{"just switched, all hot", func(int64) int64 { return lfu(0, 200) }, true},
		{"switched ten days ago", func(key int64) int64 {
			if key%3 > 0 {
				return random.Int64N(10 * day)
			}
			return lfu(10*24*60+random.Int64N(30*24*60), 1+random.Int64N(8))
		}, true},
		{"any time", func(int64) int64 { return random.Int64N(180 * day) }, false},
		{"hours", func(int64) int64 { return random.Int64N(6 * hour) }, false},
		{"one bulk load", func(int64) int64 { return 90 * day }, false},
		{"a nightly job", func(key int64) int64 { return key % 150 * day }, false},
	} {
		const times = 1000
		wrong := 0
		for range times {
			now = 1_790_000_000 + random.Int64N(1000*day)
			idleTimes := make([]int64, 200)
			for key := range idleTimes {
				idleTimes[key] = c.idle(int64(key))
			}
			wrong += int(OneIf(areCounters(idleTimes, now) != c.want))
		}
		// Now and then the clock's own bits look like those of LFU.
		if wrong > times/200 {
			t.Errorf("%s: wrong at %d of %d times", c.name, wrong, times)
		}
	}
}
