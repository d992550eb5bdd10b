package forecast

import (
	"math"
	"slices"
)

// A series is one figure over time, oldest first.
type series []sample

type sample struct {
	point int     // in the history
	day   float64 // 0 for the newest, and negative before it
	bytes float64
	// familySteps sums the changes of the families that have an event here. It is 0 in a family's own series.
	familySteps float64

	// What findSteps makes of it.
	step    float64 // how far it lies from where the sample before led, if that is beyond the noise
	outlier bool    // the series soon returned to where it was
	run     int     // samples of one run have no one-time step between them
}

const (
	fewestForSteps = 5 // with fewer samples, a step cannot be told from the usual change
	noiseMultiple  = 6 // of the standard deviation of the changes
	longestSpike   = 2 // in samples
	// A step that comes this often at a similar size, such as a weekly import, is how the data grows.
	recurring = 3
)

// findSteps marks the sudden changes. It goes by medians, which they cannot sway.
func (s series) findSteps() {
	if len(s) < fewestForSteps {
		return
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
	noise := noiseMultiple * deviationPerMedian * median(deviations)

	for i := 1; i < len(s); i++ {
		// A very even series has no noise to go by, and a missing night leaves more room for chance.
		elapsed := s[i].day - s[i-1].day
		least := max(noise*math.Sqrt(max(1, elapsed/gap)), 0.25*math.Abs(rate)*elapsed, 0.002*s[i].bytes)
		if step := surprise(i-1, i); math.Abs(step) > least || math.Abs(s[i].familySteps) > least/3 {
			s[i].step = step
		}
	}
	s.findRuns(s.markSpikes(surprise))
}

// markSpikes finds the steps that are soon undone, and returns the samples that start with a lasting one.
func (s series) markSpikes(surprise func(from, to int) float64) (lasting []int) {
	for i := 1; i < len(s); i++ {
		if s[i].step == 0 {
			continue
		}
		back := i + 1
		for back < len(s) && back-i <= longestSpike && math.Abs(surprise(i-1, back)) > math.Abs(s[i].step)/4 {
			back++
		}
		if back == len(s) || back-i > longestSpike {
			lasting = append(lasting, i)
			continue
		}
		for ; i < back; i++ {
			s[i].outlier = true
		}
	}
	return lasting
}

// findRuns starts a run at each lasting step that does not recur.
func (s series) findRuns(lasting []int) {
	for _, at := range lasting {
		similar := 0
		for _, other := range lasting {
			if s[other].step/s[at].step > 1.0/3 {
				similar++
			}
		}
		for i := at; similar < recurring && i < len(s); i++ {
			s[i].run++
		}
	}
}

// since returns the samples from a day on.
func (s series) since(day float64) series {
	for len(s) > 0 && s[0].day < day {
		s = s[1:]
	}
	return s
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
