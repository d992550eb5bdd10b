package formats

import (
	"math"
	"strconv"
	"testing"
)

func TestAppendDecimalAgreesWithStrconv(t *testing.T) {
	check := func(n int64) {
		if got, want := string(appendDecimal([]byte("n="), n)), "n="+strconv.FormatInt(n, 10); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for group := range int64(10_000) { // every value of each group of four digits
		for _, n := range []int64{group, -group, group*10_000 + 9999, group * 10_001, group * 100_000_001, group * 1e14} {
			check(n)
		}
	}
	check(math.MaxInt64)
	check(math.MinInt64)
}
