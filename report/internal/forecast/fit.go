package forecast

import (
	"math"
	"slices"
)

// A ramp is an even rise or fall from one day to another. Between neighbouring samples it is a step,
// over all of them a line, and from some sample until the last a bend.
type ramp struct {
	from, to float64
	// perDay is how much of the ramp's height comes again each day from now on. It is 0 for one that has ended.
	perDay float64
}

func ongoing(from, to float64) ramp { return ramp{from, to, 1 / (to - from)} }

// A fit explains a series as a level, some ramps and noise, by least squares.
type fit struct {
	series
	// wanders says that each sample's noise stays in the later ones, as that of a queue does.
	// The fit is then made on the changes between samples.
	wanders bool
	// rhythm has the waves that repeat each week, at right angles and with length 1.
	rhythm []vector
	ramps  []ramp
	// For each ramp, the part of it that the earlier ones do not explain, with length 1, and how it is made up of those parts.
	axes, coordinates []vector
	residuals         vector
}

// newFit returns a fit with no ramps, and with so many harmonics of a week.
func newFit(s series, wanders bool, harmonics int) fit {
	f := fit{series: s, wanders: wanders}
	for i := range 2 * harmonics {
		wave := f.vectorOf(func(x sample) float64 { return math.Cos(2*math.Pi*x.day*float64(1+i/2)/7 + math.Pi/2*float64(i%2)) })
		if wave.normalize() > 0 {
			f.rhythm = append(f.rhythm, wave)
		}
	}
	f.residuals = f.vectorOf(sample.size)
	return f
}

// vectorOf returns a figure of each sample in the form whose noise is independent, without the level and the rhythm.
func (f *fit) vectorOf(figure func(sample) float64) vector {
	s, v := f.series, make(vector, len(f.series))
	var mean float64
	for i, x := range s {
		v[i] = figure(x)
		mean += v[i] / float64(len(s))
	}
	usualGap := (s.last().day - s[0].day) / float64(len(s)-1)
	for i, x := range slices.Backward(s) {
		switch {
		case !f.wanders:
			v[i] -= mean
		case i > 0:
			v[i] = (v[i] - v[i-1]) / math.Sqrt(max(1, (x.day-s[i-1].day)/usualGap))
		default:
			v[i] = 0
		}
	}
	for _, wave := range f.rhythm {
		v.add(-v.dot(wave), wave)
	}
	return v
}

// with returns the fit that also has these ramps, but for any that the others already explain.
func (f fit) with(ramps ...ramp) fit {
	for _, r := range ramps {
		axis := f.vectorOf(func(x sample) float64 { return max(0, min(1, (x.day-r.from)/(r.to-r.from))) })
		coordinates := make(vector, len(f.axes), len(f.axes)+1)
		for i, other := range f.axes {
			coordinates[i] = axis.dot(other)
			axis.add(-coordinates[i], other)
		}
		length := axis.normalize()
		if length == 0 {
			continue
		}
		f.ramps, f.axes = append(slices.Clip(f.ramps), r), append(slices.Clip(f.axes), axis)
		f.coordinates = append(slices.Clip(f.coordinates), append(coordinates, length))
		f.residuals = slices.Clone(f.residuals)
		f.residuals.add(-f.residuals.dot(axis), axis)
	}
	return f
}

// weights returns the vector whose product with that of a figure sums the heights of its ramps, each times a factor.
// Since the weights do not depend on the figure, the sums of parts add up to that of the whole.
func (f *fit) weights(factor func(ramp) float64) vector {
	weights, shares := make(vector, len(f.series)), make(vector, len(f.ramps))
	for i, r := range f.ramps {
		shares[i] = (factor(r) - shares[:i].dot(f.coordinates[i])) / f.coordinates[i][i]
		weights.add(shares[i], f.axes[i])
	}
	return weights
}

func (f *fit) growthWeights() vector { return f.weights(func(r ramp) float64 { return r.perDay }) }

// growthOf returns the growth a day, from now on, of any figure of the samples.
func (f *fit) growthOf(figure func(sample) float64) float64 {
	return f.growthWeights().dot(f.vectorOf(figure))
}

func (f *fit) growth() float64 { return f.growthOf(sample.size) }

// height returns how many bytes one of the ramps adds.
func (f *fit) height(of ramp) float64 {
	only := func(r ramp) float64 {
		if r == of {
			return 1
		}
		return 0
	}
	return f.weights(only).dot(f.vectorOf(sample.size))
}

// level returns the bytes on day 0, without the noise that does not last.
func (f *fit) level() float64 {
	level := f.last().bytes - f.growth()*f.last().day
	if f.wanders {
		return level
	}
	return level - f.residuals[len(f.residuals)-1]
}

// noise returns the standard deviation of what the fit leaves unexplained.
func (f *fit) noise() float64 { return math.Sqrt(f.residuals.dot(f.residuals) / max(1, f.freedom())) }

func (f *fit) freedom() float64 { return float64(len(f.series) - len(f.rhythm) - len(f.ramps) - 1) }

// margin lies either side of the growth, for about 95% confidence. It is infinite if nothing is left to check the fit by.
func (f *fit) margin() float64 {
	if f.freedom() <= 0 {
		return math.Inf(1)
	}
	weights := f.growthWeights()
	margin := studentT(f.freedom()) * f.noise() * math.Sqrt(weights.dot(weights))
	// Neighbours that err the same way count for fewer independent samples.
	if products := f.residuals[1:].dot(f.residuals); products > 0 {
		correlation := min(products/f.residuals.dot(f.residuals), 0.9)
		margin *= math.Sqrt((1 + correlation) / (1 - correlation))
	}
	// However well a few samples fit, they promise little.
	return max(margin, math.Abs(f.growth())/2/float64(len(f.series)))
}

// studentT is within 3% of the two-sided 95% point of Student's distribution.
func studentT(freedom float64) float64 {
	return 1.96 + 2.4/freedom + 1.8/(freedom*freedom) + 6.5/math.Pow(freedom, 4)
}

type vector []float64

// dot goes as far as v does.
func (v vector) dot(other vector) (sum float64) {
	for i := range v {
		sum += v[i] * other[i]
	}
	return sum
}

func (v vector) add(times float64, other vector) {
	for i := range v {
		v[i] += times * other[i]
	}
}

// normalize gives v the length 1, and returns the one that it had. It returns 0 if there was only rounding error.
func (v vector) normalize() float64 {
	length := math.Sqrt(v.dot(v))
	if length < 1e-6 {
		return 0
	}
	v.add(1/length-1, v)
	return length
}
