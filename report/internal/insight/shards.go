package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

func skew(r *report.Report) *Insight {
	if len(r.Sources) < 2 {
		return nil
	}
	shards, folder := Shards(r), SharedFolder(r)
	largest, smallest := &shards[0], &shards[len(shards)-1]
	high, low := Skew(r, largest.MemoryBytes, len(shards)), Skew(r, smallest.MemoryBytes, len(shards))
	if !Uneven(high) && !Uneven(low) {
		return &Insight{Severity: report.SeverityGood, Headline: "The shards are balanced", Detail: text.Say(
			"They hold from ", text.Bytes(smallest.MemoryBytes), " to ", text.Bytes(largest.MemoryBytes), " each.")}
	}
	found := &Insight{Severity: report.SeverityWarning, Headline: fmt.Sprintf("One shard holds %.2f times the average", high)}
	found.Detail = text.Say().Name(strings.TrimPrefix(largest.Name, folder)).Then(" has ", text.Bytes(largest.MemoryBytes))
	empty := slices.DeleteFunc(slices.Clone(shards), func(shard Part) bool { return shard.Keys > 0 })
	if len(empty) == 0 {
		if !Uneven(high) {
			found.Headline = fmt.Sprintf("One shard holds only %.2f times the average", low)
		}
		found.Detail = found.Detail.Then(", and ").Name(strings.TrimPrefix(smallest.Name, folder)).Then(" only ", text.Bytes(smallest.MemoryBytes), ".")
		return found
	}
	const mostNamed = 4
	found.Headline = fmt.Sprintf("%d of %d shards %s empty, and one holds %.2f times the average",
		len(empty), len(shards), text.Plural(int64(len(empty)), "is", "are"), high)
	for i, shard := range First(empty, mostNamed) {
		found.Detail = found.Detail.Then(text.Plural(int64(i+1), ". With no keys: ", ", ")).Name(strings.TrimPrefix(shard.Name, folder))
	}
	if more := len(empty) - mostNamed; more > 0 {
		found.Detail = found.Detail.Then(" and ", text.Count(int64(more)), " more")
	}
	found.Detail = found.Detail.Then(".")
	return found
}

// projectedSkew says how evenly the keys would fall on the shards of --cluster.
func projectedSkew(r *report.Report) *Insight {
	n := len(r.ProjectedShards)
	if n < 2 {
		return nil
	}
	byMemory := func(a, b report.ProjectedShard) int { return cmp.Compare(a.MemoryBytes, b.MemoryBytes) }
	largest, smallest := new(slices.MaxFunc(r.ProjectedShards, byMemory)), slices.MinFunc(r.ProjectedShards, byMemory)
	found := &Insight{
		Severity: report.SeverityGood,
		Headline: fmt.Sprintf("On %d shards, the keys would fall evenly", n),
		Detail:   text.Say("The shards would hold from ", text.Bytes(smallest.MemoryBytes), " to ", text.Bytes(largest.MemoryBytes), " each."),
	}
	high, low := Skew(r, largest.MemoryBytes, n), Skew(r, smallest.MemoryBytes, n)
	if !Uneven(high) && !Uneven(low) {
		return found
	}
	found.Severity = report.SeverityWarning
	if !Uneven(high) {
		found.Headline = fmt.Sprintf("On %d shards, one would hold only %.2f times the average", n, low)
		return found
	}
	found.Headline = fmt.Sprintf("On %d shards, one would hold %.2f times the average", n, high)
	found.Detail = found.Detail.Then(" The heaviest has slots ", SlotRange(largest))
	if parts := Indivisible(r, largest); len(parts) > 0 {
		found.Detail = found.Detail.Then(", where ").Name(parts[0].Name).Then(" alone takes ", text.Bytes(parts[0].MemoryBytes))
	}
	found.Detail = found.Detail.Then(".")
	return found
}

func heavyHashTag(r *report.Report) *Insight {
	if len(r.HashTags) == 0 {
		return nil
	}
	tag := &r.HashTags[0]
	if tag.Keys < 2 || Fraction(tag.MemoryBytes, r.Totals.MemoryBytes) < 0.05 {
		return nil
	}
	slot := fmt.Sprint("slot ", tag.Slot)
	if tag.Hidden {
		slot = "one slot"
	}
	return &Insight{
		Severity: report.SeverityWarning,
		Headline: "One hash tag holds " + text.Share(tag.MemoryBytes, r.Totals.MemoryBytes) + " of memory",
		Detail:   text.Say().Name(string("{"+tag.Tag+"}")).Then(" pins ", text.Counted(tag.Keys, "key"), " to ", slot, ", so no resharding can spread them."),
	}
}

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
