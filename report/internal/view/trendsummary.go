package view

import (
	"fmt"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

const day = 24 * time.Hour

// when gives the time of day only if the points come several to a day.
func (b *trendBuilder) when(t time.Time) string {
	if span := b.Points[len(b.Points)-1].SavedAt.Sub(b.Points[0].SavedAt); span < time.Duration(len(b.Points)-1)*day*3/4 {
		return text.Minute(t)
	}
	return text.Day(t)
}

// headline answers the question: when is it full?
func (b *trendBuilder) headline() string {
	switch {
	case b.IsFull():
		return "Full already"
	case b.FullAt != nil:
		return "Full on " + text.Day(*b.FullAt) + ", " + b.timeLeft()
	case b.Outlook == report.OutlookGrowing:
		return "Growing by " + text.Bytes(b.BytesPerDay) + " a day"
	case b.Outlook == report.OutlookShrinking:
		return "Shrinking by " + text.Bytes(-b.BytesPerDay) + " a day"
	case b.Outlook == report.OutlookFlat:
		return "Steady at " + text.Bytes(b.Points[b.newest()].DataBytes())
	case b.BytesPerDayRange != nil:
		return "No clear trend"
	}
	return "Too little history for a trend"
}

func (b *trendBuilder) timeLeft() string {
	switch days, _ := b.DaysUntilFull(); {
	case days == 0:
		return "within a day"
	case days >= 2*365:
		return "in " + text.Counted(days/365, "year")
	default:
		return "in " + text.Counted(days, "day")
	}
}

func (b *trendBuilder) urgency() Tone {
	switch days, ok := b.DaysUntilFull(); {
	case ok && days < 14:
		return Bad
	case ok && days < 60:
		return Warn
	}
	return Plain
}

func signed(bytes int64) string {
	if bytes == 0 {
		return text.Bytes(0)
	}
	return Signed(bytes, text.Bytes).Text
}

func (b *trendBuilder) summary() Summary {
	newest := &b.Points[b.newest()]
	data := Tile{Label: "Data", Figure: text.Bytes(newest.DataBytes()), Note: text.Counted(newest.Totals.Keys, "key") + " and their tables"}
	growth := Tile{Label: "Growth a day", Figure: "Unknown", Note: "too few points"}
	s := Summary{Headline: data.Figure + " of data"}
	if len(b.usable) > 1 {
		s.Headline += "  " + Sparkline(b.atUsablePoints(func(i int) int64 { return b.Points[i].DataBytes() }), sparkWidth).Text
	}
	if r := b.BytesPerDayRange; r != nil {
		growth.Figure, growth.Note = signed(b.BytesPerDay), signed(r.Low)+" to "+signed(r.High)
		if b.Outlook == report.OutlookFlat {
			growth.Figure = "About 0"
		}
		s.Details = append(s.Details, growth.Figure+" a day ("+growth.Note+")")
	}
	used := Tile{Label: "Used", Figure: text.Bytes(newest.DataBytes() + b.FixedBytes), Note: "no limit is known"}
	if c := b.Capacity; c != nil {
		used.Figure, used.Note = text.Share(c.UsedBytes, c.MaxMemoryBytes), text.Bytes(c.UsedBytes)+" of "+text.Bytes(c.MaxMemoryBytes)
		used.Tone = ToneOf(insight.CapacitySeverity(c))
		if c.UsedBytes < newest.DataBytes() {
			used.Note += " on the fullest shard"
		}
		s.Details = append(s.Details, used.Figure+" full, "+used.Note)
	}
	s.Tiles = []Tile{data, growth, used, b.fullTile()}
	return s
}

func (b *trendBuilder) fullTile() Tile {
	tile := Tile{Label: "Days until full", Figure: "Unknown", Tone: b.urgency()}
	switch days, ok := b.DaysUntilFull(); {
	case ok:
		tile.Figure, tile.Note = text.Count(days), "from "+b.when(b.MeasuredTo)
	case b.Capacity == nil:
		tile.Note = "it needs --maxmemory"
	case b.Outlook == report.OutlookUnknown:
		tile.Note = "there is no clear trend"
	default:
		tile.Figure, tile.Note = "Never", "at this rate"
	}
	return tile
}

func (b *trendBuilder) findings() Notes {
	notes := append(Notes{b.outlook()}, b.newestStep()...)
	if b.Outlook != report.OutlookGrowing && b.Outlook != report.OutlookShrinking {
		return notes
	}
	for _, f := range b.Families {
		if f.BytesPerDay != 0 && (f.BytesPerDay > 0) == (b.BytesPerDay > 0) {
			return append(notes, b.driver(f))
		}
	}
	return notes
}

// outlook says how sure the forecast is, or why there is none.
func (b *trendBuilder) outlook() Note {
	note := Note{Tone: b.urgency()}
	switch {
	case b.IsFull():
		note.Headline = "A server has reached its limit"
		note.Detail = text.Say("It evicts keys or refuses writes, so the history no longer shows how fast the data would grow.")
	case b.BytesPerDayRange == nil:
		note.Headline = "There are too few points"
		note.Detail = text.Say("Name a folder of backups or saved reports. It takes three that span an hour, and a week of them tells much more.")
	case b.Outlook == report.OutlookUnknown:
		note.Headline, note.Detail = "The points are too noisy", text.Say("They fit both growth and no growth.")
		note.Detail = note.Detail.Then(b.worstCase())
	case b.Outlook != report.OutlookGrowing:
		note.Tone, note.Headline = Good, "The data is not growing"
		note.Detail = text.Say("That holds for the points since ", b.when(b.MeasuredFrom), ", apart from any one-time jump.", b.worstCase())
	case b.Capacity == nil:
		note.Headline = "No limit is known"
		note.Detail = text.Say("Give ").Code("--maxmemory").Then(" to learn on what day the server is full.")
	case b.FullAt == nil:
		note.Tone, note.Headline, note.Detail = Good, "There is plenty of room", text.Say("At this rate, the limit is over a century away.")
	default:
		note.Headline = "Probably full " + b.fullRange()
		note.Detail = text.Say("There is room for ", text.Bytes(max(0, b.FullDataBytes-b.DataBytes)), " more data.")
	}
	return note
}

// newestStep warns of a jump or drop in the newest point, since only a later one can show whether it lasts.
func (b *trendBuilder) newestStep() Notes {
	for _, e := range b.Events {
		if e.Pattern == nil && e.SavedAt.Equal(b.MeasuredTo) {
			return Notes{{
				Tone: Warn, Headline: "The newest point is a " + string(e.Kind) + " of " + text.Bytes(abs(e.AfterBytes-e.BeforeBytes)),
				Detail: text.Say("It is taken to last. The next backup will show whether it does."),
			}}
		}
	}
	return nil
}

// worstCase is empty unless the high end of the range would fill a server within a year.
func (b *trendBuilder) worstCase() string {
	if b.FullEarliest == nil || b.FullEarliest.Sub(b.MeasuredTo) > 365*day {
		return ""
	}
	return " At the worst, a server is full on " + text.Day(*b.FullEarliest) + "."
}

func (b *trendBuilder) fullRange() string {
	earliest := text.Day(*b.FullEarliest)
	switch {
	case b.FullLatest == nil:
		return "on " + earliest + " or later"
	case text.Day(*b.FullLatest) == earliest:
		return "on " + earliest
	}
	return fmt.Sprintf("between %s and %s", earliest, text.Day(*b.FullLatest))
}

func (b *trendBuilder) driver(f report.TrendFamily) Note {
	noun, verb := "growth", "gains"
	if f.BytesPerDay < 0 {
		noun, verb = "fall", "loses"
	}
	var alike int64
	for _, other := range b.Families {
		if (other.BytesPerDay > 0) == (f.BytesPerDay > 0) {
			alike += abs(other.BytesPerDay)
		}
	}
	return Note{
		Headline: "One family makes " + text.Share(abs(f.BytesPerDay), alike) + " of the " + noun,
		Detail: text.Say().Name(f.Pattern).
			Then(" ", verb, " ", text.Bytes(abs(f.BytesPerDay)), " a day, and holds ", text.Bytes(f.MemoryBytes[b.newest()]), "."),
	}
}

func abs(n int64) int64 { return max(n, -n) }
