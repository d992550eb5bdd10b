package insight

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/rdblens/rdblens/report"
)

// shapes give the size of element i of n.
var shapes = map[string]func(random *rand.Rand, i, n int) int64{
	"tiny":   func(*rand.Rand, int, int) int64 { return 8 },
	"even":   func(*rand.Rand, int, int) int64 { return 700 },
	"skewed": func(random *rand.Rand, _, _ int) int64 { return 1 << random.IntN(15) },
	"heavy at the end": func(_ *rand.Rand, i, n int) int64 {
		return 10 + int64(i/(n-100))*50_000
	},
	"some oversized": func(_ *rand.Rand, i, _ int) int64 {
		return 100 + int64(i%2000/1999)*(2<<20)
	},
}

// TestAdviceWorks carries out each plan, and measures the parts.
func TestAdviceWorks(t *testing.T) {
	limits := report.DefaultBigLimits()
	for shape, sizeOf := range shapes {
		for _, n := range []int{6000, 32_000, 200_000} {
			random, measurer := rand.New(rand.NewPCG(1, 2)), NewSplitMeasurer(limits)
			var sizes []int64 // of those that fit
			for i := range n {
				size := sizeOf(random, i, n)
				if measurer.Add(size); size <= limits.CollectionBytes {
					sizes = append(sizes, size)
				}
			}
			for _, keyType := range []string{"hash", "list"} {
				plan := PlanSplit(&report.Key{KeyName: report.KeyName{Key: "k"}, Type: keyType, Elements: int64(n)}, measurer.Sizes(), limits, ":")
				elements, bytes := carryOut(&plan, sizes)
				if slices.Max(elements) > limits.Elements || slices.Max(bytes) > limits.CollectionBytes {
					t.Errorf("%s of %d, %s: %+v leaves a part with %d elements or %d bytes", keyType, n, shape, plan, slices.Max(elements), slices.Max(bytes))
				}
				if slices.Max(elements) < limits.Elements/2 && slices.Max(bytes) < limits.CollectionBytes/4 {
					t.Errorf("%s of %d, %s: %+v makes far more parts than needed", keyType, n, shape, plan)
				}
				if plan.OversizedElements != int64(n-len(sizes)) || plan.LastName != "k:"+strconv.Itoa(len(bytes)-1) {
					t.Errorf("%s of %d, %s: got %+v", keyType, n, shape, plan)
				}
			}
		}
	}
}

func carryOut(plan *report.Split, sizes []int64) (elements, bytes []int64) {
	elements, bytes = make([]int64, plan.Parts), make([]int64, plan.Parts)
	for i, size := range sizes {
		part := int64(crc32.ChecksumIEEE([]byte("field:"+strconv.Itoa(i)))) % plan.Parts
		if plan.Method == report.SplitSlices {
			part = int64(i) / plan.PerSlice
		}
		elements[part]++
		bytes[part] += size
	}
	return elements, bytes
}

func TestScaleFindsTheLongestRunThatAlwaysFits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	limits := report.BigLimits{Elements: 12, CollectionBytes: 40}
	for range 2000 {
		measurer, sizes := NewSplitMeasurer(limits), make([]int64, random.IntN(40))
		largest := random.Int64N(limits.CollectionBytes) + 1
		for i := range sizes {
			sizes[i] = random.Int64N(largest + 1)
			measurer.Add(sizes[i])
		}
		want := limits.Elements
		for start := range sizes {
			var sum int64
			for length, size := range sizes[start:] {
				if sum += size; sum > limits.CollectionBytes {
					want = min(want, int64(length))
				}
			}
		}
		if got := measurer.Sizes().Run; got != want {
			t.Fatalf("sizes %v give a run of %d, want %d", sizes, got, want)
		}
	}
}

func TestPlanWithLimitsOfZero(t *testing.T) {
	for _, keyType := range []string{"string", "list", "set"} {
		key := &report.Key{Type: keyType, Elements: 3, ValueBytes: 3, LargestElementBytes: 1}
		limits := report.BigLimits{CollectionBytes: 10}
		if plan := PlanSplit(key, guessSizes(key, limits), limits, ":"); plan.Parts != 3 {
			t.Errorf("%s: got %+v, want a part for each byte", keyType, plan)
		}
	}
}
