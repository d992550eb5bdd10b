package insight

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// notableChange is the share of the baseline's memory from which a rise, or a family that is gone, is a warning.
const notableChange = 0.1

func growth(r *report.Report) *Insight {
	if r.Baseline == nil {
		return nil
	}
	was := &r.Baseline.Totals
	before, after := was.MemoryBytes, r.Totals.MemoryBytes
	source := text.Say().Name(r.Baseline.Name)
	if at := r.Baseline.SavedAt; at != nil {
		source = source.Then(", saved ", text.Minute(*at))
	}
	if r.Totals.Keys == 0 && was.Keys > 0 && r.Complete {
		return &Insight{Severity: report.SeverityProblem, Headline: "All the data is gone",
			Detail: append(text.Say("There ", text.Plural(was.Keys, "was ", "were "), text.Counted(was.Keys, "key"), " with ", text.Bytes(before), " in "), source...).Then(".")}
	}
	found := &Insight{Detail: append(text.Say("It was ", text.Bytes(before), " in "), source...).Then(".")}
	switch {
	case after == before:
		found.Headline = "Memory is unchanged"
		return found
	case after < before:
		found.Headline = "Memory fell by " + text.Bytes(before-after)
	default:
		found.Headline = "Memory grew by " + text.Bytes(after-before)
		if float64(after-before) >= notableChange*float64(before) {
			found.Severity = report.SeverityWarning
		}
	}
	if before > 0 {
		found.Headline += " (" + text.Share(max(after-before, before-after), before) + ")"
	}
	return found
}

// familyChanges counts the families that changed, and names the largest change of each kind.
func familyChanges(r *report.Report) *Insight {
	changes := FamilyChanges(r)
	if r.Baseline == nil || len(changes) == 0 {
		return nil
	}
	found := &Insight{Headline: "Families: " + text.StatusCounts(changes)}
	var named []report.Status
	for _, c := range changes {
		if slices.Contains(named, c.Status) {
			continue
		}
		if named != nil {
			found.Detail = found.Detail.Then(" ")
		}
		named = append(named, c.Status)
		size := max(c.Growth(), -c.Growth())
		found.Detail = found.Detail.Name(string(c.Pattern)).Then(changeWords[c.Status], text.Bytes(size), ".")
		if c.Status == report.StatusGone && Fraction(size, r.Baseline.Totals.MemoryBytes) >= notableChange {
			found.Severity = report.SeverityWarning
		}
	}
	return found
}

var changeWords = map[report.Status]string{
	report.StatusGrew: " grew most, by ", report.StatusShrank: " shrank most, by ",
	report.StatusNew: " is new, with ", report.StatusGone: " is gone, and had ",
}

// Growth returns a family's change in memory since the baseline, or 0 if there is none.
func Growth(f *report.Family) int64 {
	if f.Before == nil {
		return 0
	}
	return f.MemoryBytes - f.Before.MemoryBytes
}

// FamilyChanges lists the families whose memory is not what it was in the baseline, the largest change first.
func FamilyChanges(r *report.Report) (changes []report.FamilyChange) {
	for i := range r.Families {
		f := &r.Families[i]
		if Growth(f) == 0 {
			continue
		}
		c := report.FamilyChange{Pattern: f.Pattern, Status: report.StatusShrank, Change: report.Change{Before: *f.Before, After: f.Stats}}
		if f.Before.Keys == 0 {
			c.Status = report.StatusNew
		} else if Growth(f) > 0 {
			c.Status = report.StatusGrew
		}
		changes = append(changes, c)
	}
	for _, f := range r.GoneFamilies {
		changes = append(changes, report.FamilyChange{
			Pattern: f.Pattern, Status: report.StatusGone, Approximate: f.Approximate, Change: report.Change{Before: f.Stats},
		})
	}
	size := func(c *report.FamilyChange) int64 { return max(c.Growth(), -c.Growth()) }
	slices.SortStableFunc(changes, func(a, b report.FamilyChange) int { return cmp.Compare(size(&b), size(&a)) })
	return changes
}

// SumChanges adds up both sides of the changes.
func SumChanges(changes []report.FamilyChange) (sum report.Change) {
	for i := range changes {
		sum.Before.Add(&changes[i].Before)
		sum.After.Add(&changes[i].After)
	}
	return sum
}
