package advice

import "testing"

func hashLimits(length, count int64) raise { return raise{packedHash, limits{length, count}} }

func TestChooseTakesTheLowestLimitThatWinsNearlyAll(t *testing.T) {
	sums := packingSums{hashLimits(96, 0): {1, 600}, hashLimits(128, 0): {1, 380}, hashLimits(256, 0): {1, 20}, hashLimits(0, 640): {1, 5}}
	length, count, none := sums.choose(packedHash, onLength), sums.choose(packedHash, onCount), sums.choose(packedZSet, onLength)
	if length != 128 || count != 640 || none != 0 {
		t.Errorf("got %d, %d and %d, want 128, 640 and 0", length, count, none)
	}
}

func TestKeysThatNeedTwoLimitsCountOnlyUnderBoth(t *testing.T) {
	sums := packingSums{hashLimits(96, 0): {1, 10}, hashLimits(96, 640): {2, 500}}
	alone, both := sums.under(hashLimits(128, 0)), sums.under(hashLimits(96, 640))
	if alone != (sum{1, 10}) || both != (sum{3, 510}) {
		t.Errorf("got %v under one limit and %v under both", alone, both)
	}
}
