package summary

import (
	"math/rand/v2"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
)

func TestCountsBySecondAreExactOrMarked(t *testing.T) {
	const clock = 1_800_000_000
	for _, span := range []int64{600, 36 * 3600, 400 * 24 * 3600} {
		random, want := rand.New(rand.NewPCG(1, uint64(span))), map[int64]int64{}
		counter := NewExpiryCounter(clock)
		batch := counter.NewBatch()
		for i := range int64(300_000) {
			ttl := random.Int64N(span)
			if i%10 == 0 {
				ttl = span / 2 // a storm
			}
			want[clock+ttl]++
			batch.Add(&scan.Key{Entry: &parser.Entry{Expires: true, ExpiresAt: (clock + ttl) * 1000, Offset: i}, TTLMs: ttl * 1000})
			if i%1000 == 999 {
				counter.Commit(batch)
			}
		}
		peaks := counter.Peaks().list
		if peaks[0].second != clock+span/2 {
			t.Errorf("over %d s, the worst second is %d s away", span, peaks[0].second-clock)
		}
		for _, p := range peaks {
			if p.keys > want[p.second] || p.keys < want[p.second] && !p.approximate || p.approximate && span <= 36*3600 {
				t.Errorf("over %d s, a second has %d keys, and is counted as %+v", span, want[p.second], p)
			}
		}
	}
}
