package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// keyTable lists keys in the order given. The first few big ones say what to do about them.
func (b *reportBuilder) keyTable(keys []report.Key, advised int) *Table {
	t := &Table{NameTitle: "Key", Code: true, Columns: []Column{
		MemoryColumn, {Title: "Share", Drop: 3, Sum: SumOfShares},
		{Title: "Elements", Sum: SumOfCounts}, {Title: "Value", Drop: 2, Sum: SumOfBytes}, {Title: "TTL", Drop: 1},
		{Title: "Type", Words: true}, {Title: "Encoding", Words: true, Drop: 5}, {Title: "DB"}, {Title: "Shard", Words: true, Drop: 4},
	}}
	savedAt := make(map[report.Shard]*time.Time)
	for _, s := range b.Sources {
		savedAt[report.Shard(s.Name)] = s.SavedAt
	}
	for i := range keys {
		k := &keys[i]
		row := t.Add(text.KeyName(k), Bytes(k.MemoryBytes), Share(k.MemoryBytes, b.Totals.MemoryBytes),
			Count(k.Elements), Bytes(k.ValueBytes), ttlCell(k, savedAt[k.Source]),
			Text(k.Type), Text(k.Encoding), b.databaseCell(k), b.shardCell(k))
		row.Big, row.Command, row.Family = k.Big, b.commands.Show(k), b.familyOf(k)
		if k.Big && advised > 0 {
			row.Note = insight.SplitAdvice(k, b.Settings.Big, b.Settings.Separator)
			advised--
		}
	}
	return t
}

// familyFinder returns a function that names the row that counts a key: the first group that fits it, or else the narrowest family.
func familyFinder(r *report.Report) func(*report.Key) string {
	var patterns []report.Pattern
	for i := range r.Families {
		patterns = append(patterns, r.Families[i].Pattern)
	}
	slices.SortFunc(patterns, keyname.NarrowerFirst)
	var names []string
	var compiled []*keyname.Pattern
	for _, pattern := range slices.Concat(r.Settings.Groups, patterns) {
		if p, err := keyname.CompilePattern(pattern, r.Settings.Separator); err == nil {
			names, compiled = append(names, string(cmp.Or(pattern, text.EmptyName))), append(compiled, p)
		}
	}
	matcher := keyname.NewMatcher(compiled)
	return func(k *report.Key) string {
		if first := matcher.First(k.Name()); first >= 0 {
			return names[first]
		}
		return ""
	}
}

// largestKeys is the ranking by memory, with a remainder for every other key.
func (b *reportBuilder) largestKeys() Section {
	keys := insight.First(b.Top.Memory, b.keys)
	t := b.keyTable(keys, b.advisedKeys)
	b.addOtherKeys(t, keys)
	return t.Section("Largest keys", "")
}

// addOtherKeys ends a table of keys with the sums of all the others.
func (b *reportBuilder) addOtherKeys(t *Table, keys []report.Key) {
	if len(keys) == 0 {
		return
	}
	rest := b.Totals
	for i := range keys {
		k := &keys[i]
		rest.Add(&report.Stats{Keys: -1, MemoryBytes: -k.MemoryBytes, Elements: -k.Elements, ValueBytes: -k.ValueBytes})
	}
	t.AddRemainder(rest.Keys, "key", "keys", Bytes(rest.MemoryBytes), Share(rest.MemoryBytes, b.Totals.MemoryBytes),
		Count(rest.Elements), Bytes(rest.ValueBytes))
}

// otherLargeKeys holds the keys that lead by elements or value size, but are not among largestKeys.
func (b *reportBuilder) otherLargeKeys() Section {
	few := (b.keys + 1) / 2
	largest := insight.First(b.Top.Memory, b.keys)
	shown := make(map[keyIdentity]bool)
	for i := range largest {
		shown[identityOf(&largest[i])] = true
	}
	others := interleaveKeys(math.MaxInt, insight.First(b.Top.Elements, few), insight.First(b.Top.ValueBytes, few))
	others = slices.DeleteFunc(others, func(k report.Key) bool { return shown[identityOf(&k)] })
	return b.keyTable(others, 0).Section("Also large, by elements or value", "")
}

// mergedRankings has the leaders of every ranking by size, so that sorting a column or searching for a type finds them.
func (b *reportBuilder) mergedRankings() Section {
	rankings := [][]report.Key{b.Top.Memory, b.Top.ValueBytes, b.Top.Elements}
	for _, t := range b.Top.ByType {
		rankings = append(rankings, t.Memory, t.ValueBytes, t.Elements)
	}
	keys := interleaveKeys(b.keys, rankings...)
	slices.SortStableFunc(keys, func(a, b report.Key) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	t := b.keyTable(keys, len(keys))
	b.addOtherKeys(t, keys)
	return linked("Keys", t.Section("Largest keys", "the leaders by memory, value size and elements, overall and in each type"))
}

// A keyIdentity tells rows apart even if their names were cut. Keys with hidden names may share one.
type keyIdentity struct {
	source, name     string
	db, slot         int
	memory, elements int64
}

func identityOf(k *report.Key) keyIdentity {
	return keyIdentity{string(k.Source), k.Key, k.DB, int(k.Slot), k.MemoryBytes, k.Elements}
}

// interleaveKeys takes the leader of each ranking, then each runner-up, and so on, until it has n different keys.
func interleaveKeys(n int, rankings ...[]report.Key) (keys []report.Key) {
	type occurrence struct {
		keyIdentity
		ranking int
	}
	taken, met := make(map[keyIdentity]int), make(map[occurrence]int)
	for place, more := 0, true; more; place++ {
		more = false
		for i, ranking := range rankings {
			if place >= len(ranking) || len(keys) == n {
				continue
			}
			// Within one ranking, every row is another key.
			id := identityOf(&ranking[place])
			met[occurrence{id, i}]++
			if met[occurrence{id, i}] > taken[id] {
				taken[id]++
				keys = append(keys, ranking[place])
			}
			more = true
		}
	}
	return keys
}

func (b *reportBuilder) idlestKeys() Section {
	t := b.usageTable("Idle", b.Top.Idle, text.Seconds, func(k *report.Key) *int64 { return k.IdleSeconds })
	section := t.Section("Idlest keys", "")
	section.Narrow = !b.page // where it is long, and has a search box
	return section
}

func (b *reportBuilder) hottestKeys() Section {
	t := b.usageTable("LFU", b.Top.Hot, text.Count, func(k *report.Key) *int64 { return k.LFUCounter })
	return t.Section("Hottest keys", "the LFU counter is logarithmic, and stops at 255")
}

// usageTable lists keys by how much they are used.
func (b *reportBuilder) usageTable(measure string, keys []report.Key, format func(int64) string, usage func(*report.Key) *int64) *Table {
	t := &Table{NameTitle: "Key", Code: true, Columns: []Column{
		{Title: measure}, MemoryColumn, {Title: "Type", Words: true, Drop: 1}, {Title: "DB"}, {Title: "Shard", Words: true, Drop: 2},
	}}
	for i := range insight.First(keys, b.usedKeys) {
		k := &keys[i]
		var used Cell
		if n := usage(k); n != nil {
			used = Cell{Text: format(*n), Value: *n}
		}
		row := t.Add(text.KeyName(k), used, Bytes(k.MemoryBytes), Text(k.Type), b.databaseCell(k), b.shardCell(k))
		row.Big, row.Family = k.Big, b.familyOf(k)
	}
	return t
}

// ttlCell is the time that a key had left when it was saved. If that moment is unknown, it is the day of expiry.
func ttlCell(k *report.Key, savedAt *time.Time) Cell {
	if k.ExpiresAtMs == nil {
		return Cell{Text: "none", Value: math.MaxInt64}
	}
	if savedAt == nil {
		return Cell{Text: text.Day(time.UnixMilli(*k.ExpiresAtMs)), Value: *k.ExpiresAtMs}
	}
	if *k.ExpiresAtMs < savedAt.UnixMilli() {
		return Cell{Text: "expired", Value: -1, Tone: Warn}
	}
	left := *k.ExpiresAtMs/1000 - savedAt.Unix()
	return Cell{Text: text.Seconds(left), Value: left}
}

// databaseCell is empty if every key is in database 0.
func (b *reportBuilder) databaseCell(k *report.Key) Cell {
	if k.DB == 0 && len(b.Databases) <= 1 {
		return Cell{}
	}
	return Cell{Text: fmt.Sprint(k.DB), Value: int64(k.DB)}
}

func (b *reportBuilder) shardCell(k *report.Key) Cell {
	if len(b.Sources) <= 1 {
		return Cell{}
	}
	// Shards' paths differ towards their end.
	const longest = 24
	name := []rune(text.Printable(strings.TrimPrefix(string(k.Source), insight.SharedFolder(b.Report))))
	if len(name) > longest && !b.page {
		name = append([]rune("…"), name[len(name)-longest+1:]...)
	}
	return Cell{Text: string(name)}
}
