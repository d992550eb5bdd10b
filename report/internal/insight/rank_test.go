package insight

import (
	"slices"
	"testing"

	"github.com/rdblens/rdblens/report"
)

const mb = 1 << 20

func item(kind report.AdviceKind, effort report.Effort, pattern string, saves int64) report.Advice {
	return report.Advice{
		Kind: kind, Effort: effort, Pattern: report.Pattern(pattern), Keys: 1, SavesBytes: saves,
		Families: []report.FamilySaving{{Pattern: report.Pattern(pattern), SavesBytes: saves}},
	}
}

// ranked returns a report on two families of 100 MiB each.
func ranked(items ...report.Advice) *report.Report {
	r := &report.Report{Advice: items, Totals: report.Stats{MemoryBytes: 200 * mb}}
	for _, pattern := range []string{"a", "b"} {
		r.Families = append(r.Families, report.Family{Pattern: report.Pattern(pattern), Stats: report.Stats{MemoryBytes: 100 * mb}})
	}
	OrderAdvice(r)
	return r
}

func TestOverlapIsCountedOnce(t *testing.T) {
	for _, c := range []struct {
		first, second report.AdviceKind
		family        string
		want          int64
	}{
		{report.AdviceDuplicateValues, report.AdviceCompressValues, "b", 90},
		{report.AdviceDuplicateValues, report.AdviceCompressValues, "a", 50},
		{report.AdviceEncodingLimits, report.AdviceCompressValues, "a", 70},
		{report.AdviceIdleKeys, report.AdviceShortenTTL, "a", 70},
		{report.AdviceTrim, report.AdviceStuckGroup, "a", 90},
		{report.AdviceBucketSmallKeys, report.AdviceUpgrade, "a", 50},
	} {
		r := ranked(item(c.second, "", c.family, 40*mb), item(c.first, "", "a", 50*mb))
		if got := Frees(r.Advice); got != c.want*mb || r.Advice[0].Kind != c.first {
			t.Errorf("%s in a and %s in %s free %d MiB, want %d", c.first, c.second, c.family, got/mb, c.want)
		}
	}
}

func TestCrumbsAreDroppedUnlessShardsAddUp(t *testing.T) {
	crumb := item(report.AdviceIdleKeys, "", "a", mb*6/10)
	if r := ranked(crumb, item(report.AdviceUpgrade, "", "a", 5*mb)); r.Advice == nil || len(r.Advice) != 0 {
		t.Errorf("got %+v, want an empty list", r.Advice)
	}
	if r := ranked(crumb, crumb); len(r.Advice) != 1 || r.Advice[0].Keys != 2 || r.Advice[0].Families[0].SavesBytes != 2*crumb.SavesBytes {
		t.Errorf("got %+v, want one item for both", r.Advice)
	}
}

func TestShardsTakeTheHigherLimit(t *testing.T) {
	a, b := item(report.AdviceEncodingLimits, "", "a", 9*mb), item(report.AdviceEncodingLimits, "", "b", 2*mb)
	a.Settings, b.Settings = map[string]string{"limit": "96"}, map[string]string{"limit": "128"}
	r := ranked(b, a)
	if got := r.Advice[0]; len(r.Advice) != 1 || got.Pattern != "a" || got.Settings["limit"] != "128" || a.Settings["limit"] != "96" {
		t.Errorf("got %+v", r.Advice)
	}
}

func TestReliefPrefersLessEffort(t *testing.T) {
	r := ranked(
		item(report.AdviceCompressValues, report.EffortCode, "a", 60*mb),
		item(report.AdviceChunkSize, report.EffortCommand, "b", 20*mb),
		item(report.AdviceEncodingLimits, report.EffortConfig, "b", 10*mb),
		item(report.AdviceTrim, report.EffortConfig, "b", 90*mb),
	)
	for need, want := range map[int64][]int{5: {2}, 15: {1}, 25: {1, 2}, 50: {0}, 65: {0, 2}, 500: {0, 1, 2}} {
		r.Capacity = &report.Capacity{MaxMemoryBytes: 1000 * mb, UsedBytes: (700 + need) * mb}
		if got := Relief(r); !slices.Equal(got.Items, want) || got.Enough != (need < 500) {
			t.Errorf("for %d MiB it takes %+v, want %v", need, got, want)
		}
	}
}

func TestASelectionDoesNotJudgeTheServer(t *testing.T) {
	r := ranked(item(report.AdviceCompressValues, report.EffortCode, "a", 60*mb))
	r.Capacity, r.Settings.Filters = &report.Capacity{MaxMemoryBytes: 1000 * mb, UsedBytes: 900 * mb}, []string{"--db 0"}
	r.Sources = []report.Source{{MaxMemoryBytes: 1000 * mb, Stats: r.Totals}}
	if relief, estimate := Relief(r), KnownCapacity(r); relief != nil || estimate != nil {
		t.Errorf("got %+v and %+v", relief, estimate)
	}
}

func TestQuestionsFollowSavingsAndAreTotalledApart(t *testing.T) {
	r := ranked(item(report.AdviceIdleKeys, "", "a", 90*mb), item(report.AdviceCompressValues, "", "a", 50*mb), item(report.AdviceTrim, "", "b", 95*mb))
	savings, questions := SavingsAndQuestions(r.Advice)
	if len(savings) != 1 || Frees(savings) != 50*mb || Frees(questions) != 185*mb || questions[0].Kind != report.AdviceTrim {
		t.Errorf("got %+v and then %+v", savings, questions)
	}
}

func TestNothingFreesMoreThanTheMemory(t *testing.T) {
	r := ranked(item(report.AdviceIdleKeys, "", "a", 219*mb), item(report.AdviceIdleKeys, "", "b", 110*mb))
	if r.Advice[0].SavesBytes != 200*mb || Frees(r.Advice) != 200*mb {
		t.Errorf("got %+v", r.Advice)
	}
}

func TestOlderAdviceOnWhatMayBeBitmapsIsNoSaving(t *testing.T) {
	for _, queues := range [][]report.Queue{nil, {}} {
		r := ranked(item(report.AdviceBucketSmallKeys, "", "a", 50*mb))
		r.Families[0].Values, r.Queues = &report.Values{Format: report.FormatBinary}, queues
		RankAdvice(r)
		if isOlder := queues == nil; r.Advice[0].LosesData != isOlder {
			t.Errorf("in an older report: %t; got %+v", isOlder, r.Advice[0])
		}
	}
}
