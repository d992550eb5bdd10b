package values

import (
	"math"
	"slices"
)

// A SampleSet is a sample, or the part of one that meets a condition, highest priority first.
type SampleSet[T any] []SampleItem[T]

func (s SampleSet[T]) setThreshold(threshold float64) {
	for i := range s {
		s[i].StandsFor = max(1, threshold/s[i].Weight)
	}
}

// Sum estimates the sum of a measure over all the values that the set represents.
func (s SampleSet[T]) Sum(measure func(T) int64) int64 {
	var sum float64
	for _, m := range s {
		sum += float64(m.StandsFor * float64(measure(m.Value))) // the conversion forbids a fused, machine-dependent rounding
	}
	return int64(math.Round(sum))
}

// Count estimates the number of values that the set represents.
func (s SampleSet[T]) Count() int64 {
	return s.Sum(func(T) int64 { return 1 })
}

// Certain reports whether every member stands only for itself.
func (s SampleSet[T]) Certain() bool {
	return !slices.ContainsFunc(s, func(m SampleItem[T]) bool { return m.StandsFor != 1 })
}

// Where returns the members that meet a condition.
func (s SampleSet[T]) Where(meets func(T) bool) SampleSet[T] {
	var part SampleSet[T]
	for _, m := range s {
		if meets(m.Value) {
			part = append(part, m)
		}
	}
	return part
}

// Thin returns the smaller sample of at most n members.
func (s SampleSet[T]) Thin(n int) SampleSet[T] {
	if len(s) <= n {
		return s
	}
	thinned := slices.Clone(s[:n])
	thinned.setThreshold(s[n].priority)
	return thinned
}

// Calibrate scales the uncertain members so that the sum of a measure is its known total.
// That takes the luck in the number of members out of every sum that goes with the measure.
func (s SampleSet[T]) Calibrate(total int64, measure func(T) int64) {
	var certain, uncertain float64
	for _, m := range s {
		if m.StandsFor == 1 {
			certain += float64(measure(m.Value))
		} else {
			uncertain += float64(m.StandsFor * float64(measure(m.Value)))
		}
	}
	if uncertain == 0 {
		return
	}
	scale := max(0, float64(total)-certain) / uncertain
	for i := range s {
		if s[i].StandsFor != 1 {
			s[i].StandsFor *= scale
		}
	}
}

// SampleGroup divides a set by a property of its values.
func SampleGroup[T any, K comparable](s SampleSet[T], property func(T) K) map[K]SampleSet[T] {
	groups := map[K]SampleSet[T]{}
	for _, m := range s {
		k := property(m.Value)
		groups[k] = append(groups[k], m)
	}
	return groups
}

// Scale makes each member stand for so many times as many values.
func (s SampleSet[T]) Scale(times float64) {
	for i := range s {
		s[i].StandsFor *= times
	}
}
