package scan

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTopAgreesWithASort(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for size := range 20 {
		top, all, leftOut := NewTop(size, cmp.Compare[int]), []int{}, []int{}
		for range 100 {
			item := random.IntN(60)
			all = append(all, item)
			if out, ok := top.Offer(item); ok {
				leftOut = append(leftOut, out)
			}
			slices.Sort(all)
			slices.Sort(leftOut)
			if got := append(top.Sorted(), leftOut...); !slices.Equal(got, all) || len(top.Items()) != min(size, len(all)) {
				t.Fatalf("size %d: kept and left out are %v, want %v", size, got, all)
			}
		}
	}
}
