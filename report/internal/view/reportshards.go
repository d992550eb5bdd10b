package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// shardList has the largest shard first, and is empty for a single dump.
func (b *reportBuilder) shardList() Section {
	t := &Table{NameTitle: "Shard", Code: true, Columns: sizeColumns([]Column{
		{Title: "Skew"}, {Title: "Full"}, {Title: "Used memory", Drop: 2},
		{Title: "Server", Words: true, Drop: 3}, {Title: "Saved", Words: true, Drop: 4}, {Title: "State", Words: true},
	}...)}
	aside, folder := "skew is memory as a multiple of the average", insight.SharedFolder(b.Report)
	if folder != "" {
		aside = "in " + text.Clip(folder, 100) + "; " + aside
	}
	if len(b.Sources) > 1 {
		shards := slices.SortedStableFunc(slices.Values(b.Sources), func(a, b report.Source) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
		shown, rest := splitRows(shards, b.shards)
		for i := range shown {
			t.Add(strings.TrimPrefix(shown[i].Name, folder), b.shardCells(&shown[i])...)
		}
		sum := insight.Sum(insight.Shards(b.Report)[len(shown):])
		t.AddRemainder(int64(len(rest)), "shard", "shards", b.sizeCells(sum.MemoryBytes, sum.Keys)...)
	}
	return linked("Shards", t.Section("Shards", aside))
}

func (b *reportBuilder) shardCells(s *report.Source) []Cell {
	var used, saved, state Cell
	if s.UsedMemory != nil {
		used = Bytes(*s.UsedMemory)
	}
	if s.SavedAt != nil {
		saved.Text = text.Minute(*s.SavedAt)
	}
	if !s.Complete {
		state = Cell{Text: "incomplete", Tone: Bad}
	}
	return b.sizeCells(s.MemoryBytes, s.Keys, b.skewCell(s.MemoryBytes, len(b.Sources)), fullCell(insight.Capacity(b.Report, s)),
		used, Text(serverOf(s)), saved, state)
}

func (b *reportBuilder) slots() Section {
	t := &Table{NameTitle: "Slot", Columns: sizeColumns()}
	for _, s := range insight.First(b.Slots, b.few) {
		t.Add(fmt.Sprint(s.Slot), b.sizeCells(s.MemoryBytes, s.Keys)...)
	}
	return narrow(t.Section("Heaviest slots", ""))
}

func (b *reportBuilder) hashTags() Section {
	t := &Table{NameTitle: "Tag", Code: true, Columns: sizeColumns(Column{Title: "Slot", Drop: 1})}
	aside := ""
	for _, tag := range insight.First(b.HashTags, b.few) {
		var slot Cell
		if !tag.Hidden {
			slot = Cell{Text: fmt.Sprint(tag.Slot), Value: int64(tag.Slot)}
		}
		row := t.Add(string("{"+tag.Tag+"}"), b.sizeCells(tag.MemoryBytes, tag.Keys, slot)...)
		if tag.Approximate {
			markApproximate(row)
			aside = "~ may be short"
		}
	}
	return narrow(t.Section("Heaviest hash tags", aside))
}

// projectedShards shows how the keys would fall on the shards of --cluster, the heaviest first if not all fit.
func (b *reportBuilder) projectedShards() Section {
	const mostNamed = 3
	t := &Table{NameTitle: "Slots", Columns: sizeColumns(Column{Title: "Skew"}, Column{Title: "Full"}, Column{Title: "Big", Drop: 1})}
	shards := slices.Clone(b.ProjectedShards)
	shown, rest := splitRows(shards, max(b.shards, 16))
	if len(rest) > 0 {
		slices.SortStableFunc(shards, func(a, b report.ProjectedShard) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	}
	for i := range shown {
		shard := &shown[i]
		row := t.Add(insight.SlotRange(shard), b.sizeCells(shard.MemoryBytes, shard.Keys,
			b.skewCell(shard.MemoryBytes, len(shards)), fullCell(insight.ProjectedCapacity(b.Report, shard)), bigCell(shard.BigKeys))...)
		var heavy []string
		for _, part := range insight.First(insight.Indivisible(b.Report, shard), mostNamed) {
			size := text.Bytes(part.MemoryBytes)
			if part.Keys > 1 {
				size += " in " + text.Counted(part.Keys, "key")
			}
			heavy = append(heavy, text.Clip(part.Name, LongestCell)+" ("+size+")")
		}
		if heavy != nil {
			row.Note = "holds " + strings.Join(heavy, ", ")
		}
	}
	var sum report.Stats
	for i := range rest {
		sum.Add(&rest[i].Stats)
	}
	t.AddRemainder(int64(len(rest)), "shard", "shards", b.sizeCells(sum.MemoryBytes, sum.Keys)...)
	section := t.Section("On "+text.Counted(int64(len(shards)), "shard"), "with the slots divided as redis-cli --cluster create does")
	for _, w := range b.Warnings {
		if w.Code == report.WarningClusterDatabases {
			section.Blocks = append(section.Blocks, Paragraph{Lead: "Warning", Tone: Warn, Text: text.Say(text.Clip(w.Message, LongestName), ".")})
			break
		}
	}
	return linked("Cluster", section)
}

func (b *reportBuilder) skewCell(memoryBytes int64, shards int) Cell {
	skew := insight.Skew(b.Report, memoryBytes, shards)
	cell := Cell{Text: fmt.Sprintf("%.2f×", skew), Value: memoryBytes}
	if insight.Uneven(skew) {
		cell.Tone = Warn
	}
	return cell
}

// fullCell is empty if there is no limit.
func fullCell(c *report.Capacity) Cell {
	if c == nil {
		return Cell{}
	}
	return Cell{Text: text.Share(c.UsedBytes, c.MaxMemoryBytes), Value: int64(1e6 * insight.Fullness(c)), Tone: toneOf(insight.CapacitySeverity(c))}
}
