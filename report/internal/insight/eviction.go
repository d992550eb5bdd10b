package insight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// missingOrders say why the order of eviction is not known.
var missingOrders = map[report.Missing]string{
	report.MissingIdleTimes:  "the dump has no idle times, which only a server under an LRU policy saves, and never in its AOF",
	report.MissingCounters:   "the dump has no LFU counters, which only a server under an LFU policy saves, and never in its AOF",
	report.MissingWriteTimes: "no dump says when its keys were last modified",
	report.MissingKeys:       "the report was not saved with this limit and policy, so that takes the dump itself",
}

func eviction(r *report.Report) *Insight {
	const usualOverhead = 2 << 20 // of a server with few clients
	e := r.Eviction
	if e == nil {
		return nil
	}
	var keys int64
	for _, f := range e.Families {
		keys += f.Keys
	}
	found := &Insight{Detail: unevictable(r, text.Say("Under ").Code(string(e.Policy)).Then(", "))}
	// What cannot be evicted is judged as the whole would be.
	if severity := CapacitySeverity(&report.Capacity{UsedBytes: e.UnevictableBytes, MaxMemoryBytes: e.MaxMemoryBytes}); severity != report.SeverityGood {
		found.Severity = severity
	}
	switch {
	case e.WritesFail && keys > 0:
		found.Headline = "Writes fail, even after " + text.Counted(keys, "key") + text.Plural(keys, " is", " are") + " evicted"
	case e.WritesFail:
		found.Headline = "Writes fail"
	case lacksOverhead(r) && e.MaxMemoryBytes-e.UnevictableBytes < max(usualOverhead, e.MaxMemoryBytes/10):
		found.Headline, found.Severity = "Writes may fail once the server is full", report.SeverityProblem
	case keys == 0:
		found.Headline = "Writes will fail once the server is full"
	case e.OverLimit:
		found.Headline = "Writes go on, but about " + text.Counted(keys, "key") + text.Plural(keys, " is", " are") + " evicted"
		found.Severity = cmp.Or(found.Severity, report.SeverityWarning)
	default:
		found.Headline = "At the limit, keys are evicted and writes go on"
	}
	switch reason := missingOrders[e.Missing]; {
	case reason != "":
		found.Detail = found.Detail.Then(" Which keys go first is not known: ", reason, ".")
	case keys > 0 && !e.WritesFail:
		found.Detail = found.Detail.Then(" The family that loses most is ").Name(string(e.Families[0].Pattern)).Then(".")
	}
	return found
}

// unevictable ends a sentence with what the policy leaves in memory.
func unevictable(r *report.Report, p text.Phrase) text.Phrase {
	e := r.Eviction
	size := text.Bytes(e.UnevictableBytes) + ", or " + text.Share(e.UnevictableBytes, e.MaxMemoryBytes) + " of the limit"
	overhead := "the server's overhead and "
	if lacksOverhead(r) {
		size, overhead = "at least "+size, "the server's overhead, which is not known, and "
	}
	if len(r.Sources) > 1 {
		p = p.Then("on ").Name(strings.TrimPrefix(e.Source, SharedFolder(r))).Then(", ")
	}
	switch {
	case e.Policy == report.NoEviction:
		return p.Then("nothing is evicted, so all stays: ", size, ".")
	case !e.Policy.IsVolatile() && lacksOverhead(r):
		return p.Then("any key may go, and only the server's overhead stays, which is not known.")
	case !e.Policy.IsVolatile():
		return p.Then("any key may go, and only the server's overhead stays: ", size, ".")
	}
	p = p.Then(size, ", can never be evicted: ", overhead, "the keys with no TTL")
	if len(r.Sources) > 1 { // the families are those of all shards
		return p.Then(".")
	}
	return ledBy(p, r, r.Totals.NoTTLMemoryBytes, text.Bytes, func(f *report.Family) int64 { return f.NoTTLMemoryBytes })
}

// lacksOverhead reports whether the eviction is of a server that did not say what it used, as a log does not.
func lacksOverhead(r *report.Report) bool {
	i := slices.IndexFunc(r.Sources, func(s report.Source) bool { return s.Name == r.Eviction.Source && s.MaxMemoryBytes > 0 })
	return i >= 0 && Capacity(r, &r.Sources[i]).Estimated
}
