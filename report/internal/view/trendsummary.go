package view

import (
	"slices"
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

// headline answers the question: when does trouble come?
func (b *trendBuilder) headline() string {
	failDays, fails := b.DaysUntilWritesFail()
	fullDays, _ := b.DaysUntilFull()
	switch {
	case fails && b.Eviction.WritesFail:
		return "Full, and refusing writes"
	case fails && b.isEvicting():
		return "Full, and writes fail on " + dayIn(*b.Eviction.WritesFailAt, failDays)
	case b.isEvicting():
		return "Full, and evicting keys"
	case b.IsFull():
		return "Full already"
	case b.FullAt != nil && b.FullLatest == nil && len(b.Explanations) > 1:
		return "Perhaps full on " + dayIn(*b.FullAt, fullDays)
	case b.FullAt != nil:
		return "Full on " + dayIn(*b.FullAt, fullDays)
	case b.Outlook == report.OutlookGrowing:
		return "Growing by " + text.Bytes(b.BytesPerDay) + " a day"
	case b.Outlook == report.OutlookShrinking:
		return "Shrinking by " + text.Bytes(-b.BytesPerDay) + " a day"
	case b.Outlook == report.OutlookFlat:
		return b.steadyHeadline()
	case b.BytesPerDayRange != nil || b.warning(report.WarningMixedServers):
		return "No clear trend"
	}
	return "Too little history for a trend"
}

func (b *trendBuilder) steadyHeadline() string {
	steady := "Steady at " + text.Bytes(b.Points[b.newest()].DataBytes())
	switch e := &b.Explanations[0]; {
	case b.isTight():
		return "Steady, but " + text.Share(b.Capacity.UsedBytes, b.Capacity.MaxMemoryBytes) + " full"
	case e.Shape == report.ShapeStep:
		return steady + ", after a " + bySign(e.Bytes, "jump", "drop") + " on " + b.when(e.To)
	case e.Shape == report.ShapeEnded:
		return steady + " since " + b.when(e.To)
	}
	return steady
}

func dayIn(at time.Time, days int64) string {
	switch {
	case days == 0:
		return text.Day(at) + ", within a day"
	case days >= 2*365:
		return text.Day(at) + ", in " + text.Counted(days/365, "year")
	}
	return text.Day(at) + ", in " + text.Counted(days, "day")
}

func bySign(n int64, up, down string) string {
	if n < 0 {
		return down
	}
	return up
}

func (b *trendBuilder) warning(code string) bool {
	return slices.ContainsFunc(b.Warnings, func(w report.Warning) bool { return w.Code == code })
}

// isEvicting reports whether a server stays at its limit by dropping keys.
func (b *trendBuilder) isEvicting() bool {
	return b.IsAtLimit() && b.Eviction != nil && b.Eviction.Policy != report.NoEviction
}

// isTight reports whether so little is free that a server could fill on any day, whatever the trend.
func (b *trendBuilder) isTight() bool {
	return b.Capacity != nil && insight.CapacitySeverity(b.Capacity) == report.SeverityProblem
}

func urgency(days int64, comes bool) Tone {
	switch {
	case comes && days < 14:
		return Bad
	case comes && days < 60:
		return Warn
	}
	return Plain
}

func signed(bytes int64) string {
	if bytes == 0 {
		return text.Bytes(0)
	}
	return signedCell(bytes, text.Bytes).Text
}

func (b *trendBuilder) summary() Summary {
	newest := &b.Points[b.newest()]
	data := Tile{Label: "Data", Figure: text.Bytes(newest.DataBytes()), Note: text.Counted(newest.Totals.Keys, "key") + " and their tables"}
	growth := Tile{Label: "Growth a day", Figure: "Unknown", Note: "too few points"}
	s := Summary{Headline: data.Figure + " of data"}
	if len(b.usable) > 1 {
		s.Headline += "  " + sparkline(b.atUsablePoints(func(i int) int64 { return b.Points[i].DataBytes() }), sparkWidth).Text
	}
	if r := b.BytesPerDayRange; r != nil {
		growth.Figure, growth.Note = signed(b.BytesPerDay), signed(r.Low)+" to "+signed(r.High)
		switch {
		case b.isEvicting() && b.Eviction.WritesFailAt != nil:
			growth.Figure, growth.Note = signed(b.Eviction.BytesPerDay), "in what cannot be evicted"
			s.Details = append(s.Details, growth.Figure+" a day "+growth.Note)
		case b.isEvicting() && b.Outlook == report.OutlookFlat:
			growth.Figure, growth.Note = "Hidden", "eviction keeps the data level"
		case b.Outlook == report.OutlookUnknown:
			growth.Figure = "Unknown"
			s.Details = append(s.Details, growth.Note+" a day")
		case b.Outlook == report.OutlookFlat:
			growth.Figure = "About 0"
			fallthrough
		default:
			s.Details = append(s.Details, growth.Figure+" a day ("+growth.Note+")")
		}
	} else if b.warning(report.WarningMixedServers) {
		growth.Note = "the servers are mixed"
	}
	used := Tile{Label: "Used", Figure: text.Bytes(newest.DataBytes() + b.FixedBytes), Note: "no limit is known"}
	if c := b.Capacity; c != nil {
		used.Figure, used.Note = text.Share(c.UsedBytes, c.MaxMemoryBytes), text.Bytes(c.UsedBytes)+" of "+text.Bytes(c.MaxMemoryBytes)
		if tone := toneOf(insight.CapacitySeverity(c)); tone != Good { // room today is no good news if it is gone next week
			used.Tone = tone
		}
		if c.UsedBytes < newest.DataBytes() {
			used.Note += " on the fullest shard"
		}
		s.Details = append(s.Details, used.Figure+" full, "+used.Note)
	}
	s.Tiles = []Tile{data, growth, used}
	if !b.isEvicting() {
		s.Tiles = append(s.Tiles, b.fullTile())
	}
	if b.Eviction != nil && b.Eviction.Policy != report.NoEviction {
		s.Tiles = append(s.Tiles, b.writesTile())
	}
	return s
}

// noDate stands where a tile has no day to give. No history can promise "never".
const noDate = "No date"

func (b *trendBuilder) fullTile() Tile {
	days, comes := b.DaysUntilFull()
	tile := Tile{Label: "Days until full", Figure: "Unknown", Tone: urgency(days, comes)}
	switch {
	case comes:
		tile.Figure, tile.Note = text.Count(days), "from "+b.when(b.MeasuredTo)
	case b.Capacity == nil:
		tile.Note = "it needs --maxmemory"
	case b.isTight() && b.Outlook != report.OutlookShrinking:
		tile.Figure, tile.Tone = "Any day", Bad
		tile.Note = "only " + text.Bytes(b.Capacity.MaxMemoryBytes-b.Capacity.UsedBytes) + " is free"
	case b.Outlook == report.OutlookUnknown:
		tile.Note = "there is no clear trend"
	default:
		tile.Figure, tile.Note = noDate, "at this rate"
	}
	return tile
}

func (b *trendBuilder) writesTile() Tile {
	days, comes := b.DaysUntilWritesFail()
	tile := Tile{Label: "Days until writes fail", Figure: noDate, Note: "under " + string(b.Eviction.Policy), Tone: urgency(days, comes)}
	if comes {
		tile.Figure = text.Count(days)
	} else if b.BytesPerDayRange == nil && b.Eviction.Policy.IsVolatile() {
		tile.Figure = "Unknown"
	}
	return tile
}
