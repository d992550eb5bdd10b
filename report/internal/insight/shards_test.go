package insight

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestUnevenShardsAreNamed(t *testing.T) {
	for _, c := range []struct {
		sizes           []int64
		headline, names string
	}{
		{[]int64{52, 48}, "The shards are balanced", ""},
		{[]int64{40, 60}, "One shard holds 1.20 times the average", "1.rdb has 60 B, and 0.rdb only 40 B"},
		{[]int64{50, 50, 0, 50, 50, 50}, "1 of 6 shards is empty, and one holds 1.20 times the average", "With no keys: 2.rdb."},
		{[]int64{0, 75, 0, 25}, "2 of 4 shards are empty, and one holds 3.00 times the average", "1.rdb has 75 B. With no keys: 0.rdb, 2.rdb."},
		{[]int64{100, 100, 100, 100, 100, 100, 100, 100, 100, 50}, "One shard holds only 0.53 times the average", "9.rdb only 50 B"},
	} {
		r := &report.Report{}
		for i, size := range c.sizes {
			stats := report.Stats{Keys: size, MemoryBytes: size}
			r.Sources = append(r.Sources, report.Source{Name: fmt.Sprintf("backup/%d.rdb", i), Stats: stats})
			r.Totals.Add(&stats)
		}
		found := skew(r)
		if found.Headline != c.headline || !strings.Contains(found.Detail.String(), c.names) || (found.Severity == report.SeverityGood) != (c.names == "") {
			t.Errorf("%v: got %+v", c.sizes, found)
		}
	}
}

func TestAProjectedShardCountsAllThatTheServerUses(t *testing.T) {
	r := &report.Report{Totals: report.Stats{Keys: 10, MemoryBytes: 600}, KeyspaceTableBytes: 70}
	r.Sources = []report.Source{{Stats: r.Totals, KeyspaceTableBytes: 70, UsedMemory: new(int64(940)), MaxMemoryBytes: 1000}}
	for shards, want := range map[int64]int64{1: 940, 2: 470} {
		shard := &report.ProjectedShard{Stats: report.Stats{Keys: 10 / shards, MemoryBytes: 600 / shards}}
		if got := ProjectedCapacity(r, shard).UsedBytes; got != want {
			t.Errorf("one of %d shards uses %d, want %d", shards, got, want)
		}
	}
}
