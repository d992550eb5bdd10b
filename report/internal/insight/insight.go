// Package insight works out what follows from a result alone: shares, findings, the order of advice,
// how to split a key, and the commands to offer.
package insight

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// An Insight is a report.Insight whose sentences keep their names apart.
type Insight struct {
	Code     string
	Severity report.Severity
	Headline string // a sentence without its full stop, and without names
	Detail   text.Phrase
	Flag     string // of "rdblens keys", to list the keys concerned; may be empty
}

// finders each look for one thing, and return nil if there is nothing to say.
var finders = []struct {
	code      string
	find      func(*report.Report) *Insight
	evenEmpty bool // it has something to say of a report with no keys
}{
	{"capacity", capacity, true},
	{"eviction", eviction, false},
	{"growth", growth, true},
	{"family-changes", familyChanges, false},
	{"stuck-group", stuckGroups, false},
	{"queue-backlog", queuesBehind, false},
	{"expiry-storm", expiryStorm, false},
	{"big-keys", bigKeys, false},
	{"absurd-ttl", absurdTTLs, false},
	{"shard-skew", skew, false},
	{"projected-skew", projectedSkew, false},
	{"hash-tag", heavyHashTag, false},
	{"live-slack", liveSlack, false},
	{"no-ttl", noTTL, false},
	{"expired", expired, false},
}

var urgency = []report.Severity{report.SeverityProblem, report.SeverityWarning, report.SeverityInfo, report.SeverityGood}

// Of returns what a reader should know first, the most pressing at the front.
func Of(r *report.Report) (found []Insight) {
	for _, finder := range finders {
		if r.Totals.Keys == 0 && !finder.evenEmpty {
			continue
		}
		if one := finder.find(r); one != nil {
			one.Code, one.Severity = finder.code, cmp.Or(one.Severity, report.SeverityInfo)
			found = append(found, *one)
		}
	}
	slices.SortStableFunc(found, func(a, b Insight) int { return slices.Index(urgency, a.Severity) - slices.Index(urgency, b.Severity) })
	return found
}

// ledBy ends a sentence about a total with the family that has the most of it.
func ledBy(p text.Phrase, r *report.Report, total int64, format func(int64) string, measure func(*report.Family) int64) text.Phrase {
	if len(r.Families) < 2 {
		return p.Then(".")
	}
	f := slices.MaxFunc(r.Families, func(a, b report.Family) int { return cmp.Compare(measure(&a), measure(&b)) })
	switch most := measure(&f); {
	case most <= 0 || f.Pattern == "**":
		return p.Then(".")
	case most == total:
		return p.Then(", all in ").Name(string(f.Pattern)).Then(".")
	default:
		return p.Then(", led by ").Name(string(f.Pattern)).Then(" (", format(most), ").")
	}
}

// Annotate fills the fields of r that follow from its others: the capacity, the insights and the splits.
// They quote names, so call it again after any change to r, and last of all after hiding names.
func Annotate(r *report.Report) {
	r.Capacity, r.Insights, r.Splits = KnownCapacity(r), nil, nil
	for _, found := range Of(r) {
		r.Insights = append(r.Insights, report.Insight{Code: found.Code, Severity: found.Severity, Headline: found.Headline, Detail: found.Detail.String()})
	}
	seen := map[report.KeySplit]bool{}
	for _, k := range slices.Concat(r.Top.Memory, r.Top.ValueBytes, r.Top.Elements) {
		if !k.Big {
			continue
		}
		row := report.KeySplit{
			DB: k.DB, Key: k.Key, Source: k.Source,
			Split: estimateSplit(&k, r.Settings.Big, r.Settings.Separator), Advice: SplitAdvice(&k, r.Settings.Big, r.Settings.Separator),
		}
		if Remedy(&k, r.Settings.Big) != "" {
			row.Split = report.Split{Method: report.SplitNone} // the advice is something else
		}
		if !seen[row] {
			seen[row] = true
			r.Splits = append(r.Splits, row)
		}
	}
}
