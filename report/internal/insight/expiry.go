package insight

import (
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// IsStorm reports whether so many keys expire in one second that their readers will all miss at once.
func IsStorm(r *report.Report, peak *report.ExpiryPeak) bool {
	const fewest, alwaysFrom, leastShare, steadyFor = 500, 100_000, 0.01, 100
	if peak.Keys >= alwaysFrom {
		return true
	}
	// Steady writes with a TTL under 100 seconds also put 1% in a second, but then in every second.
	last := r.Expiry.Peaks[len(r.Expiry.Peaks)-1]
	soon := slices.ContainsFunc(r.Sources, func(s report.Source) bool { return s.SavedAt != nil && peak.AtMs/1000-s.SavedAt.Unix() <= steadyFor })
	steady := soon && len(r.Expiry.Peaks) > 5 && 2*last.Keys > peak.Keys
	return peak.Keys >= fewest && Fraction(peak.Keys, r.Totals.Keys) >= leastShare && !steady
}

func expiryStorm(r *report.Report) *Insight {
	if r.Expiry == nil || len(r.Expiry.Peaks) == 0 || !IsStorm(r, &r.Expiry.Peaks[0]) {
		return nil
	}
	peak := &r.Expiry.Peaks[0]
	detail := text.Say(text.Counted(peak.Keys, "key"), " with ", text.Bytes(peak.MemoryBytes), " go at ", text.Second(time.UnixMilli(peak.AtMs)))
	if len(peak.Families) > 0 {
		lead := ", led by "
		if peak.Families[0].Share == 1 {
			lead = ", all in "
		}
		detail = detail.Then(lead).Name(string(peak.Families[0].Pattern))
	}
	return &Insight{
		Severity: report.SeverityWarning,
		Headline: text.Share(peak.Keys, r.Totals.Keys) + " of the keys expire in one second",
		Detail:   detail.Then(". Their readers will all miss at once; add a random part to the TTL."),
	}
}

func noTTL(r *report.Report) *Insight {
	total := &r.Totals
	if total.NoTTLKeys == 0 {
		return allExpire(r)
	}
	whole := "memory"
	if len(r.Settings.Filters) > 0 {
		whole = "the selected memory"
	}
	found := &Insight{
		Headline: text.Share(total.NoTTLMemoryBytes, total.MemoryBytes) + " of " + whole + " never expires",
		Detail:   text.Say(text.Counted(total.NoTTLKeys, "key"), " with no TTL ", text.Plural(total.NoTTLKeys, "holds ", "hold "), text.Bytes(total.NoTTLMemoryBytes)),
		Flag:     "--no-ttl",
	}
	if Fraction(total.NoTTLMemoryBytes, total.MemoryBytes) >= 0.25 && !slices.Contains(r.Settings.Filters, found.Flag) {
		found.Severity = report.SeverityWarning
	}
	found.Detail = ledBy(found.Detail, r, total.NoTTLMemoryBytes, text.Bytes, func(f *report.Family) int64 { return f.NoTTLMemoryBytes })
	return found
}

// allExpire says that no key lacks a TTL, which is good only if the TTLs are short enough to free memory.
func allExpire(r *report.Report) *Insight {
	const notableShare = 0.05
	found := &Insight{Headline: "Every key has a TTL"}
	if len(r.Settings.Filters) > 0 {
		found.Headline = "Every selected key has a TTL"
	}
	var lasting int64
	for _, label := range []string{"under 1y", "under 10y", report.BucketAbsurd} { // the buckets from 30 days on
		lasting += bucketNamed(r.Histograms.TTL, label).MemoryBytes
	}
	if Fraction(lasting, r.Totals.MemoryBytes) < notableShare {
		found.Severity, found.Detail = report.SeverityGood, text.Say("Nothing is set to stay for ever.")
		return found
	}
	found.Headline += ", but " + text.Share(lasting, r.Totals.MemoryBytes) + " of memory stays for over a month"
	found.Detail = text.Say("So long a TTL holds ", text.Bytes(lasting), " much as none would.")
	return found
}

func expired(r *report.Report) *Insight {
	n := r.Totals.ExpiredKeys
	if n == 0 {
		return nil
	}
	held := bucketNamed(r.Histograms.TTL, report.BucketExpired).MemoryBytes
	found := &Insight{
		Headline: text.Counted(n, "key") + " had already expired",
		Detail:   text.Say("The server had yet to free ", text.Plural(n, "its ", "their "), text.Bytes(held), " when it saved"),
		Flag:     "--expired",
	}
	// A few are normal: a server frees expired keys only as it comes across them.
	if Fraction(held, r.Totals.MemoryBytes) >= 0.05 {
		found.Severity = report.SeverityWarning
	}
	found.Detail = ledBy(found.Detail, r, n, func(n int64) string { return text.Counted(n, "key") },
		func(f *report.Family) int64 { return f.ExpiredKeys })
	return found
}

func absurdTTLs(r *report.Report) *Insight {
	absurd := bucketNamed(r.Histograms.TTL, report.BucketAbsurd)
	if absurd.Keys == 0 {
		return nil
	}
	return &Insight{
		Severity: report.SeverityWarning,
		Headline: text.Counted(absurd.Keys, "key") + text.Plural(absurd.Keys, " expires", " expire") + " in ten years or more",
		Detail: text.Say(text.Plural(absurd.Keys, "It holds ", "They hold "), text.Bytes(absurd.MemoryBytes),
			". The usual cause is milliseconds passed as seconds, or a timestamp as a TTL."),
	}
}

func bucketNamed(buckets []report.Bucket, label string) report.Bucket {
	if i := slices.IndexFunc(buckets, func(b report.Bucket) bool { return b.Label == label }); i >= 0 {
		return buckets[i]
	}
	return report.Bucket{}
}
