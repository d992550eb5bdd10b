package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

// stormKeys have TTLs all over the span, but for two seconds that many keys share.
func stormKeys(n int, span time.Duration) []madeKey {
	random := rand.New(rand.NewPCG(5, 6))
	keys := make([]madeKey, n)
	for i := range keys {
		keys[i] = madeKey{name: fmt.Sprint("session:", i), ttl: time.Duration(random.Int64N(int64(span)))}
		inSecond := time.Duration(random.IntN(1000)) * time.Millisecond
		switch draw := random.IntN(100); {
		case draw < 6:
			keys[i].name, keys[i].ttl = fmt.Sprint("page:", i), 5*time.Hour+inSecond
		case draw < 8:
			keys[i].ttl = 5*time.Hour + inSecond
		case draw < 9:
			keys[i].ttl = 50*time.Hour + inSecond
		case draw < 20:
			keys[i].ttl = -time.Second
		case draw < 40:
			keys[i].ttl = 0
		}
	}
	return keys
}

func TestExpiryPeaksAgreeWithCounting(t *testing.T) {
	// The second has more seconds than a counter has slots.
	for n, span := range map[int]time.Duration{5000: 24 * time.Hour, 300_000: 90 * 24 * time.Hour} {
		keys := stormKeys(n, span)
		bySecond, afterADay := map[int64]int64{}, int64(0)
		for _, k := range keys {
			if k.ttl > 0 {
				bySecond[fixtureSavedAt.Add(k.ttl).Unix()]++
			}
			if k.ttl == 0 || k.ttl >= 24*time.Hour {
				afterADay++
			}
		}
		worst := slices.SortedFunc(maps.Keys(bySecond), func(a, b int64) int { return cmp.Compare(bySecond[b], bySecond[a]) })

		first, second := dumpOf(keys[:n/2]), dumpOf(keys[n/2:])
		saved := newAnalysis(t, DefaultOptions())
		for _, dump := range [][]byte{first, second} {
			if err := saved.AddReport("", savedAndLoaded(t, reportOn(t, DefaultOptions(), dump))); err != nil {
				t.Fatal(err)
			}
		}
		for way, r := range map[string]*report.Report{
			"one dump": reportOn(t, DefaultOptions(), dumpOf(keys)), "shards": reportOn(t, DefaultOptions(), first, second), "saved reports": derived(saved),
		} {
			for i, second := range worst[:2] {
				if got := r.Expiry.Peaks[i]; got.AtMs != second*1000 || got.Keys != bySecond[second] {
					t.Errorf("%d keys as %s: got %+v, want %d keys in the second %d", n, way, got, bySecond[second], second)
				}
			}
			if f := r.Expiry.Peaks[0].Families; len(f) != 2 || f[0].Pattern != "page:*" || f[0].Share < 0.65 || f[0].Share > 0.85 {
				t.Errorf("%d keys as %s: got the families %v, want three quarters in page:*", n, way, f)
			}
			if got := r.Expiry.Remaining[1]; got.AfterSeconds != 24*3600 || got.Keys != afterADay {
				t.Errorf("%d keys as %s: got %+v, want %d keys after a day", n, way, got, afterADay)
			}
			if !slices.ContainsFunc(r.Insights, func(found report.Insight) bool { return found.Code == "expiry-storm" }) && n > 5000 {
				t.Errorf("%d keys as %s: no storm among %v", n, way, r.Insights)
			}
		}
	}
}
