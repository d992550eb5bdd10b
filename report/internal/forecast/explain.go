package forecast

import (
	"cmp"
	"math"
	"slices"
)

// A score is twice the negative logarithm of a likelihood. Each parameter adds to it, so much
// that pure noise is taken for a change in about one history of a hundred.
const (
	heightPenalty = 9
	dayPenalty    = 4 // for each end of a ramp that could have been on another day
	wavePenalty   = 5
	closeScores   = 4 // the better of two is then at most seven times as likely
)

// An explanation is a fit, with a score that is lower the better it explains the series for its number of parameters.
type explanation struct {
	fit
	score float64
}

// A search looks for the explanations of one series.
type search struct {
	series
	changes []ramp // that may be added to a level or a line
	found   []explanation
}

// explain returns the best explanation of s, and then those that come close to it. All have the known ramps.
func explain(s series, known []ramp) []explanation {
	x := &search{series: s, changes: possibleChanges(s)}
	for _, wanders := range []bool{false, true} {
		level := newFit(s, wanders, 0).with(known...)
		x.addChanges(level)
		plain := x.addChanges(level.withGrowth())
		for harmonics := 1; harmonics <= 2 && level.isLevel() && s.showsWeeks(); harmonics++ {
			if weekly := newFit(s, wanders, harmonics).with(known...); x.consider(weekly.withGrowth()) < plain {
				x.addChanges(weekly)
				plain = x.addChanges(weekly.withGrowth())
			}
		}
	}
	slices.SortStableFunc(x.found, func(a, b explanation) int { return cmp.Compare(a.score, b.score) })
	best := x.found[0].score
	return slices.DeleteFunc(x.found, func(e explanation) bool { return e.score > best+closeScores })
}

// addChanges considers a fit with none, one, two and three of the changes that help it most. It returns the score with none.
func (x *search) addChanges(base fit) float64 {
	const mostChanges, samplesEach = 3, 3
	var changes []ramp
	for len(changes) < mostChanges && len(x.series) >= fewestForSteps+samplesEach*len(changes)+len(base.rhythm)+len(base.ramps)/2 {
		changes = append(changes, x.bestChange(base.with(changes...)))
		// The earlier changes were chosen to explain the new one too.
		for range len(changes) - 1 {
			changes = append(changes[1:], x.bestChange(base.with(changes[1:]...)))
		}
	}
	return x.consider(base)
}

// showsWeeks reports whether s has enough days to tell a weekly rhythm.
func (s series) showsWeeks() bool {
	const fewest = 12
	return len(s) >= fewest && s.last().day-s[0].day >= fewest-1.5
}

func (s series) line() ramp { return ongoing(s[0].day, s.last().day) }

// possibleChanges returns the steps, the bends, and the rises and falls that have ended.
func possibleChanges(s series) (changes []ramp) {
	last := len(s) - 1
	for from := range last {
		for to := from + 1; to <= last; to++ {
			switch length := to - from; {
			case length == 1: // also into the last sample, since one change makes no rate
				changes = append(changes, ramp{from: s[from].day, to: s[to].day})
			case to == last && from > 0:
				changes = append(changes, ongoing(s[from].day, s[to].day))
			case last-to >= min(length, 3) && (length <= longestStep || from == 0): // a quiet weekend is no end
				changes = append(changes, ramp{from: s[from].day, to: s[to].day})
			}
		}
	}
	return changes
}

func (x *search) bestChange(f fit) (best ramp) {
	bestScore := math.Inf(1)
	for _, change := range x.changes {
		if score := x.consider(f.with(change)); score < bestScore {
			best, bestScore = change, score
		}
	}
	return best
}

// consider scores a fit, and keeps it unless an earlier one is much better.
func (x *search) consider(f fit) float64 {
	const leastNoise = 0.0005 // of the size; a change below this is not worth explaining
	n, floor := float64(len(x.series)), 1+leastNoise*x.last().bytes
	score := (n-1)*math.Log(f.residuals.dot(f.residuals)+n*floor*floor) + wavePenalty*float64(len(f.rhythm))
	for _, r := range f.ramps {
		score += heightPenalty + dayPenalty*x.freeEnds(r)
	}
	if len(x.found) == 0 || score <= x.found[0].score+closeScores {
		x.found = append(x.found, explanation{f, score})
		if last := len(x.found) - 1; score < x.found[0].score {
			x.found[0], x.found[last] = x.found[last], x.found[0]
		}
	}
	return score
}

func (s series) freeEnds(r ramp) float64 {
	switch {
	case r == s.line():
		return 0
	case r.perDay != 0, s.isStep(r):
		return 1
	}
	return 2
}

func (s series) isStep(r ramp) bool { return s.at(r.to)-s.at(r.from) == 1 }

// withGrowth returns the fit with a line, which shows how much growth its noise could hide.
func (f fit) withGrowth() fit { return f.with(f.line()) }

func (f *fit) isLevel() bool {
	return !slices.ContainsFunc(f.ramps, func(r ramp) bool { return r.perDay != 0 })
}

// recentSamples are the fewest that an explanation is sought for, if there are so many: four weeks of them.
const recentSamples = 28

// explainRecent explains the end of s, given the steps that its parts are known to have. It then goes twice as far back for
// as long as that gives the same growth, so that a steady year gives a narrow range and an old habit hides no new leak.
func explainRecent(s series, known []ramp) []explanation {
	if recurring, from := recurringSteps(s); recurring != nil {
		return explain(s[from:], append(recurring, known...))
	}
	best := explain(s.tail(recentSamples), known)
	for n := 2 * recentSamples; n/2 < len(s); n *= 2 {
		longer := explain(s.tail(n).thinned(2*recentSamples), known)
		was, is := best[0].withGrowth(), longer[0].withGrowth()
		if math.Abs(is.growth()-was.growth()) > was.margin() {
			break
		}
		if is.margin() < was.margin() {
			best = longer
		}
	}
	return best
}

// recurringSteps returns the steps that are how the data grows, since the first of the recent samples.
// Those reach back to the last such step, which for a monthly import may be over four weeks ago.
func recurringSteps(s series) (ramps []ramp, first int) {
	const farthest = 120 // samples
	// Steps that follow each other closely are noise, or plain growth.
	all := s.steps()
	steps := slices.DeleteFunc(slices.Clone(all), func(x step) bool { return x.period(all) <= 3*(x.after.day-x.before.day) })
	first = max(0, len(s)-recentSamples)
	for _, x := range steps {
		if -x.after.day <= overdue*x.period(all) {
			first = min(first, max(s.at(x.before.day), len(s)-farthest))
		}
	}
	steps = slices.DeleteFunc(steps, func(x step) bool { return x.before.day < s[first].day })
	for _, x := range steps {
		ramps = append(ramps, ramp{x.before.day, x.after.day, 1 / x.period(all) / float64(len(x.alike(steps)))})
	}
	return ramps, first
}
