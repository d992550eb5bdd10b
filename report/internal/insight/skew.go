package insight

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// Skew returns the memory of one of so many shards as a multiple of the average.
func Skew(r *report.Report, memoryBytes int64, shards int) float64 {
	return Fraction(memoryBytes, r.Totals.MemoryBytes) * float64(shards)
}

// Uneven says whether a shard of this skew stands out, as too heavy or too light.
func Uneven(skew float64) bool {
	const tolerance = 0.15
	return skew >= 1+tolerance || skew <= 1-tolerance
}

// SlotRange names a projected shard.
func SlotRange(shard *report.ProjectedShard) string {
	if shard.Hidden {
		return "hidden"
	}
	return strconv.Itoa(int(shard.FirstSlot)) + "-" + strconv.Itoa(int(shard.LastSlot))
}

// Indivisible lists the keys and hash tags that weigh on a projected shard, the heaviest first. No resharding can spread one.
// It draws on the report's rankings, since what tips a shard is among the heaviest of all.
func Indivisible(r *report.Report, shard *report.ProjectedShard) (parts []Part) {
	const leastShare = 0.05 // of the average shard
	weighs := func(slot report.Slot, memoryBytes int64) bool {
		return !shard.Hidden && shard.FirstSlot <= slot && slot <= shard.LastSlot && Skew(r, memoryBytes, len(r.ProjectedShards)) >= leastShare
	}
	tagSlots := map[int]bool{}
	for _, tag := range r.HashTags {
		name, _ := text.Unescape(string(tag.Tag))
		// A hidden tag has lost its slot, and no longer hashes to it.
		if tag.Keys > 1 && weighs(tag.Slot, tag.MemoryBytes) && (tag.Slot != 0 || keyname.Slot(name) == 0) {
			parts = append(parts, Part{string("{" + tag.Tag + "}"), report.Stats{Keys: tag.Keys, MemoryBytes: tag.MemoryBytes}})
			tagSlots[int(tag.Slot)] = true
		}
	}
	for i := range r.Top.Memory {
		k := &r.Top.Memory[i]
		underTag := tagSlots[int(k.Slot)] && keyname.HashTag(k.Name()) != nil
		if weighs(k.Slot, k.MemoryBytes) && !k.KeyHidden && !underTag {
			parts = append(parts, Part{text.Quote(k.Name()), report.Stats{Keys: 1, MemoryBytes: k.MemoryBytes}})
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	return parts
}
