package forecast

import (
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
)

const (
	shortestDays = 1.0 / 24 // less time than this shows no trend
	// Data that does not clearly grow is flat if, at either end of the range, it would change by less than half in a month.
	flatShare   = 0.5 / 30
	slightShare = 0.001 // a day; explanations that differ by less are as good as one
)

// A course is where one figure of a history is going.
type course struct {
	outlook       report.Outlook
	perDay, level float64
	low, high     float64 // either side of perDay; both are perDay unless hasRange
	hasRange      bool
	// explanations has the best, and then any that comes close to it but leads elsewhere. It is empty if there is no rate.
	explanations []fit
	measured     fit // the best, with a line in any case
}

// courseOf takes the families that the figure sums, if they are known. Points of mixed servers have no outlook.
func (h *history) courseOf(figure func(*Point) int64, families []report.TrendFamily, isMixed bool) *course {
	s := h.seriesOf(func(point int) int64 { return figure(h.points[point]) })
	c := &course{outlook: report.OutlookUnknown, level: s.last().bytes}
	if s = s.peaks().withoutSpikes(); isMixed || s.last().day-s[0].day < shortestDays {
		return c
	}
	found := explainRecent(s, h.familySteps(families, s))
	best := found[0].fit
	c.explanations, c.measured = []fit{best}, best.withGrowth()
	c.perDay, c.level = c.measured.growth(), max(0, c.measured.level())
	c.low, c.high = c.perDay, c.perDay
	margin := c.measured.margin()
	if math.IsInf(margin, 1) {
		return c
	}
	c.low, c.high, c.hasRange = c.perDay-margin, c.perDay+margin, true
	switch {
	case !best.isLevel() && c.low > 0:
		c.outlook = report.OutlookGrowing
	case !best.isLevel() && c.high < 0:
		c.outlook = report.OutlookShrinking
	case max(c.high, -c.low) <= flatShare*max(1, c.level):
		c.outlook = report.OutlookFlat
	}
	rival := slices.IndexFunc(found, func(e explanation) bool {
		return math.Abs(e.growth()-best.growth()) > max(margin, math.Abs(best.growth())/3, slightShare*c.level)
	})
	if rival >= 0 {
		c.explanations = append(c.explanations, found[rival].fit)
	}
	for _, e := range c.explanations {
		c.low, c.high = min(c.low, e.growth()), max(c.high, e.growth())
	}
	return c
}

// growthOf measures a part of the figure just as the whole was, so that the parts add up.
func (c *course) growthOf(part func(sample) float64) float64 {
	if len(c.explanations) == 0 {
		return 0
	}
	return c.measured.growthOf(part)
}

// stepDays returns the days on which the best explanation has a step.
func (c *course) stepDays() (days []float64) {
	for _, r := range c.measured.ramps {
		if c.measured.isStep(r) {
			days = append(days, r.to)
		}
	}
	return days
}

// daysUntil returns how long the figure is expected to take to reach a size, how long at the worst, and how long at best.
// Infinity stands for never, or unknown.
func (c *course) daysUntil(size float64) (expected, worst, best float64) {
	expected, worst, best = math.Inf(1), math.Inf(1), math.Inf(1)
	if c.outlook == report.OutlookGrowing {
		expected = daysFor(size-c.level, c.perDay)
	}
	if c.hasRange {
		best = daysFor(size-c.level, c.low)
	}
	if len(c.explanations) > 0 {
		worst = daysFor(size-c.level-2*c.measured.noise(), c.high) // a high night comes before the level gets there
	}
	return expected, worst, best
}

func daysFor(bytes, perDay float64) float64 {
	if perDay <= 0 {
		return math.Inf(1)
	}
	return max(0, bytes/perDay)
}

// chiefChange returns the ramp that says most about a fit: its last bend, or else its highest other change.
// It returns the line, with ShapeSteady, if there is no change to speak of.
func (f *fit) chiefChange() (chief ramp, shape report.Shape) {
	const leastShare = 0.02
	chief, shape = f.line(), report.ShapeSteady
	highest := leastShare * f.last().bytes
	for _, r := range f.ramps {
		switch height := math.Abs(f.height(r)); {
		case r == f.line():
		case r == ongoing(r.from, f.last().day):
			if r.from > chief.from || shape != report.ShapeBend {
				chief, shape = r, report.ShapeBend
			}
		case shape == report.ShapeBend || height <= highest:
		case r.perDay != 0:
			chief, shape, highest = r, report.ShapeRecurring, height
		case f.isStep(r):
			chief, shape, highest = r, report.ShapeStep, height
		default:
			chief, shape, highest = r, report.ShapeEnded, height
		}
	}
	return chief, shape
}
