package summary

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// listedSlots is how many slots and hash tags a report lists.
const listedSlots = 20

// A run is consecutive keys of one slot and one hash tag. Cluster dumps are often sorted by slot.
type run struct {
	slot     report.Slot
	tagEnd   int // in runs.tags; the tag starts where the last run's ends
	expiring int64
	subtotal
}

// runs gather where the keys of one batch lie in a cluster.
type runs struct {
	list    []run
	tags    []byte
	lastTag []byte
}

func (r *runs) addKey(k *scan.Key) {
	slot, tag := keyname.Slot(k.Key), keyname.HashTag(k.Key)
	tag = tag[:min(len(tag), maxTagBytes)]
	if len(r.list) == 0 || r.list[len(r.list)-1].slot != slot || !bytes.Equal(tag, r.lastTag) {
		r.tags = append(r.tags, tag...)
		r.lastTag = r.tags[len(r.tags)-len(tag):]
		r.list = append(r.list, run{slot: slot, tagEnd: len(r.tags)})
	}
	last := &r.list[len(r.list)-1]
	last.add(subtotal{1, k.Cost.Bytes})
	last.expiring += scan.OneIf(k.Expires)
}

// slotSums sum keys by slot and by hash tag.
type slotSums struct {
	counts      [keyname.Slots]memory.Count
	memoryBytes [keyname.Slots]int64
	tags        hashTags
}

// moveTo empties r into s.
func (r *runs) moveTo(s *slotSums) {
	tagStart := 0
	for _, run := range r.list {
		s.counts[run.slot].Keys += run.keys
		s.counts[run.slot].Expiring += run.expiring
		s.memoryBytes[run.slot] += run.memoryBytes
		if run.tagEnd > tagStart {
			s.tags.addKeys(run.slot, r.tags[tagStart:run.tagEnd], run.subtotal, false)
		}
		tagStart = run.tagEnd
	}
	r.list, r.tags = r.list[:0], r.tags[:0]
}

func (s *slotSums) add(other *slotSums) {
	for slot := range s.counts {
		s.counts[slot].Keys += other.counts[slot].Keys
		s.memoryBytes[slot] += other.memoryBytes[slot]
	}
	s.tags.add(&other.tags)
}

// load has only each report's heaviest slots to go by. That is enough, since a slot lies on one shard.
func (s *slotSums) load(r *report.Report) {
	for _, row := range r.Slots {
		if 0 <= row.Slot && row.Slot < keyname.Slots {
			s.counts[row.Slot].Keys += row.Keys
			s.memoryBytes[row.Slot] += row.MemoryBytes
		}
	}
	s.tags.load(r.HashTags)
}

func (s *slotSums) heaviestSlots() []report.SlotStats {
	rows := []report.SlotStats{}
	for slot, count := range s.counts {
		if count.Keys > 0 {
			rows = append(rows, report.SlotStats{Slot: report.Slot(slot), Keys: count.Keys, MemoryBytes: s.memoryBytes[slot]})
		}
	}
	slices.SortStableFunc(rows, func(a, b report.SlotStats) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	return slices.Clone(rows[:min(len(rows), listedSlots)])
}
