package view

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

type trendBuilder struct {
	*report.Trend
	usable []int // the points that are not left out
	rows   int
}

// TrendForText lays a trend out for a terminal or Markdown, with at most rows rows in each list, or 10 if rows is 0.
func TrendForText(t *report.Trend, rows int) *Document {
	b := newTrendBuilder(t, cmp.Or(rows, 10))
	d := b.document()
	d.Add(b.families(), b.events())
	return d
}

// TrendForPage adds the chart, and the list of points.
func TrendForPage(t *report.Trend, rows int) *Document {
	b := newTrendBuilder(t, rows)
	d := b.document()
	if len(b.usable) > 1 {
		d.Add(b.timeline())
	}
	d.Add(b.families(), b.events(), b.points())
	return d
}

func newTrendBuilder(t *report.Trend, rows int) *trendBuilder {
	b := &trendBuilder{Trend: t, rows: rows}
	for i := range t.Points {
		if t.Points[i].LeftOut == "" {
			b.usable = append(b.usable, i)
		}
	}
	return b
}

func (b *trendBuilder) document() *Document {
	first, last := b.Points[0].SavedAt, b.Points[len(b.Points)-1].SavedAt
	d := &Document{
		Kind:     "Memory trend",
		Title:    text.Say(b.headline()),
		Origin:   []string{text.Counted(int64(len(b.Points)), "point"), b.when(first)},
		Facts:    selectionFacts(b.Settings.Filters),
		Notices:  b.notices(),
		Summary:  b.summary(),
		Findings: b.findings(),
		About: []string{"Growth is that of the keys and the keyspace tables since " + b.when(b.MeasuredFrom) +
			", without failed backups and one-time jumps. What the server uses beyond them counts as fixed."},
	}
	if last.After(first) {
		d.Origin[1] += " to " + b.when(last)
	}
	d.Warnings, d.Caveats = b.warnings()
	return d
}

// doubts are the headlines of the warnings that must be read before any figure.
var doubts = map[string]string{
	report.WarningStale: "Out of date", report.WarningFuture: "Dated in the future", report.WarningMixedServers: "Several servers",
}

func (b *trendBuilder) notices() (notes Notes) {
	for _, w := range b.Warnings {
		if headline := doubts[w.Code]; headline != "" {
			notes = append(notes, Note{Tone: Bad, Headline: headline, Detail: text.Say(text.Capitalized(w.Message), ".")})
		}
	}
	return notes
}

// warnings sets apart those about earlier nights, which a long history gathers, and keeps only the last few of them.
func (b *trendBuilder) warnings() (pressing, past []text.Phrase) {
	const mostPast = 3
	last := b.Points[len(b.Points)-1].Name
	for _, w := range b.Warnings {
		if slices.Contains([]string{report.WarningRepeated, report.WarningShards, report.WarningLeftOut}, w.Code) && w.Source != last {
			past = append(past, text.Warning(w))
		} else if doubts[w.Code] == "" {
			pressing = append(pressing, text.Warning(w))
		}
	}
	if more := len(past) - mostPast; more > 1 {
		past = append(past[more:], text.Say("the JSON has ", text.Counted(int64(more), "more warning"), " about other points"))
	}
	return pressing, past
}

// newest returns the index of the point that the forecast starts from.
func (b *trendBuilder) newest() int {
	return b.usable[len(b.usable)-1]
}

// atUsablePoints leaves the failed backups out of a series.
func (b *trendBuilder) atUsablePoints(figure func(point int) int64) []int64 {
	series := make([]int64, len(b.usable))
	for i, point := range b.usable {
		series[i] = figure(point)
	}
	return series
}
