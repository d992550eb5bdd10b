package advice

import (
	"fmt"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
)

// shortenTTL prices a TTL of a week for a family whose TTLs run to months. A week on, the keys that have more left would be gone.
// Under steady writes, that is also what the shorter TTL frees for good.
func (p *pricing) shortenTTL(row int) []report.Advice {
	const week, months = 7 * 24 * time.Hour, 60 * 24 * time.Hour
	const leastShare = 0.2 // under a TTL of 75 days, so much has over 60 left
	f, all := &p.report.Families[row], p.sampled[row].Keys
	outlives := func(span time.Duration) func(*values.Key) bool {
		return func(k *values.Key) bool { return secondsLeft(k) > int64(span.Seconds()) }
	}
	set := all.Where(outlives(week))
	memory := set.Sum(memoryOf)
	if len(set) == 0 || runsJobs(f.Library) || float64(set.Where(outlives(months)).Sum(memoryOf)) < leastShare*float64(memory) {
		return nil
	}
	keys := min(set.Count(), f.Keys-f.NoTTLKeys)
	if len(set) == len(all) {
		keys = f.Keys - f.NoTTLKeys
	}
	item := p.familyItem(report.AdviceShortenTTL, row, keys, min(memory, f.MemoryBytes-f.NoTTLMemoryBytes)+p.tableSaving(set, keys, keys))
	item.Estimated = !all.Certain()
	for _, m := range set {
		item.Facts.TTLSeconds = max(item.Facts.TTLSeconds, secondsLeft(m.Value))
	}
	return []report.Advice{item}
}

// secondsLeft is 0 for a key with no TTL.
func secondsLeft(k *values.Key) int64 {
	if !k.Expires {
		return 0
	}
	return k.ExpiresAt/1000 - k.Origin.Clock.Unix()
}

func shortenTTL(it item) wording {
	return wording{
		effort: report.EffortCode,
		summary: fmt.Sprintf("In %s, %s over a week to live, the longest %s. The price is what a TTL of a week would have freed a week from now.",
			it.Pattern, text.Counted(it.Keys, "key")+text.Plural(it.Keys, " has", " have"), text.Seconds(it.Facts.TTLSeconds)),
		condition: "A key that is gone early can be made again, or is not missed. That is not so of revoked tokens, or of records that stop a repeat.",
		how: []string{it.look(), "# Once the owner has chosen a TTL, set it in the code that writes the keys.",
			"# For those that are there, rdblens plan expire has the option --shorten."},
		cost: "The keys are gone sooner, so a cache misses more often, and a session ends earlier.",
	}
}
