package view

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

const (
	sparkWidth = 20
	// A family's change is not coloured if it would take longer than this to equal the whole data.
	slightDays = 2000
	wholeName  = "(all keys)"
)

func (b *trendBuilder) families() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		{Title: "A day", Sum: SumOfSignedBytes}, {Title: "History", Words: true, Drop: 1}, {Title: "First", Drop: 2, Sum: SumOfBytes}, {Title: "Now", Sum: SumOfBytes},
	}}
	cells := func(f report.TrendFamily) []Cell {
		var perDay, history, first Cell
		if len(b.usable) > 1 {
			history, first = sparkline(b.memoryOf(f), sparkWidth), Bytes(f.MemoryBytes[b.usable[0]])
		}
		if b.Outlook != report.OutlookUnknown {
			perDay = signedCell(f.BytesPerDay, text.Bytes)
		}
		now := Bytes(f.MemoryBytes[b.newest()])
		switch {
		case now.Value == 0:
			perDay = Cell{Text: string(report.EventGone), Tone: Muted}
		case f.Approximate && f.BytesPerDay == 0 && perDay.Text != "":
			perDay = Cell{Text: "~", Tone: Muted}
		case abs(f.BytesPerDay)*slightDays < b.DataBytes || b.isNoise(f):
			perDay.Tone = Muted
		case f.BytesPerDay < 0 && b.isEvicting():
			perDay.Tone = Plain // this fall is no saving
		}
		return []Cell{perDay, history, first, now}
	}
	shown, rest := splitRows(b.Families, b.rows)
	for _, f := range shown {
		t.Add(string(f.Pattern), cells(f)...)
	}
	if tables := b.tables(); b.Outlook != report.OutlookUnknown && abs(tables.BytesPerDay)*100 > abs(b.BytesPerDay) {
		t.Add(string(tables.Pattern), cells(tables)...)
	}
	t.AddRemainder(int64(len(rest)), "family", "families", cells(b.sum(rest))...)
	if b.Outlook == report.OutlookUnknown {
		return linked("Families", t.Section("Families", ""))
	}
	aside := "the fastest change first"
	if b.sum(shown).Approximate {
		aside += "; ~ cannot be told, since some keys may count in a broader row"
	}
	return linked("Families", t.Section("Families", aside))
}

// isNoise reports whether a family's change is within the range of a level whole.
func (b *trendBuilder) isNoise(f report.TrendFamily) bool {
	return b.Outlook == report.OutlookFlat && abs(f.BytesPerDay) <= max(b.BytesPerDayRange.High, -b.BytesPerDayRange.Low)
}

// tables returns the keyspace tables as a family, with which the rows add up to the whole.
func (b *trendBuilder) tables() report.TrendFamily {
	tables := report.TrendFamily{Pattern: "(keyspace tables)", BytesPerDay: b.BytesPerDay - b.sum(b.Families).BytesPerDay}
	if slices.ContainsFunc(b.Families, func(f report.TrendFamily) bool { return f.Approximate || f.MemoryBytes[b.newest()] == 0 }) {
		tables.Pattern = "(keyspace tables, and rows with no figure)"
	}
	for i := range b.Points {
		tables.MemoryBytes = append(tables.MemoryBytes, b.Points[i].KeyspaceTableBytes)
	}
	return tables
}

func (b *trendBuilder) memoryOf(f report.TrendFamily) []int64 {
	return b.atUsablePoints(func(point int) int64 { return f.MemoryBytes[point] })
}

func (b *trendBuilder) sum(families []report.TrendFamily) report.TrendFamily {
	sum := report.TrendFamily{MemoryBytes: make([]int64, len(b.Points))}
	for i := range families {
		sum.Add(&families[i])
	}
	return sum
}

func (b *trendBuilder) events() Section {
	t := &Table{NameTitle: "Family", Code: true, Columns: []Column{
		{Title: "Date"}, {Title: "Event", Words: true}, {Title: "Change"}, {Title: "Before", Drop: 3}, {Title: "After", Drop: 2},
	}}
	shown := b.largestEvents(b.rows)
	for _, e := range shown {
		kind, change := Text(b.kindOf(e)), signedCell(e.AfterBytes-e.BeforeBytes, text.Bytes)
		if b.isFailure(e) {
			kind.Tone, change.Tone = Warn, Muted
		}
		t.Add(trendSubject(e), Cell{Text: b.when(e.SavedAt), Value: e.SavedAt.Unix()}, kind, change, Bytes(e.BeforeBytes), Bytes(e.AfterBytes))
	}
	aside := "the newest first"
	if len(shown) < len(b.Events) {
		aside = "the " + text.Count(int64(len(shown))) + " largest of " + text.Count(int64(len(b.Events))) + ", " + aside
	}
	return linked("Events", t.Section("Events", aside))
}

// largestEvents returns the newest first.
func (b *trendBuilder) largestEvents(most int) []report.TrendEvent {
	events := slices.Clone(b.Events)
	slices.SortStableFunc(events, func(x, y report.TrendEvent) int {
		return cmp.Compare(abs(y.AfterBytes-y.BeforeBytes), abs(x.AfterBytes-x.BeforeBytes))
	})
	events = insight.First(events, most)
	slices.SortStableFunc(events, func(x, y report.TrendEvent) int { return y.SavedAt.Compare(x.SavedAt) })
	return events
}

func trendSubject(e report.TrendEvent) string {
	if e.Pattern == nil {
		return wholeName
	}
	return string(cmp.Or(*e.Pattern, text.EmptyName))
}

var leftOutLabels = map[report.LeftOut]string{
	report.LeftOutEmpty: "empty backup", report.LeftOutPartial: "partial backup", report.LeftOutMissingShard: "missing shard",
	report.LeftOutFuture: "wrong clock",
}

// kindOf tells a failed backup from a drop in the data.
func (b *trendBuilder) kindOf(e report.TrendEvent) string {
	at := slices.IndexFunc(b.Points, func(p report.TrendPoint) bool { return p.SavedAt.Equal(e.SavedAt) })
	return cmp.Or(leftOutLabels[b.Points[at].LeftOut], string(e.Kind))
}

func (b *trendBuilder) isFailure(e report.TrendEvent) bool {
	return b.kindOf(e) != string(e.Kind)
}

func (b *trendBuilder) points() Section {
	t := &Table{NameTitle: "Input", Code: true, Columns: []Column{
		{Title: "Left out", Words: true, Drop: 2}, {Title: "Saved"}, {Title: "Data", Bar: true}, {Title: "Keys"},
	}}
	earlier := max(0, len(b.Points)-b.rows)
	for _, p := range slices.Backward(b.Points[earlier:]) {
		t.Add(p.Name, Cell{Text: leftOutLabels[p.LeftOut], Tone: Warn},
			Cell{Text: b.when(p.SavedAt), Value: p.SavedAt.Unix()}, Bytes(p.DataBytes()), Count(p.Totals.Keys))
	}
	t.AddRemainder(int64(earlier), "point", "points")
	return linked("Points", t.Section("Points", "the newest first"))
}
