package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

func (b *trendBuilder) timeline() Section {
	t := &Timeline{Bands: b.bands(), Marks: b.marks()}
	for _, point := range b.usable {
		t.Times = append(t.Times, b.Points[point].SavedAt)
	}
	if c := b.Capacity; c != nil {
		t.Limit, t.Caption = b.FullDataBytes+b.FixedBytes, "maxmemory "+text.Bytes(c.MaxMemoryBytes)
		if t.Limit != c.MaxMemoryBytes {
			t.Caption = "the first shard reaches " + t.Caption
		}
	}
	if r := b.BytesPerDayRange; r != nil && !b.IsFull() && !b.isEvicting() {
		t.Forecast = &Forecast{
			Name: "Forecast, and its range", Start: b.DataBytes + b.FixedBytes, PerDay: b.BytesPerDay, Low: r.Low, High: r.High,
			Outcome: "Full", At: b.FullAt,
		}
		if b.Outlook == report.OutlookFlat || b.Outlook == report.OutlookUnknown {
			t.Forecast.PerDay = 0
		}
	} else if e := b.Eviction; b.isEvicting() && e.WritesFailAt != nil && !e.WritesFail {
		start := t.Limit - int64(float64(e.BytesPerDay)*float64(e.WritesFailAt.Sub(b.MeasuredTo))/float64(day))
		t.Forecast = &Forecast{
			Name: "What cannot be evicted", Start: start, PerDay: e.BytesPerDay, Low: e.BytesPerDay, High: e.BytesPerDay,
			Outcome: "Writes fail", At: e.WritesFailAt,
		}
	}
	return Section{Title: "Memory by family", Aside: "point at the chart for the figures of a day", Link: "Chart", Blocks: []Block{t}}
}

// bands names the families that were ever largest. The steadiest lie lowest, so that they do not ride on the others' changes.
func (b *trendBuilder) bands() (bands []Band) {
	const mostNamed = 8
	families := slices.Clone(b.Families)
	slices.SortStableFunc(families, func(x, y report.TrendFamily) int {
		return cmp.Compare(slices.Max(y.MemoryBytes), slices.Max(x.MemoryBytes))
	})
	visible := 0 // a band of under 1% is a hairline
	for visible < min(len(families), mostNamed) && slices.Max(families[visible].MemoryBytes) >= b.DataBytes/100 {
		visible++
	}
	named, rest := splitRows(families, visible)
	for _, f := range named {
		bands = append(bands, Band{Name: string(cmp.Or(f.Pattern, text.EmptyName)), Bytes: b.memoryOf(f)})
	}
	swing := func(band Band) int64 { return slices.Max(band.Bytes) - slices.Min(band.Bytes) }
	slices.SortStableFunc(bands, func(x, y Band) int { return cmp.Compare(swing(x), swing(y)) })
	if len(rest) > 0 {
		name := text.Count(int64(len(rest))) + " other families"
		bands = slices.Insert(bands, 0, Band{Name: name, Kind: Rest, Bytes: b.memoryOf(b.sum(rest))})
	}
	return slices.Insert(bands, 0, Band{Name: "Tables and overhead", Kind: Overhead,
		Bytes: b.atUsablePoints(func(point int) int64 { return b.Points[point].KeyspaceTableBytes + b.FixedBytes })})
}

// marks has one for each time that had a large event.
func (b *trendBuilder) marks() (marks []Mark) {
	const mostEvents = 40
	for _, e := range b.largestEvents(min(mostEvents, b.rows)) {
		if len(marks) == 0 || !marks[len(marks)-1].At.Equal(e.SavedAt) {
			marks = append(marks, Mark{At: e.SavedAt, Lines: []string{b.when(e.SavedAt)}})
		}
		mark := &marks[len(marks)-1]
		mark.Lines = append(mark.Lines, b.kindOf(e)+": "+trendSubject(e)+" "+signed(e.AfterBytes-e.BeforeBytes))
		mark.Failed = b.isFailure(e)
	}
	return marks
}

// A Timeline is a chart of stacked sizes over time, which only a page draws.
type Timeline struct {
	Times   []time.Time // ascending; at least two
	Bands   []Band      // from the bottom up
	Limit   int64       // a line across the chart, or 0
	Caption string      // of the limit
	// Forecast carries a size on from the last time. It may be nil.
	Forecast *Forecast
	Marks    []Mark
}

// A Band is one size at each of a timeline's times.
type Band struct {
	Name  string
	Kind  BandKind
	Bytes []int64
}

// A BandKind says how much a band stands out.
type BandKind uint8

// The kinds. A Named band has a name from the data, and a colour of its own.
const (
	Named BandKind = iota
	Rest
	Overhead
)

// A Forecast is a straight line, inside a widening range.
type Forecast struct {
	Name              string
	Start             int64 // in bytes
	PerDay, Low, High int64
	Outcome           string     // of reaching the limit
	At                *time.Time // when it does, or nil
}

// A Mark flags a time on a timeline.
type Mark struct {
	At     time.Time
	Failed bool // a backup did, so the time is not among the timeline's
	Lines  []string
}

func (*Timeline) block() {}
