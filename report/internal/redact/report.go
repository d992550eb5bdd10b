package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/values"
)

func (n *Names) regroupReport(r *report.Report) {
	r.Families = report.SumAlike(r.Families, familyPattern, mergeFamily)
	for i := range r.Families {
		f := &r.Families[i]
		f.Group = f.Group && slices.Contains(r.Settings.Groups, f.Pattern)
	}
	library.Label(r.Families) // anew, so that a label tells nothing of hidden text
	r.Prefixes = family.Arrange(r.Families, r.Settings.Separator)
	r.GoneFamilies = regroupGone(r.GoneFamilies)
	n.hashTags(r.HashTags)
	n.slots(r)
}

func mergeFamily(f, other *report.Family) {
	f.Values = values.Blend(f.Values, f.ValueBytes, other.Values, other.ValueBytes)
	f.Add(&other.Stats)
	f.Approximate = f.Approximate || other.Approximate
	f.Group = false
	f.FoldedSegments = union(f.FoldedSegments, other.FoldedSegments)
	f.Types = union(f.Types, other.Types)
	f.LiveSlackBytes += other.LiveSlackBytes
	f.LargestKeyBytes = max(f.LargestKeyBytes, other.LargestKeyBytes)
	if f.Before == nil || other.Before == nil {
		f.Before = nil
		return
	}
	f.Before = new(*f.Before)
	f.Before.Add(other.Before)
}

func regroupGone(families []report.GoneFamily) []report.GoneFamily {
	families = report.SumAlike(families, func(f *report.GoneFamily) report.Pattern { return f.Pattern }, func(into, from *report.GoneFamily) {
		into.Add(&from.Stats)
		into.Approximate = into.Approximate || from.Approximate
	})
	slices.SortFunc(families, func(a, b report.GoneFamily) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Pattern, b.Pattern))
	})
	return families
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (n *Names) hashTags(tags []report.HashTagStats) {
	for i := range tags {
		if strings.Contains(string(tags[i].Tag), "*") { // also in a merged report, whose tags were hidden before
			tags[i].Slot, tags[i].Hidden = 0, true
		}
	}
	slices.SortStableFunc(tags, func(a, b report.HashTagStats) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Tag, b.Tag), cmp.Compare(b.Keys, a.Keys))
	})
}

// slots drops what would tell the slot of a hidden key, which is 14 bits of its name. A heavy key makes its slot and its shard stand out.
func (n *Names) slots(r *report.Report) {
	const (
		mostWideShards = 16   // a range of slots then tells at most 4 bits
		leastShare     = 0.05 // of the average shard, for a key to stand out in it
	)
	shown := map[report.Slot]bool{}
	heaviestHidden := int64(-1)
	note := func(slot report.Slot, memoryBytes int64, hidden bool) {
		if hidden {
			heaviestHidden = max(heaviestHidden, memoryBytes)
		} else {
			shown[slot] = true
		}
	}
	for _, k := range r.Top.Memory {
		note(k.Slot, k.MemoryBytes, k.KeyHidden)
	}
	for _, tag := range r.HashTags {
		note(tag.Slot, tag.MemoryBytes, tag.Hidden)
	}
	if n.level == Mask && heaviestHidden < 0 {
		return
	}
	r.Slots = slices.DeleteFunc(r.Slots, func(s report.SlotStats) bool { return !shown[s.Slot] })
	shards := len(r.ProjectedShards)
	if n.level == Mask && (shards <= mostWideShards || insight.Skew(r, heaviestHidden, shards) < leastShare) {
		return
	}
	for i, shard := range r.ProjectedShards {
		r.ProjectedShards[i] = report.ProjectedShard{Hidden: true, Stats: shard.Stats}
	}
	slices.SortFunc(r.ProjectedShards, func(a, b report.ProjectedShard) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(b.Keys, a.Keys), cmp.Compare(b.DumpBytes, a.DumpBytes))
	})
}
