package values

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

// skewed returns items whose values are their weights: nearly all light, and a few that hold half of the total.
func skewed(n int) (items []SampleItem[int64], total int64) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		weight := 50 + random.Int64N(400)
		if i%10_000 == 0 {
			weight *= 10_000
		}
		total += weight
		items = append(items, SampleItem[int64]{Value: weight, Weight: float64(weight), Draw: Draw(0, strconv.AppendInt(nil, int64(i), 10)), Size: 1 + i%3})
	}
	return items, total
}

func itself(n int64) int64 { return n }

func TestSampleDependsOnlyOnItsItems(t *testing.T) {
	items, _ := skewed(20_000)
	whole := Sample[int64]{Budget: 500}
	whole.Add(items...)

	slices.Reverse(items)
	a, b := Sample[int64]{Budget: 500}, Sample[int64]{Budget: 500}
	a.Add(items[:100]...)
	b.Add(items[100:]...)
	a.Merge(&b)
	if !reflect.DeepEqual(a.Set(), whole.Set()) || a.used > a.Budget {
		t.Errorf("reversed and merged, the sample has %d items, and in order %d", len(a.items), len(whole.items))
	}
}

func TestSumsSurviveAFewHugeItems(t *testing.T) {
	items, total := skewed(100_000)
	sample := Sample[int64]{Budget: 8000}
	sample.Add(items...)
	for name, set := range map[string]SampleSet[int64]{"whole": sample.Set(), "thinned": sample.Set().Thin(1000)} {
		if huge := set.Where(func(n int64) bool { return n > 1000 }); len(huge) != 10 || !huge.Certain() {
			t.Errorf("%s: it has %d of the 10 huge items", name, len(huge))
		}
		if got := set.Sum(itself); math.Abs(float64(got-total)) > 0.04*float64(total) {
			t.Errorf("%s: the sum is %d, want about %d", name, got, total)
		}
		set.Calibrate(total, itself)
		if got := set.Count(); set.Sum(itself) != total || math.Abs(float64(got)-100_000) > 6000 {
			t.Errorf("%s, calibrated: the sum is %d of %d, and the count %d", name, set.Sum(itself), total, got)
		}
	}
}

func TestSampleWithRoomIsExact(t *testing.T) {
	items, total := skewed(100)
	sample := Sample[int64]{Budget: 300}
	sample.Add(items...)
	if set := sample.Set(); !set.Certain() || set.Sum(itself) != total || set.Count() != 100 {
		t.Errorf("got a sum of %d in %d items, want %d in 100", set.Sum(itself), set.Count(), total)
	}
}
