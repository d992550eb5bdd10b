package forecast

import (
	"math"
	"slices"
)

// A line is the straight growth that fits a series best.
type line struct {
	perDay float64
	margin float64 // either side of perDay, for about 95% confidence; infinite if nothing is left to check the line by
	level  float64 // in bytes, on day 0
}

// fit is least squares with one slope, and a level of its own for each run. So neither outliers nor one-time steps tilt it.
func (s series) fit() line {
	s = slices.DeleteFunc(slices.Clone(s), func(x sample) bool { return x.outlier })
	var meanDay, meanBytes, spread, together float64
	runs := 0
	for rest := s; len(rest) > 0; runs++ {
		end := 1
		for end < len(rest) && rest[end].run == rest[0].run {
			end++
		}
		meanDay, meanBytes = rest[:end].center()
		rest = rest[end:]
	}
	for _, x := range s {
		spread += x.day * x.day
		together += x.day * x.bytes
	}
	if spread == 0 {
		return line{margin: math.Inf(1), level: meanBytes}
	}
	l := line{perDay: together / spread, margin: math.Inf(1)}
	l.level = meanBytes - l.perDay*meanDay
	if freedom := float64(len(s) - runs - 1); freedom > 0 {
		// However well a few points fit, they promise little.
		l.margin = max(studentT(freedom)*math.Sqrt(s.misfit(l.perDay)/freedom/spread), math.Abs(l.perDay)/2/float64(len(s)))
	}
	return l
}

// center moves the samples so that their mean is at the origin, and returns where it was.
func (s series) center() (day, bytes float64) {
	for _, x := range s {
		day += x.day
		bytes += x.bytes
	}
	day, bytes = day/float64(len(s)), bytes/float64(len(s))
	for i := range s {
		s[i].day -= day
		s[i].bytes -= bytes
	}
	return day, bytes
}

// misfit sums the squared distances of centered samples from a slope. It grows
// if neighbours err the same way, since they then count for fewer independent samples.
func (s series) misfit(perDay float64) float64 {
	var squares, products, last float64
	for _, x := range s {
		residual := x.bytes - perDay*x.day
		squares += residual * residual
		products += residual * last
		last = residual
	}
	if products <= 0 {
		return squares
	}
	correlation := min(products/squares, 0.9)
	return squares * (1 + correlation) / (1 - correlation)
}

// studentT is within 3% of the two-sided 95% point of Student's distribution.
func studentT(freedom float64) float64 {
	return 1.96 + 2.4/freedom + 1.8/(freedom*freedom) + 6.5/math.Pow(freedom, 4)
}

// last returns the last n days, or the last n samples if they reach further back.
func (s series) last(n int) series {
	return s.since(min(-float64(n), s[max(0, len(s)-n)].day))
}

// recent returns the samples that show today's growth. That is the last week if it clearly differs from the
// one before. Otherwise it is two weeks, and twice as far back for as long as the slope stays within the margin.
func (s series) recent() series {
	window, week := s.last(14), s.last(7)
	before, now := window[:len(window)-len(week)+1].fit(), week.fit()
	if math.Abs(now.perDay-before.perDay) > now.margin+before.margin {
		return week
	}
	for fitted := window.fit(); len(window) < len(s); {
		longer := s.since(min(2*window[0].day, s[len(s)-len(window)-1].day))
		refitted := longer.fit()
		if math.Abs(refitted.perDay-fitted.perDay) > fitted.margin {
			break
		}
		window, fitted = longer, refitted
	}
	return window
}
