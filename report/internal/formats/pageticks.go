package formats

import (
	"fmt"
	"math"
	"time"
)

const mostTicks = 7

// sizeTicks fall on round numbers of one binary unit.
func sizeTicks(a axes) (ticks []tick) {
	names := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB"}
	power := min(int(math.Log2(max(1, a.top/2))/10), len(names)-1)
	unit := math.Pow(1024, float64(power))
	step := 0.5
	for i := 0; a.top/unit/step >= mostTicks-1 || step*unit < 1; i++ {
		step *= []float64{2, 2, 2.5}[i%3]
	}
	for n := 0.0; n*unit <= a.top; n += step {
		ticks = append(ticks, tick{At: a.y(n * unit), Text: fmt.Sprintf("%g %s", n, names[power])})
	}
	ticks[0].Text = "0"
	return ticks
}

// dayTicks fall on whole hours, days or months.
func dayTicks(a axes) (ticks []tick) {
	const day, month = 24 * time.Hour, 30 * 24 * time.Hour
	length := a.end.Sub(a.start)
	step := time.Hour
	for _, longer := range []time.Duration{3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 3 * day, 7 * day, 14 * day, month, 3 * month, 6 * month, 12 * month, 60 * month} {
		if length/step > mostTicks {
			step = longer
		}
	}
	at, layout := a.start.Truncate(step), "Jan 2"
	next := func() time.Time { return at.Add(step) }
	if step >= month {
		at, layout = time.Date(a.start.Year(), time.January, 1, 0, 0, 0, 0, time.UTC), "Jan 2006"
		next = func() time.Time { return at.AddDate(0, int(step/month), 0) }
	} else if step < day {
		layout = "Jan 2 15:04"
	}
	for ; a.x(at) <= 97; at = next() { // a label any further would stick out
		if !at.Before(a.start) {
			ticks = append(ticks, tick{At: a.x(at), Text: at.Format(layout), Minor: len(ticks)%2 == 1})
		}
	}
	return ticks
}
