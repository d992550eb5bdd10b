package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

func (b *trendBuilder) findings() Notes {
	return slices.Concat(b.writes(), b.outlook(), b.explanation(), b.driver())
}

// outlook says how sure the forecast is, or why there is none.
func (b *trendBuilder) outlook() Notes {
	note := Note{Tone: urgency(b.DaysUntilFull())}
	switch {
	case b.warning(report.WarningMixedServers) || b.isEvicting() || b.IsFull() && b.Eviction != nil:
		return nil // other notes say it
	case b.IsAtLimit() && b.Eviction == nil:
		note.Tone, note.Headline = Bad, "A server is at its limit"
		note.Detail = text.Say("It evicts keys or refuses writes, which hides how fast the data would grow. Give ").
			Code("--maxmemory-policy").Then(" to learn which.")
	case b.BytesPerDayRange == nil:
		note.Headline = "There are too few points"
		note.Detail = text.Say("It takes three backups or saved reports that span an hour, and a week of them tells much more.")
		b.addWorstCase(&note, "a server is full", b.FullEarliest)
	case b.Outlook == report.OutlookUnknown:
		note.Headline, note.Detail = "The points are too noisy", text.Say("They fit both growth and no growth.")
		b.addWorstCase(&note, "a server is full", b.FullEarliest)
	case b.Outlook == report.OutlookFlat && b.isTight():
		note.Tone, note.Headline = Bad, "The data is not growing, but there is little room"
		note.Detail = text.Say("One busy hour or one import could fill the server.")
	case b.Outlook != report.OutlookGrowing:
		note.Tone, note.Headline = Good, "The data is not growing"
		note.Detail = text.Say("That holds for the points since ", b.when(b.MeasuredFrom), ", apart from any one-time change.")
		b.addWorstCase(&note, "noise hides some growth, and a server is full", b.FullEarliest)
	case b.Capacity == nil:
		note.Headline = "No limit is known"
		note.Detail = text.Say("Give ").Code("--maxmemory").Then(" to learn on what day the server is full.")
	case b.FullAt == nil:
		note.Tone, note.Headline, note.Detail = Good, "There is plenty of room", text.Say("At this rate, the limit is over a century away.")
	default:
		note.Headline = "Probably full " + b.fullRange()
		note.Detail = text.Say("There is room for ", text.Bytes(max(0, b.FullDataBytes-b.DataBytes)), " more data.")
		if b.Eviction != nil && b.Eviction.Policy == report.NoEviction {
			note.Detail = note.Detail.Then(" Then writes fail, since the policy is ").Code(string(report.NoEviction)).Then(".")
		}
	}
	return Notes{note}
}

// addWorstCase adds nothing unless that is within a year. One within two weeks is no good news.
func (b *trendBuilder) addWorstCase(note *Note, what string, at *time.Time) {
	if at == nil || at.Sub(b.MeasuredTo) > 365*day {
		return
	}
	note.Detail = note.Detail.Then(" At the worst, ", what, " on ", text.Day(*at), ".")
	if at.Sub(b.MeasuredTo) < 14*day {
		note.Tone = Warn
	}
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

// writes says whether eviction keeps a full server working.
func (b *trendBuilder) writes() Notes {
	e := b.Eviction
	if e == nil || e.Policy == report.NoEviction && !b.IsFull() {
		return nil
	}
	days, comes := b.DaysUntilWritesFail()
	note := Note{Tone: urgency(days, comes), Detail: text.Say("Under ").Code(string(e.Policy))}
	switch {
	case e.Policy == report.NoEviction:
		note.Detail = note.Detail.Then(", a full server evicts nothing.")
	case e.Policy.IsVolatile():
		note.Detail = note.Detail.Then(", keys with no TTL are never evicted. With the server's overhead they take ",
			text.Bytes(e.UnevictableBytes), " of ", text.Bytes(b.Capacity.MaxMemoryBytes))
		if e.WritesFailAt != nil {
			note.Detail = note.Detail.Then(", and they gain ", text.Bytes(e.BytesPerDay), " a day")
		}
		note.Detail = note.Detail.Then(".")
	default:
		note.Detail = note.Detail.Then(", any key may be evicted to make room.")
	}
	switch {
	case e.WritesFail || e.Policy == report.NoEviction:
		note.Tone, note.Headline = Bad, "Writes fail"
	case comes:
		note.Headline = "Writes start to fail on " + text.Day(*e.WritesFailAt)
		note.Detail = note.Detail.Then(" By then every key with a TTL is evicted.")
	case b.isEvicting():
		note.Tone, note.Headline = Warn, "Writes go on, and keys are evicted"
		note.Detail = note.Detail.Then(" The history cannot show how much more the server would hold.")
		b.addWorstCase(&note, "writes fail", e.WritesFailEarliest)
	default:
		note.Headline = "At the limit, keys are evicted and writes go on"
		b.addWorstCase(&note, "writes fail", e.WritesFailEarliest)
	}
	return Notes{note}
}

// explanation names the chief change in the history, and any other reading that fits nearly as well.
func (b *trendBuilder) explanation() (notes Notes) {
	if len(b.Explanations) == 0 {
		return nil
	}
	switch best := &b.Explanations[0]; {
	case best.Shape == report.ShapeStep && best.To.Equal(b.MeasuredTo):
		notes = Notes{{
			Tone: Warn, Headline: "The newest point is a " + bySign(best.Bytes, "jump", "drop") + " of " + text.Bytes(abs(best.Bytes)),
			Detail: b.ledBy(best.To).Then("It is taken to last, and not to come again. The next backup will show whether that is so."),
		}}
	case best.Shape != report.ShapeSteady:
		notes = Notes{{Headline: text.Capitalized(b.change(best)), Detail: b.ledBy(best.To).Then(shapeDetails[best.Shape])}}
	}
	if len(b.Explanations) == 1 || b.isEvicting() {
		return notes
	}
	other := &b.Explanations[1]
	sequel := "no growth from now on"
	if other.BytesPerDay != 0 {
		sequel = signed(other.BytesPerDay) + " a day from now on"
	}
	if other.Shape != report.ShapeSteady {
		sequel = "that " + b.change(other) + ", with " + sequel
	}
	if other.FullAt != nil {
		sequel += ", which fills a server on " + text.Day(*other.FullAt)
	}
	return append(notes, Note{Tone: Warn, Headline: "Another reading fits nearly as well", Detail: text.Say("It is ", sequel, ". More points will tell.")})
}

// ledBy opens a note with the family that has the largest event at a time, if any has one.
func (b *trendBuilder) ledBy(at time.Time) text.Phrase {
	for _, e := range b.Events {
		if e.Pattern != nil && e.SavedAt.Equal(at) {
			return text.Say().Name(string(*e.Pattern)).Then(" went from ", text.Bytes(e.BeforeBytes), " to ", text.Bytes(e.AfterBytes), ". ")
		}
	}
	return text.Say()
}

var shapeDetails = map[report.Shape]string{
	report.ShapeStep:      "It happened once, so it does not count as growth.",
	report.ShapeBend:      "The forecast goes by the rate since then.",
	report.ShapeEnded:     "That has ended, so it does not count as growth.",
	report.ShapeRecurring: "Since that comes again and again, it counts as growth.",
}

// change words the chief change of an explanation, as a clause.
func (b *trendBuilder) change(e *report.Explanation) string {
	size := text.Bytes(abs(e.Bytes)) // a fit, which differs a little from the figures of any two points
	switch e.Shape {
	case report.ShapeBend:
		before := e.BytesPerDay - int64(float64(e.Bytes)*float64(day)/float64(e.To.Sub(e.From)))
		if 5*abs(before) < abs(e.BytesPerDay) {
			return "the data began to " + bySign(e.BytesPerDay, "grow", "shrink") + " on " + b.when(e.From)
		}
		return "the rate changed on " + b.when(e.From) + ", from " + signed(before) + " a day"
	case report.ShapeEnded:
		return "the data " + bySign(e.Bytes, "rose", "fell") + " by about " + size + " from " + b.when(e.From) + " to " + b.when(e.To)
	case report.ShapeRecurring:
		return "the data " + bySign(e.Bytes, "jumps", "drops") + " by up to " + size + " at a time"
	default:
		return "the data " + bySign(e.Bytes, "jumped", "dropped") + " by about " + size + " on " + b.when(e.To)
	}
}

// driver names the family that does most to move the data, or to crowd out the others on a server that evicts.
func (b *trendBuilder) driver() Notes {
	direction := map[report.Outlook]int64{report.OutlookGrowing: 1, report.OutlookShrinking: -1}[b.Outlook]
	if _, comes := b.DaysUntilWritesFail(); comes && b.isEvicting() {
		direction = 1
	}
	alike := slices.DeleteFunc(slices.Clone(b.Families), func(f report.TrendFamily) bool { return f.BytesPerDay*direction <= 0 })
	if len(alike) == 0 {
		return nil
	}
	f := alike[0]
	headline := "One family makes " + text.Share(abs(f.BytesPerDay), abs(b.sum(alike).BytesPerDay)) + " of the " + bySign(direction, "growth", "fall")
	if direction > 0 && b.isEvicting() {
		headline = "One family crowds out the others"
	}
	return Notes{{
		Headline: headline,
		Detail: text.Say().Name(string(f.Pattern)).
			Then(bySign(direction, " gains ", " loses "), text.Bytes(abs(f.BytesPerDay)), " a day, and holds ", text.Bytes(f.MemoryBytes[b.newest()]), "."),
	}}
}

func abs(n int64) int64 { return max(n, -n) }
