package family

import (
	"maps"
	"reflect"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestAlign(t *testing.T) {
	before, after := newKeyspace(), newKeyspace()
	avatar := func(k *keyspace) func(int) string {
		return func(int) string { return "profile:" + k.word() + ":avatar" }
	}
	before.add("", 40, avatar(before)) // too few to fold
	after.add("", 400, avatar(after))
	before.add("", 400, func(int) string { return "bio:" + before.word() })
	after.add("", 400, func(int) string { return "bio:" + after.word() })
	after.addOne("bio:whale", 9<<20) // it may have been among the others
	before.add("", 8, numbered("db:shard%d:state"))
	after.add("", 32, numbered("db:shard%d:state"))
	before.add("", 30, numbered("old:%d"))
	after.add("", 50, numbered("promo:%d"))
	for _, k := range []*keyspace{before, after} {
		k.add("", 900, func(int) string { return k.word() + ":" + k.word() })
	}

	got := map[string][2]int64{}
	for _, p := range Align(newTable(t, plain).fill(before.keys).families(), newTable(t, plain).fill(after.keys).families(), ":") {
		got[string(p.Pattern)] = [2]int64{p.Before.Keys, p.After.Keys}
	}
	want := map[string][2]int64{
		"profile:*:avatar": {40, 400}, "db:shard*:state": {8, 32}, "old:*": {30, 0}, "promo:*": {0, 50}, "*:*": {900, 900},
		"bio:*": {400, 401},
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAlignComparesAnApproximateRowWithTheBroaderOne(t *testing.T) {
	row := func(pattern string, keys int64, approximate bool, folded ...int) report.Family {
		return report.Family{Pattern: report.Pattern(pattern), Approximate: approximate, FoldedSegments: folded, Stats: report.Stats{Keys: keys}}
	}
	before := []report.Family{row("t:*:*", 1000, false, 1), row("t:large:*", 43, true), row("lone:*", 5, true)}
	after := []report.Family{row("t:*:*", 928, false, 1), row("t:large:*", 115, false), row("lone:*", 9, false)}
	want := []Pair{
		{"t:*:*", false, report.Stats{Keys: 1043}, report.Stats{Keys: 1043}, []report.Pattern{"t:*:*", "t:large:*", "t:*:*", "t:large:*"}},
		{"lone:*", true, report.Stats{Keys: 5}, report.Stats{Keys: 9}, []report.Pattern{"lone:*", "lone:*"}},
	}
	if got := Align(before, after, ":"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
