package forecast

import (
	"cmp"
	"math"
	"slices"
)

// A series is one figure over time, oldest first.
type series []sample

type sample struct {
	point int     // in the history
	day   float64 // 0 for the newest point, and negative before it
	bytes float64
}

func (x sample) size() float64 { return x.bytes }

func (s series) tail(n int) series { return s[max(0, len(s)-n):] }

func (s series) last() sample { return s[len(s)-1] }

// at returns the index of the first sample from a day on.
func (s series) at(day float64) int {
	i, _ := slices.BinarySearchFunc(s, day, func(x sample, day float64) int { return cmp.Compare(x.day, day) })
	return i
}

// peaks keeps the highest sample of each day, so that a busy afternoon does not pass for a leak.
// A history of only a few days is cut into finer spans.
func (s series) peaks() (peaks series) {
	const fewestDays, finerSpans, lateness = 4, 48, 0.1 // a nightly backup is not always on time
	span := 1.0
	if -s[0].day < fewestDays {
		span = max(-s[0].day, shortestDays) / finerSpans
	}
	spanOf := func(x sample) int { return int(lateness - x.day/span) }
	for _, x := range s {
		if len(peaks) == 0 || spanOf(x) != spanOf(peaks.last()) {
			peaks = append(peaks, x)
		} else if x.bytes >= peaks.last().bytes {
			peaks[len(peaks)-1] = x
		}
	}
	return peaks
}

// thinned keeps at most n samples, evenly spread, and among them the last.
func (s series) thinned(n int) (kept series) {
	stride := (len(s) + n - 1) / n
	for i := (len(s) - 1) % stride; i < len(s); i += stride {
		kept = append(kept, s[i])
	}
	return kept
}

// A step is a change that stands out from the usual ones at a glance.
type step struct {
	before, after sample
	bytes         float64 // beyond the usual growth
}

const (
	fewestForSteps = 5   // with fewer samples, a step cannot be told from the usual change
	longestStep    = 7   // in samples
	overdue        = 1.5 // periods, after which a step no longer recurs
)

// steps finds the sudden changes. It goes by medians, which they cannot sway.
// On the days that are given, any change is a step.
func (s series) steps(days ...float64) (steps []step) {
	if len(s) < fewestForSteps {
		return nil
	}
	rates, gaps := make([]float64, len(s)-1), make([]float64, len(s)-1)
	for i := range rates {
		gaps[i] = s[i+1].day - s[i].day
		rates[i] = (s[i+1].bytes - s[i].bytes) / gaps[i]
	}
	rate, gap := median(rates), median(gaps)
	surprise := func(from, to int) float64 { return s[to].bytes - s[from].bytes - rate*(s[to].day-s[from].day) }
	deviations := make([]float64, len(rates))
	for i := range deviations {
		deviations[i] = math.Abs(surprise(i, i+1))
	}
	const deviationPerMedian = 1.4826 // in a normal distribution
	deviation := deviationPerMedian * median(deviations)

	for i, done := 0, 0; i < len(gaps); i = max(i+1, done) {
		// A very even series has no noise to go by, and a missing night leaves more room for chance.
		least := max(6*deviation*math.Sqrt(max(1, gaps[i]/gap)), 0.25*math.Abs(rate)*gaps[i], 0.002*s[i+1].bytes)
		if deviations[i] <= least && !slices.Contains(days, s[i+1].day) {
			continue
		}
		joins := func(j int) bool { return surprise(j, j+1)/surprise(i, i+1) > 1.0/3 && deviations[j] > 2*deviation }
		from, to := i, i+1
		for from > done && joins(from-1) {
			from--
		}
		for to < len(gaps) && joins(to) {
			to++
		}
		// What lasts long, or has lasted until now, is growth.
		if to-from == 1 || to-from <= longestStep && to < len(gaps) {
			steps = append(steps, step{s[from], s[to], surprise(from, to)})
		}
		done = to
	}
	return steps
}

// withoutSpikes leaves out the samples between a step and one that undoes it within two more.
func (s series) withoutSpikes() series {
	const longestSpike = 2
	kept, steps := slices.Clone(s), s.steps()
	for i := 1; i < len(steps); i++ {
		away, back := steps[i-1], steps[i]
		if s.at(back.after.day)-s.at(away.before.day)-1 <= longestSpike && math.Abs(away.bytes+back.bytes) <= math.Abs(away.bytes)/4 {
			kept = slices.DeleteFunc(kept, func(x sample) bool { return away.before.day < x.day && x.day < back.after.day })
			i++
		}
	}
	return kept
}

// alike returns the steps that go the same way as x, and about as far.
func (x step) alike(steps []step) []step {
	return slices.DeleteFunc(slices.Clone(steps), func(other step) bool { return other.bytes/x.bytes < 1.0/3 || other.bytes/x.bytes > 3 })
}

// period returns the days from one such step to the next, if it is among three or more of a similar size that still
// come, as a weekly import does. Otherwise it returns 0.
func (x step) period(steps []step) float64 {
	const fewest = 3
	alike := x.alike(steps)
	if len(alike) < fewest {
		return 0
	}
	first, last := alike[0].after.day, alike[len(alike)-1].after.day
	if period := (last - first) / float64(len(alike)-1); -last <= overdue*period {
		return period
	}
	return 0
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
