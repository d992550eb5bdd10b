package insight

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
)

// An item is worth doing if it saves minShare of the data set and minBytes, or else plentyBytes.
// An upgrade is so much work that it must save minUpgradeShare.
const (
	minShare        = 0.005
	minUpgradeShare = 0.03
	minBytes        = 32 << 10
	plentyBytes     = 256 << 20
)

// maxFamilies is how many families an item lists.
const maxFamilies = 20

// WholeMemory returns the memory that savings are a share of: the keys and the tables that index them.
func WholeMemory(r *report.Report) int64 {
	return r.Totals.MemoryBytes + r.KeyspaceTableBytes
}

// OrderAdvice joins the items of r that are the same, drops those that are not worth doing, and ranks the rest.
func OrderAdvice(r *report.Report) {
	r.Advice = slices.DeleteFunc(JoinAdvice(r.Advice), func(item report.Advice) bool { return !isWorthDoing(&item, WholeMemory(r)) })
	slices.SortStableFunc(r.Advice, func(a, b report.Advice) int { return cmp.Compare(a.Pattern, b.Pattern) }) // for ties
	RankAdvice(r)
}

// RankAdvice puts the savings of r before its questions, ranks each list by size, and works out what each item adds to its list.
func RankAdvice(r *report.Report) {
	for i := range r.Advice {
		item := &r.Advice[i]
		item.LosesData = item.LosesData || item.Kind.LosesData() || mayHarmBitmaps(r, item)
		// A load may leave a table behind for a moment, which a saving counts and the whole does not.
		item.SavesBytes = min(item.SavesBytes, WholeMemory(r))
	}
	place := map[bool]int{false: 0, true: 1}
	slices.SortStableFunc(r.Advice, func(a, b report.Advice) int {
		return cmp.Or(place[a.LosesData]-place[b.LosesData], cmp.Compare(b.SavesBytes, a.SavesBytes), cmp.Compare(a.Kind, b.Kind))
	})
	savings, questions := SavingsAndQuestions(r.Advice)
	for _, list := range [][]report.Advice{savings, questions} {
		sum := newTotal(r)
		for i := range list {
			list[i].AddsBytes = sum.add(&list[i])
		}
	}
}

// mayHarmBitmaps is true only in a report of a release that did not look for bitmaps, and listed no queues.
func mayHarmBitmaps(r *report.Report, item *report.Advice) bool {
	storesAnew := item.Kind == report.AdviceCompressValues || item.Kind == report.AdviceDuplicateValues || item.Kind == report.AdviceBucketSmallKeys
	return r.Queues == nil && storesAnew && slices.ContainsFunc(r.Families, func(f report.Family) bool {
		return f.Pattern == item.Pattern && f.Values.MayBeBits()
	})
}

// SavingsAndQuestions returns the two lists of ranked advice.
func SavingsAndQuestions(ranked []report.Advice) (savings, questions []report.Advice) {
	if i := slices.IndexFunc(ranked, func(item report.Advice) bool { return item.LosesData }); i >= 0 {
		return ranked[:i], ranked[i:]
	}
	return ranked, nil
}

func isWorthDoing(item *report.Advice, whole int64) bool {
	if item.Kind == report.AdviceUpgrade {
		return item.SavesBytes >= max(minBytes, int64(minUpgradeShare*float64(whole)))
	}
	return item.SavesBytes >= min(plentyBytes, max(minBytes, int64(minShare*float64(whole))))
}

// An identity is what items of different shards have in common if they are one piece of advice.
type identity struct {
	kind                          report.AdviceKind
	pattern, key, typ, group, job string
	db                            int
	settings                      string
}

func identityOf(item *report.Advice) identity {
	f := &item.Facts
	switch {
	case item.Kind == report.AdviceEncodingLimits:
		return identity{kind: item.Kind, settings: strings.Join(slices.Sorted(maps.Keys(item.Settings)), " ")}
	case item.Kind == report.AdviceTrim && f.JobState == "":
		return identity{kind: item.Kind, pattern: string(item.Pattern), key: f.Key, typ: f.Type, db: f.DB}
	}
	return identity{kind: item.Kind, pattern: string(item.Pattern), key: f.Key, group: f.Group, job: f.JobState, db: f.DB}
}

// JoinAdvice returns a new list, in which the items that are one piece of advice are added up.
func JoinAdvice(items []report.Advice) []report.Advice {
	joined := append([]report.Advice{}, report.SumAlike(items, identityOf, func(into, from *report.Advice) { *into = add(*into, *from) })...)
	for i := range joined {
		joined[i].Families = SumSavings(joined[i].Families)
	}
	return joined
}

// add takes what cannot be added from the item that saves more.
func add(a, b report.Advice) report.Advice {
	if b.SavesBytes > a.SavesBytes {
		a, b = b, a
	}
	a.Keys += b.Keys
	a.SavesBytes += b.SavesBytes
	a.Estimated, a.LosesData = a.Estimated || b.Estimated, a.LosesData || b.LosesData
	a.Families = slices.Concat(a.Families, b.Families)
	a.Facts.Base64, a.Facts.FloatBytes = a.Facts.Base64 || b.Facts.Base64, max(a.Facts.FloatBytes, b.Facts.FloatBytes)
	a.Facts.Pending += b.Facts.Pending
	a.Facts.PendingSeconds = max(a.Facts.PendingSeconds, b.Facts.PendingSeconds)
	a.Facts.TTLSeconds = max(a.Facts.TTLSeconds, b.Facts.TTLSeconds)
	if a.Kind != report.AdviceEncodingLimits {
		a.Facts.Elements += b.Facts.Elements
		return a
	}
	// The higher limits free at least what each shard's own would.
	a.Settings = maps.Clone(a.Settings)
	for name, value := range b.Settings {
		a.Settings[name] = slices.MaxFunc([]string{a.Settings[name], value}, compareNumbers)
	}
	return a
}

func compareNumbers(a, b string) int {
	x, _ := strconv.Atoi(a) // a setting that is no number counts as 0
	y, _ := strconv.Atoi(b)
	return cmp.Compare(x, y)
}

// SumSavings returns a new list with each family once, largest first, and no more than an item holds.
func SumSavings(savings []report.FamilySaving) []report.FamilySaving {
	sums := map[report.Pattern]int64{}
	for _, s := range savings {
		sums[s.Pattern] += s.SavesBytes
	}
	summed := []report.FamilySaving{}
	for pattern, saves := range sums {
		summed = append(summed, report.FamilySaving{Pattern: pattern, SavesBytes: max(0, saves)})
	}
	slices.SortFunc(summed, func(a, b report.FamilySaving) int {
		return cmp.Or(cmp.Compare(b.SavesBytes, a.SavesBytes), cmp.Compare(a.Pattern, b.Pattern))
	})
	return First(summed, maxFamilies)
}

// Frees returns what ranked items of one list free together, after those above them.
func Frees(items []report.Advice) (bytes int64) {
	for i := range items {
		bytes += items[i].AddsBytes
	}
	return bytes
}
