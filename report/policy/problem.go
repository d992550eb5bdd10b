package policy

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// The functions here say what is wrong, in one sentence that holds no key name.

// keyProblem tells of the keys that break a rule.
func keyProblem(r rule, s *ruleSettings, offenders int64) string {
	is, has := text.Plural(offenders, "is", "are"), text.Plural(offenders, "has", "have")
	switch names := text.Counted(offenders, "name"); r {
	case ruleBigString:
		return fmt.Sprintf("%s %s over %s.", text.Counted(offenders, "string"), is, text.Bytes(s.Limit(r)))
	case ruleBigCollection:
		return fmt.Sprintf("%s %s over %s or %s.",
			text.Counted(offenders, "collection"), is, text.Counted(s[r].Limits[limitElements], "element"), text.Bytes(s.Limit(r)))
	case ruleKeyLength:
		return fmt.Sprintf("%s %s longer than %s.", names, is, text.Counted(s.Limit(r), "byte"))
	case ruleKeySegments:
		return fmt.Sprintf("%s %s fewer than %s.", names, has, text.Counted(s.Limit(r), "segment"))
	case ruleKeyLowercase:
		return fmt.Sprintf("%s %s capitals outside an identifier.", names, has)
	case ruleKeyCharacters:
		return fmt.Sprintf("%s %s spaces, control or non-ASCII bytes.", names, has)
	case ruleStuckGroup:
		return stuckGroupProblem(&s[r].Limits, offenders)
	default:
		return fmt.Sprintf("%s %s no TTL.", text.Counted(offenders, "key"), has)
	}
}

// memoryProblem tells of a breach of MaxMemory.
func memoryProblem(memory, budget int64) string {
	return fmt.Sprintf("Memory is %s, which is %s over the budget of %s.", text.Bytes(memory), text.Bytes(memory-budget), text.Bytes(budget))
}

// keysProblem tells of a breach of MaxKeys.
func keysProblem(keys, budget int64) string {
	return fmt.Sprintf("The number of keys is %s, which is %s over the budget of %s.", text.Count(keys), text.Count(keys-budget), text.Count(budget))
}

// growthProblem tells of a breach of max-growth.
func growthProblem(before, after, limit int64) string {
	allowed := percent(limit)
	if before == 0 {
		return fmt.Sprintf("Memory grew from nothing to %s, and the limit is %s.", text.Bytes(after), allowed)
	}
	return fmt.Sprintf("Memory grew by %.1f%% from %s to %s, and the limit is %s.",
		float64(after-before)*100/float64(before), text.Bytes(before), text.Bytes(after), allowed)
}

// tooFewKeysProblem tells of a breach of min-keys.
func tooFewKeysProblem(keys, least int64) string {
	return fmt.Sprintf("The number of keys is %s, and should be at least %s.", text.Count(keys), text.Count(least))
}

// ageProblem tells of the dumps that break max-dump-age, by their ages in seconds.
func ageProblem(staleAges []int64, dumps int, limit int64) string {
	oldest := text.Seconds(slices.Max(staleAges))
	if dumps == 1 {
		return fmt.Sprintf("The dump was saved %s ago, and the limit is %s.", oldest, text.Seconds(limit))
	}
	return fmt.Sprintf("The oldest dump was saved %s ago, and the limit is %s; it is exceeded by %d of %d dumps.",
		oldest, text.Seconds(limit), len(staleAges), dumps)
}

func percent(limit int64) string {
	return strconv.FormatFloat(float64(limit)*100/hundredPercent, 'f', -1, 64) + "%"
}

// stormProblem tells of a second in which too many of all keys expire. It is empty if the second keeps expiry-storm.
func stormProblem(peak *report.ExpiryPeak, allKeys int64, limits *ruleLimits) string {
	var limit string
	switch {
	case limits[mainLimit] != unset && isOverPercent(peak.Keys, allKeys, limits[mainLimit]):
		limit = percent(limits[mainLimit])
	case limits[limitStormKeys] != unset && peak.Keys > limits[limitStormKeys]:
		limit = text.Counted(limits[limitStormKeys], "key")
	default:
		return ""
	}
	return fmt.Sprintf("The second %s UTC ends the TTL of %s (%s of all, %s), and the limit is %s.",
		time.UnixMilli(peak.AtMs).UTC().Format(time.DateTime), text.Counted(peak.Keys, "key"),
		text.Share(peak.Keys, allKeys), text.Bytes(peak.MemoryBytes), limit)
}
