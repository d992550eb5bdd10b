package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/memory"
)

func onShards(n int) Options { return optionsWith(func(o *Options) { o.Cluster = n }) }

func insightOf(r *report.Report, code string) report.Insight {
	if i := slices.IndexFunc(r.Insights, func(found report.Insight) bool { return found.Code == code }); i >= 0 {
		return r.Insights[i]
	}
	return report.Insight{}
}

func TestSlotsAreDividedAsRedisCliDoes(t *testing.T) {
	// The last slots that redis-cli 7.4.7 --cluster create proposed.
	for _, want := range [][]int{
		{5460, 10922, 16383},
		{3276, 6553, 9829, 13106, 16383},
		{2730, 5460, 8191, 10922, 13652, 16383},
		{2340, 4680, 7021, 9361, 11702, 14042, 16383},
		{1488, 2978, 4467, 5957, 7446, 8936, 10425, 11915, 13404, 14894, 16383},
	} {
		var got []int
		for _, shard := range newAnalysis(t, onShards(len(want))).Report().ProjectedShards {
			got = append(got, int(shard.LastSlot))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEachKeyFallsOnTheShardOfItsSlot(t *testing.T) {
	keys := manyKeys()
	dumps := [][]byte{dumpOf(keys[:20_000]), dumpOf(keys[20_000:])}
	for _, n := range []int{1, 7, 1000} {
		r := reportOn(t, onShards(n), dumps...)
		var inSlot [keyname.Slots]int64
		for _, k := range keys {
			inSlot[keyname.Slot([]byte(k.name))]++
		}
		var sum report.Stats
		next := 0
		for _, shard := range r.ProjectedShards {
			var want int64
			for ; next <= int(shard.LastSlot); next++ {
				want += inSlot[next]
			}
			if shard.Keys != want || shard.FirstSlot > shard.LastSlot {
				t.Errorf("slots %d to %d have %d keys, want %d", shard.FirstSlot, shard.LastSlot, shard.Keys, want)
			}
			sum.Add(&shard.Stats)
		}
		if len(r.ProjectedShards) != n || sum != r.Totals {
			t.Errorf("%d shards add up to %+v, want %d and %+v", len(r.ProjectedShards), sum, n, r.Totals)
		}
	}
}

func TestSavedReportsProjectOnlyAsTheyWereSaved(t *testing.T) {
	dump := dumpOf(manyKeys()[:2000])
	for _, c := range []struct {
		saved, asked int
		possible     bool
	}{{6, 6, true}, {6, 3, true}, {6, 0, true}, {6, 4, false}, {3, 6, false}, {0, 6, false}} {
		a := newAnalysis(t, onShards(c.asked))
		err := a.AddReport("saved.json", reportOn(t, onShards(c.saved), dump))
		if !c.possible {
			if !errors.Is(err, report.ErrIncompatible) {
				t.Errorf("%+v: got %v", c, err)
			}
			continue
		}
		want := reportOn(t, onShards(cmp.Or(c.asked, c.saved)), dump).ProjectedShards
		if got := a.Report().ProjectedShards; err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: got %v and %v, want %v", c, err, got, want)
		}
	}
}

func TestProjectionNamesWhatTipsAShard(t *testing.T) {
	var keys []madeKey
	for i := range 600 {
		keys = append(keys, madeKey{name: fmt.Sprint("even:", i), itemBytes: 100, items: 1})
	}
	if found := insightOf(reportOn(t, onShards(3), dumpOf(keys)), "projected-skew"); found.Severity != report.SeverityGood {
		t.Errorf("even keys: %+v", found)
	}
	// CLUSTER KEYSLOT gives 12182 for foo, and 5061 for bar.
	heavyKey := append(slices.Clone(keys), madeKey{name: "foo", itemBytes: 60_000, items: 1})
	for i := range 300 {
		keys = append(keys, madeKey{name: fmt.Sprint("{bar}:", i), itemBytes: 100, items: 1})
	}
	for want, keys := range map[string][]madeKey{"slots 10923-16383, where foo alone": heavyKey, "slots 0-5460, where {bar} alone": keys} {
		found := insightOf(reportOn(t, onShards(3), dumpOf(keys)), "projected-skew")
		if found.Severity != report.SeverityWarning || !strings.Contains(found.Detail, want) {
			t.Errorf("got %+v, want %q", found, want)
		}
	}
}

func TestProjectionWarnsOfOtherDatabases(t *testing.T) {
	for _, c := range []struct {
		db     int
		server string
		warns  bool
	}{{0, "", false}, {3, "", true}, {3, "valkey-8.1", true}, {3, "valkey-9.0", false}} {
		o := onShards(3)
		o.Server = c.server
		r := reportOn(t, o, dumpOf([]madeKey{{db: c.db, name: "a", items: 1}}))
		if slices.Contains(warningCodes(r), report.WarningClusterDatabases) != c.warns {
			t.Errorf("%+v: got %v", c, r.Warnings)
		}
	}
}

func TestCapacity(t *testing.T) {
	keys := []madeKey{{name: "a", itemBytes: 100, items: 1}}
	light, heavy := dumpOf(keys, "used-mem", "3000000"), dumpOf(keys, "used-mem", "9500000")
	config, err := memory.ReadConfig(strings.NewReader("maxmemory 10m\n"))
	if err != nil {
		t.Fatal(err)
	}
	if r := reportOn(t, DefaultOptions(), heavy); r.Capacity != nil {
		t.Errorf("with no limit: %+v", r.Capacity)
	}

	configured := optionsWith(func(o *Options) { o.Config = config })
	r := reportOn(t, configured, light, heavy)
	if want := (report.Capacity{Source: "1", MaxMemoryBytes: 10_000_000, UsedBytes: 9_500_000}); *r.Capacity != want {
		t.Errorf("got %+v, want %+v", r.Capacity, want)
	}
	if found := r.Insights[0]; found.Headline != "The fullest shard is 95.0% full" || found.Severity != report.SeverityProblem {
		t.Errorf("got %+v", found)
	}

	// A saved report keeps its limit, unless another is given.
	for given, want := range map[int64]int64{0: 10_000_000, 19_000_000: 19_000_000} {
		a := newAnalysis(t, optionsWith(func(o *Options) { o.MaxMemory = given }))
		if err := a.AddReport("saved.json", r); err != nil {
			t.Fatal(err)
		}
		if got := derived(a).Capacity.MaxMemoryBytes; got != want {
			t.Errorf("given %d, the limit is %d", given, got)
		}
	}

	// The memory that one release used says nothing of another.
	configured.Server = "valkey-9.1"
	r = reportOn(t, configured, heavy)
	if !r.Capacity.Estimated || r.Capacity.UsedBytes != r.Totals.MemoryBytes+r.KeyspaceTableBytes {
		t.Errorf("on another server: %+v", r.Capacity)
	}
}

func TestBaselineNamesWhatIsGone(t *testing.T) {
	var kept, lost []madeKey
	for i := range 100 {
		kept = append(kept, madeKey{name: fmt.Sprint("kept:", i), itemBytes: 100, items: 1})
		lost = append(lost, madeKey{name: fmt.Sprint("lost:", i), itemBytes: 100, items: 1})
	}
	before := reportOn(t, DefaultOptions(), dumpOf(slices.Concat(kept, lost)))
	fewer, empty := reportOn(t, DefaultOptions(), dumpOf(kept[:50])), reportOn(t, DefaultOptions(), dumpOf(nil))
	if err := errors.Join(compare.SetBaseline(fewer, before, "old"), compare.SetBaseline(empty, before, "old")); err != nil {
		t.Fatal(err)
	}
	Derive(fewer)
	Derive(empty)
	found := insightOf(fewer, "family-changes")
	if len(fewer.GoneFamilies) != 1 || fewer.GoneFamilies[0].Keys != 100 || found.Severity != report.SeverityWarning ||
		found.Headline != "Families: 1 shrank, 1 gone" || !strings.Contains(found.Detail, "lost:* is gone") || !strings.Contains(found.Detail, "kept:* shrank") {
		t.Errorf("got %+v and %+v", fewer.GoneFamilies, found)
	}
	if found := insightOf(empty, "growth"); len(empty.GoneFamilies) != 2 || found.Headline != "All the data is gone" {
		t.Errorf("got %+v and %+v", empty.GoneFamilies, found)
	}
}
