package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report"
)

// diffSide makes a report from families of keys that take 100 bytes each.
func diffSide(keysByPattern map[string]int64, folded ...string) *report.Report {
	r := &report.Report{Complete: true, Settings: report.Settings{Separator: ":", Big: report.DefaultBigLimits()}}
	for pattern, keys := range keysByPattern {
		row := report.Family{Pattern: report.Pattern(pattern), Stats: report.Stats{Keys: keys, MemoryBytes: 100 * keys}}
		if slices.Contains(folded, pattern) {
			row.FoldedSegments = []int{1}
		}
		r.Families = append(r.Families, row)
		r.Totals.Add(&row.Stats)
	}
	return r
}

func requireFamilyChanges(t *testing.T, before, after *report.Report, want ...string) {
	t.Helper()
	d, err := Diff(before, after)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	var sum report.Change
	for _, f := range d.Families {
		got = append(got, fmt.Sprintf("%s %s %d>%d", f.Pattern, f.Status, f.Before.Keys, f.After.Keys))
		sum.Before.Add(&f.Before)
		sum.After.Add(&f.After)
	}
	if !slices.Equal(got, want) || sum != d.Totals {
		t.Errorf("got %q, which add up to %+v\nwant %q and %+v", got, sum, want, d.Totals)
	}
}

func TestDiffRanksFamiliesByTheSizeOfTheChange(t *testing.T) {
	before := diffSide(map[string]int64{"up:*": 10, "down:*": 50, "gone:*": 3, "same:*": 900})
	after := diffSide(map[string]int64{"up:*": 30, "down:*": 5, "new:*": 3, "same:*": 900})
	requireFamilyChanges(t, before, after,
		"down:* shrank 50>5", "up:* grew 10>30", "new:* new 0>3", "gone:* gone 3>0", "same:* unchanged 900>900")

	before.Complete, after.Complete = false, false
	requireFamilyChanges(t, before, after,
		"down:* shrank 50>5", "up:* grew 10>30", "new:* grew 0>3", "gone:* shrank 3>0", "same:* unchanged 900>900")
}

func TestDiffRefusesOtherSettings(t *testing.T) {
	for reason, change := range map[string]func(*report.Settings){
		"--separator /":    func(s *report.Settings) { s.Separator = "/" },
		"--depth 2":        func(s *report.Settings) { s.Depth = 2 },
		"--big-elements 7": func(s *report.Settings) { s.Big.Elements = 7 },
		"--no-ttl":         func(s *report.Settings) { s.Filters = []string{"--no-ttl"} },
		"redis-6.2":        func(s *report.Settings) { s.Server = "redis-6.2" },
	} {
		before, after := diffSide(nil), diffSide(nil)
		change(&after.Settings)
		_, err := Diff(before, after)
		for _, err := range []error{err, SetBaseline(after, before, "old")} {
			if !errors.Is(err, report.ErrIncompatible) || !strings.Contains(err.Error(), reason) {
				t.Errorf("got %v, want %s", err, reason)
			}
		}
	}
}

func TestDiffComparesSettingsByMeaning(t *testing.T) {
	for _, c := range []struct {
		before, after report.Settings
		comparable    bool
	}{
		{report.Settings{Filters: []string{"--type HASH"}}, report.Settings{Filters: []string{"--type hash"}}, true},
		{report.Settings{Filters: []string{"--min-memory 1024", "--db 1"}}, report.Settings{Filters: []string{"--db 1", "--min-memory 1kb"}}, true},
		{report.Settings{Server: "Redis 7.2"}, report.Settings{Server: "redis-7.2"}, true},
		{report.Settings{ServerConfig: []string{"hash-max-ziplist-value 1kb"}}, report.Settings{ServerConfig: []string{"hash-max-listpack-value 1024"}}, true},
		{report.Settings{Filters: []string{"--match 'A*'"}}, report.Settings{Filters: []string{"--match 'a*'"}}, false},
		{report.Settings{Filters: []string{"--match '<redacted>'"}, Redacted: true}, report.Settings{Filters: []string{"--match '<redacted>'"}, Redacted: true}, false},
	} {
		if err := checkComparable(c.before, c.after); (err == nil) != c.comparable {
			t.Errorf("%+v beside %+v: got %v", c.before, c.after, err)
		}
	}
}

func TestDiffWarnsOfCausesOutsideTheData(t *testing.T) {
	before, after := diffSide(nil), diffSide(nil)
	before.Sources = []report.Source{{SavedAt: new(time.Unix(7200, 0)), MemoryModel: "redis-6.2"}, {MemoryModel: "redis-6.2"}}
	after.Sources = []report.Source{{SavedAt: new(time.Unix(0, 0)), MemoryModel: "redis-7.2"}}
	after.Complete, after.Settings.Groups, after.Settings.Top = false, []report.Pattern{"a:*"}, 3
	d, err := Diff(before, after)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, w := range d.Warnings {
		got = append(got, w.Code)
	}
	if want := []string{"diff-incomplete", "diff-order", "diff-shards", "diff-server", "diff-groups"}; !slices.Equal(got, want) || d.Complete {
		t.Errorf("got %q, want %q", got, want)
	}
}

// topSide makes a report that lists the top of some keys. A key with no memory is absent.
func topSide(memory []int64, top int) *report.Report {
	r := diffSide(nil)
	for i, bytes := range memory {
		if bytes > 0 {
			r.Top.Memory = append(r.Top.Memory, report.Key{DB: i, KeyName: report.KeyName{Key: "k"}, MemoryBytes: bytes})
			r.Totals.Keys++
		}
	}
	slices.SortStableFunc(r.Top.Memory, func(a, b report.Key) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	r.Top.Memory = r.Top.Memory[:min(top, len(r.Top.Memory))]
	return r
}

func TestKeyChangesAreTrueOfTheWholeData(t *testing.T) {
	memories, seen := rapid.SliceOfN(rapid.Int64Range(0, 9), 6, 6), map[report.Status]bool{}
	for seed := range 2000 {
		was, is := memories.Example(2*seed), memories.Example(2*seed+1)
		before, after := topSide(was, seed%7), topSide(is, seed/7%7)
		for _, k := range diffKeys(before, after) {
			growth := is[k.DB] - was[k.DB]
			seen[k.Status] = true
			if holds := map[report.Status]bool{
				report.StatusNew:     was[k.DB] == 0 && k.GrowthBytes == growth,
				report.StatusGone:    is[k.DB] == 0 && k.GrowthBytes == growth,
				report.StatusGrew:    growth > 0 && k.GrowthBytes == growth,
				report.StatusShrank:  growth < 0 && k.GrowthBytes == growth,
				report.StatusEntered: 0 < k.GrowthBytes && k.GrowthBytes <= growth,
				report.StatusLeft:    growth <= k.GrowthBytes && k.GrowthBytes < 0,
			}[k.Status]; !holds {
				t.Fatalf("from %v to %v: %+v", was, is, k)
			}
		}
	}
	if len(seen) != 6 {
		t.Errorf("saw only %v", seen)
	}
}

func TestKeyPushedOffATopListIsNotMentioned(t *testing.T) {
	got := diffKeys(topSide([]int64{500, 400, 10}, 2), topSide([]int64{500, 400, 900}, 2))
	if len(got) != 1 || got[0].DB != 2 || got[0].Status != report.StatusEntered || got[0].GrowthBytes != 500 {
		t.Errorf("got %+v", got)
	}
}

func TestFamilyFoldedDifferentlyIsNotNew(t *testing.T) {
	before := diffSide(map[string]int64{"profile:ann:avatar": 1, "profile:bo:avatar": 1})
	after := diffSide(map[string]int64{"profile:*:avatar": 5000}, "profile:*:avatar")
	requireFamilyChanges(t, before, after, "profile:*:avatar grew 2>5000")
	requireFamilyChanges(t, after, before, "profile:*:avatar shrank 5000>2")
}

func TestSetBaseline(t *testing.T) {
	baseline := diffSide(map[string]int64{"user:*": 10, "gone:*": 1, "profile:*:avatar": 5000}, "profile:*:avatar")
	r := diffSide(map[string]int64{"user:*": 30, "new:*": 3, "profile:ann:avatar": 1, "profile:bo:avatar": 1})
	if err := SetBaseline(r, baseline, "old.json"); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range r.Families {
		if f.Before != nil {
			got = append(got, fmt.Sprint(f.Pattern, " ", f.Before.Keys))
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"new:* 0", "user:* 10"}) || r.Baseline.Totals != baseline.Totals {
		t.Errorf("got %q and %+v", got, r.Baseline)
	}
}

func TestAnApproximateFamilyNeverGrows(t *testing.T) {
	reportOf := func(memory int64) *report.Report {
		row := report.Family{Pattern: "t:large:*", Approximate: true, Stats: report.Stats{Keys: memory / 100, MemoryBytes: memory}}
		return &report.Report{Complete: true, Settings: report.Settings{Separator: ":"}, Families: []report.Family{row}}
	}
	before, after := reportOf(4300), reportOf(11500)
	if got := diffFamilies(before, after)[0]; got.Status != report.StatusChanged || !got.Approximate {
		t.Errorf("got %+v, want an approximate change", got)
	}
	if err := SetBaseline(after, before, "old"); err != nil || after.Families[0].Before != nil {
		t.Errorf("the baseline gives %+v and the error %v, want neither", after.Families[0].Before, err)
	}
}
