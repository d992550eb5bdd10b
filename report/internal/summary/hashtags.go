package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

const (
	maxTags     = 1 << 13 // held at once
	maxTagBytes = 128     // a longer tag goes by its start
)

// hashTags finds the heaviest tags among any number. When it is full, it forgets the lighter half.
type hashTags struct {
	byName map[string]*hashTag
	// forgotten marks the slots that have lost a tag. A tag that turns up in one may have been seen before.
	forgotten [keyname.Slots]bool
}

type hashTag struct {
	slot        report.Slot
	approximate bool
	subtotal
}

func (h *hashTags) addKeys(slot report.Slot, name []byte, keys subtotal, approximate bool) {
	tag := h.byName[string(name)]
	if tag == nil {
		if h.byName == nil {
			h.byName = map[string]*hashTag{}
		} else if len(h.byName) == maxTags {
			h.forgetLighterHalf()
		}
		tag = &hashTag{slot: slot, approximate: h.forgotten[slot]}
		h.byName[string(name)] = tag
	}
	tag.add(keys)
	tag.approximate = tag.approximate || approximate
}

func (h *hashTags) forgetLighterHalf() {
	sizes := make([]int64, 0, len(h.byName))
	for _, tag := range h.byName {
		sizes = append(sizes, tag.memoryBytes)
	}
	slices.Sort(sizes)
	median := sizes[len(sizes)/2]
	for name, tag := range h.byName {
		if tag.memoryBytes <= median {
			h.forgotten[tag.slot] = true
			delete(h.byName, name)
		}
	}
}

func (h *hashTags) add(other *hashTags) {
	for _, tag := range h.byName {
		tag.approximate = tag.approximate || other.forgotten[tag.slot]
	}
	for _, name := range other.heaviestFirst() {
		tag := other.byName[name]
		h.addKeys(tag.slot, []byte(name), tag.subtotal, tag.approximate)
	}
	for slot, forgotten := range other.forgotten {
		h.forgotten[slot] = h.forgotten[slot] || forgotten
	}
}

func (h *hashTags) load(rows []report.HashTagStats) {
	for _, row := range rows {
		if name, err := text.Unescape(string(row.Tag)); err == nil && 0 <= row.Slot && row.Slot < keyname.Slots {
			h.addKeys(row.Slot, name, subtotal{row.Keys, row.MemoryBytes}, row.Approximate)
		}
	}
}

func (h *hashTags) heaviestFirst() []string {
	return slices.SortedFunc(maps.Keys(h.byName), func(a, b string) int {
		return cmp.Or(cmp.Compare(h.byName[b].memoryBytes, h.byName[a].memoryBytes), cmp.Compare(a, b))
	})
}

func (h *hashTags) heaviest() []report.HashTagStats {
	names := h.heaviestFirst()
	rows := make([]report.HashTagStats, min(len(names), listedSlots))
	for i := range rows {
		tag := h.byName[names[i]]
		rows[i] = report.HashTagStats{
			Tag: displayTag(names[i]), Slot: tag.slot, Keys: tag.keys, MemoryBytes: tag.memoryBytes, Approximate: tag.approximate,
		}
	}
	return rows
}

// displayTag escapes a tag so that text.Unescape gives it back.
func displayTag(name string) report.Part {
	return report.Part(text.Printable(strings.ReplaceAll(name, `\`, `\\`)))
}
