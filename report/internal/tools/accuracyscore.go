package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	maxKindError = 0.02 // of memory_usage, summed by type and encoding
	bigKeyBytes  = 100_000
)

// targets are those that differ between trials.
type targets struct {
	exact  float64 // the least share of keys whose memory_usage is exact
	bigKey float64 // the largest error of memory_usage for a big key
	total  float64 // the largest error against the rise in used_memory
}

// A score holds the model's relative errors.
type score struct {
	server         string
	keys           []keyScore // the least accurate first
	exact          float64
	worstKind      float64 // of the sums by type and encoding
	worstBigKey    float64
	total          float64
	wrongEncodings int
}

type keyScore struct {
	keyID
	predicted, actual keyFigures
}

func (k keyScore) error() float64 { return relative(k.predicted.usage, k.actual.usage) }

func (k keyScore) String() string {
	return fmt.Sprintf("  %.40q: model %d (%s), server %d (%s)", k.name, k.predicted.usage, k.predicted.encoding, k.actual.usage, k.actual.encoding)
}

func relative(predicted, actual int64) float64 { return float64(predicted-actual) / float64(actual) }

func worse(a, b float64) float64 {
	if math.Abs(b) > math.Abs(a) {
		return b
	}
	return a
}

func compare(predicted, actual *figures) *score {
	type kind struct{ typ, encoding string }
	s := &score{total: relative(predicted.total, actual.total)}
	predictedSums, actualSums, exact := map[kind]int64{}, map[kind]int64{}, 0
	for id, figures := range actual.keys {
		k := keyScore{id, predicted.keys[id], figures}
		s.keys = append(s.keys, k)
		predictedSums[kind{figures.typ, figures.encoding}] += k.predicted.usage
		actualSums[kind{figures.typ, figures.encoding}] += figures.usage
		if k.predicted.usage == figures.usage {
			exact++
		}
		if k.predicted.encoding != figures.encoding {
			s.wrongEncodings++
		}
		if figures.usage > bigKeyBytes {
			s.worstBigKey = worse(s.worstBigKey, k.error())
		}
	}
	for k, sum := range actualSums {
		s.worstKind = worse(s.worstKind, relative(predictedSums[k], sum))
	}
	s.exact = float64(exact) / float64(len(s.keys))
	slices.SortFunc(s.keys, func(a, b keyScore) int {
		return cmp.Or(cmp.Compare(math.Abs(b.error()), math.Abs(a.error())), cmp.Compare(a.name, b.name))
	})
	return s
}

// worstOf returns the worst of each figure.
func worstOf(scores []*score) *score {
	worst := *scores[0]
	for _, s := range scores {
		worst.exact = min(worst.exact, s.exact)
		worst.worstKind = worse(worst.worstKind, s.worstKind)
		worst.worstBigKey = worse(worst.worstBigKey, s.worstBigKey)
		worst.total = worse(worst.total, s.total)
	}
	return &worst
}

// cells returns the figures as the end of a Markdown row.
func (s *score) cells() string {
	return fmt.Sprintf("%d | %.1f%% | %+.2f%% | %+.2f%% | %+.2f%% |", len(s.keys), 100*s.exact, 100*s.worstKind, 100*s.worstBigKey, 100*s.total)
}

// misses names the targets that the score does not meet.
func (s *score) misses(t targets) []string {
	var missed []string
	check := func(met bool, format string, figure float64) {
		if !met {
			missed = append(missed, fmt.Sprintf(format, figure))
		}
	}
	check(s.wrongEncodings == 0, "%.0f keys have the wrong encoding", float64(s.wrongEncodings))
	check(s.exact >= t.exact, "only %.1f%% of keys are exact", 100*s.exact)
	check(math.Abs(s.worstKind) <= maxKindError, "a type and encoding is off by %+.1f%%", 100*s.worstKind)
	check(math.Abs(s.worstBigKey) <= t.bigKey, "a big key is off by %+.1f%%", 100*s.worstBigKey)
	check(math.Abs(s.total) <= t.total, "the total is off by %+.1f%%", 100*s.total)
	return missed
}
