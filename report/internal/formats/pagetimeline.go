package formats

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A timeline is a view's, placed in hundredths of its width and height, so that it stretches with no script.
type timeline struct {
	Bands          []band // from the top down, as the legend lists them
	Sizes, Days    []tick
	Limit          *tick // nil if there is none, or it lies far above
	Caption        string
	Forecast       string // its name
	Line, Range    string // and its points
	Full           *tick
	Marks, Columns []hint
	Events, Failed bool // there are such marks
}

type band struct {
	Name, Class, Points, Bytes string
	Code                       bool
}

type tick struct {
	At    float64
	Text  string
	Minor bool // a phone leaves it out
}

// A hint is a place that shows a text when pointed at.
type hint struct {
	At, Width   float64
	Class, Text string
}

// axes map a time and a size to their place.
type axes struct {
	start, end time.Time
	top        float64
}

func (a axes) x(t time.Time) float64 {
	return hundredths(float64(t.Sub(a.start)) / float64(a.end.Sub(a.start)))
}

func (a axes) y(bytes float64) float64 { return hundredths(1 - bytes/a.top) }

func (a axes) point(t time.Time, bytes float64) string {
	return fmt.Sprintf("%g,%g", a.x(t), a.y(bytes))
}

func hundredths(fraction float64) float64 { return math.Round(fraction*10_000) / 100 }

func newTimeline(from *view.Timeline) *timeline {
	tops := stack(from)
	a := axesOf(from, slices.Max(tops[len(tops)-1]))
	t := &timeline{
		Bands: bandsOf(from, tops, a), Sizes: sizeTicks(a), Days: dayTicks(a), Columns: columnsOf(from, tops[len(tops)-1], a),
		Caption: from.Caption,
	}
	if from.Limit > 0 && float64(from.Limit) <= a.top {
		t.Limit = &tick{At: a.y(float64(from.Limit))}
	}
	if f := from.Forecast; f != nil {
		now := from.Times[len(from.Times)-1]
		start := a.point(now, float64(f.Start))
		t.Forecast, t.Line = f.Name, start+" "+a.point(a.end, forecastAt(from, f.PerDay, a.end))
		t.Range = start + " " + a.point(a.end, forecastAt(from, f.High, a.end)) + " " + a.point(a.end, forecastAt(from, f.Low, a.end))
		if f.At != nil && t.Limit != nil && !f.At.After(a.end) {
			t.Full = &tick{At: a.x(*f.At), Text: f.Outcome + " on " + text.Day(*f.At)}
		}
	}
	for _, mark := range from.Marks {
		class := "event"
		if mark.Failed {
			class = "failed"
		}
		t.Events, t.Failed = t.Events || !mark.Failed, t.Failed || mark.Failed
		t.Marks = append(t.Marks, hint{At: a.x(mark.At), Class: class, Text: hintText(mark.Lines)})
	}
	return t
}

// stack returns the bottom of each band, and then the top of the last.
func stack(t *view.Timeline) [][]float64 {
	tops := [][]float64{make([]float64, len(t.Times))}
	for _, b := range t.Bands {
		top := slices.Clone(tops[len(tops)-1])
		for i, bytes := range b.Bytes {
			top[i] += float64(bytes)
		}
		tops = append(tops, top)
	}
	return tops
}

func forecastAt(t *view.Timeline, perDay int64, at time.Time) float64 {
	return float64(t.Forecast.Start) + float64(perDay)*at.Sub(t.Times[len(t.Times)-1]).Hours()/24
}

// axesOf makes room for the day of being full and for the limit, unless that would squeeze the history into a corner.
func axesOf(t *view.Timeline, highest float64) axes {
	const farthest, tallest = 4, 5 // times the history's length and height
	now := t.Times[len(t.Times)-1]
	a := axes{start: t.Times[0], end: now, top: max(1, highest)}
	if f := t.Forecast; f != nil {
		length := now.Sub(a.start)
		a.end = now.Add(length / 3)
		if f.At != nil && f.At.Sub(now)/farthest <= length {
			a.end = f.At.Add(f.At.Sub(a.start) / 10)
		}
		a.top = max(a.top, forecastAt(t, f.PerDay, a.end))
	}
	for _, mark := range t.Marks { // a failed backup may come first or last
		a.start, a.end = slices.MinFunc([]time.Time{a.start, mark.At}, time.Time.Compare), slices.MaxFunc([]time.Time{a.end, mark.At}, time.Time.Compare)
	}
	if limit := float64(t.Limit); limit <= max(tallest*highest, a.top) {
		a.top = max(a.top, limit)
	}
	a.top *= 1.1
	return a
}

func bandsOf(t *view.Timeline, tops [][]float64, a axes) (bands []band) {
	colours := 0
	for i, b := range slices.Backward(t.Bands) {
		var points []string
		for j, at := range t.Times {
			points = append(points, a.point(at, tops[i+1][j]))
		}
		for j, at := range slices.Backward(t.Times) {
			points = append(points, a.point(at, tops[i][j]))
		}
		class := map[view.BandKind]string{view.Named: fmt.Sprint("c", colours), view.Rest: "rest", view.Overhead: "overhead"}[b.Kind]
		colours++
		bands = append(bands, band{
			Name: text.Clip(b.Name, view.LongestName), Code: b.Kind == view.Named, Class: class,
			Points: strings.Join(points, " "), Bytes: text.Bytes(b.Bytes[len(b.Bytes)-1]),
		})
	}
	return bands
}

// columnsOf gives each time the figures of its bands, or of a long history as many times as can be pointed at.
func columnsOf(t *view.Timeline, totals []float64, a axes) (columns []hint) {
	const mostColumns = 400
	stride, last := 1+len(t.Times)/mostColumns, len(t.Times)-1
	for i := last % stride; i <= last; i += stride {
		lines := []string{text.Minute(t.Times[i]) + ": " + text.Bytes(int64(totals[i]))}
		for _, b := range slices.Backward(t.Bands) {
			if b.Bytes[i] > 0 {
				lines = append(lines, text.Bytes(b.Bytes[i])+"  "+b.Name)
			}
		}
		at := a.x(t.Times[i])
		left, right := (a.x(t.Times[max(0, i-stride)])+at)/2, (at+a.x(t.Times[min(last, i+stride)]))/2
		columns = append(columns, hint{At: hundredths(left / 100), Width: hundredths((right - left) / 100), Text: hintText(lines)})
	}
	return columns
}

func hintText(lines []string) string {
	var s strings.Builder
	for _, line := range lines {
		s.WriteString(text.Clip(line, view.LongestName) + "\n")
	}
	return strings.TrimSuffix(s.String(), "\n")
}

// sparkPoints places the heights of a sparkline in a box of 100 by 100.
func sparkPoints(heights []float64) string {
	points := make([]string, len(heights))
	for i, height := range heights {
		points[i] = fmt.Sprintf("%d,%.0f", 100*i/max(1, len(heights)-1), 100*(1-height))
	}
	return strings.Join(points, " ")
}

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

// dayTicks fall on whole hours or months, or on the hour of the first backup, which a late one would otherwise show under the next day.
func dayTicks(a axes) (ticks []tick) {
	const day, month = 24 * time.Hour, 30 * 24 * time.Hour
	length := a.end.Sub(a.start)
	step := time.Hour
	for _, longer := range []time.Duration{3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 3 * day, 7 * day, 14 * day, month, 3 * month, 6 * month, 12 * month, 60 * month} {
		if length/step > mostTicks {
			step = longer
		}
	}
	at, layout := a.start, "Jan 2"
	next := func() time.Time { return at.Add(step) }
	if step >= month {
		at, layout = time.Date(a.start.Year(), time.January, 1, 0, 0, 0, 0, time.UTC), "Jan 2006"
		next = func() time.Time { return at.AddDate(0, int(step/month), 0) }
	} else if step < day {
		at, layout = at.Truncate(step), "Jan 2 15:04"
	}
	for ; a.x(at) <= 97; at = next() { // a label any further would stick out
		if !at.Before(a.start) {
			ticks = append(ticks, tick{At: a.x(at), Text: at.Format(layout), Minor: len(ticks)%2 == 1})
		}
	}
	return ticks
}
