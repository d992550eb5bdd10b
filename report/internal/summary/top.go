package summary

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// maxTopNameBytes bounds the names in all rankings, and with that both memory and the saved report.
const maxTopNameBytes = 24 << 20

// sizeRankings rank the same keys by each measure of size.
type sizeRankings struct {
	memory, valueBytes, elements ranking
}

func newSizeRankings(size int) *sizeRankings {
	return &sizeRankings{newRanking(size), newRanking(size), newRanking(size)}
}

// pairUp calls f with each of s's rankings and other's by the same measure.
func (s *sizeRankings) pairUp(other *sizeRankings, f func(mine, theirs *ranking)) {
	f(&s.memory, &other.memory)
	f(&s.valueBytes, &other.valueBytes)
	f(&s.elements, &other.elements)
}

func (s *sizeRankings) rows() report.Rankings {
	return report.Rankings{Memory: s.memory.rows(), ValueBytes: s.valueBytes.rows(), Elements: s.elements.rows()}
}

// topKeys are all the rankings. The overall ones follow from those by type.
type topKeys struct {
	size      int
	shortened bool // size was lowered to keep within maxTopNameBytes
	byName    map[string]*sizeRankings
	byType    [parser.TypeCount]*sizeRankings // spares the map for all but module types
	idle, hot ranking
	lastDB    int // the highest of any key that has been offered
}

func newTopKeys(size int) *topKeys {
	return &topKeys{size: size, byName: map[string]*sizeRankings{}, idle: newRanking(size), hot: newRanking(size)}
}

func (t *topKeys) ofType(name string) *sizeRankings {
	s := t.byName[name]
	if s == nil {
		s = newSizeRankings(t.size)
		t.byName[name] = s
	}
	return s
}

func (t *topKeys) addKey(k *scan.Key) {
	s := t.byType[k.Type]
	if s == nil {
		s = t.ofType(k.TypeName())
		if k.Type != parser.Module {
			t.byType[k.Type] = s
		}
	}
	high, low := sortWords(k.Key)
	if s.memory.mayAdmit(k.Cost.Bytes, high, low) || s.valueBytes.mayAdmit(k.ValueBytes, high, low) || s.elements.mayAdmit(k.Elements, high, low) ||
		k.DB < t.lastDB || k.Idle >= 0 && t.idle.mayAdmit(k.Idle, high, low) || k.Frequency >= 0 && t.hot.mayAdmit(int64(k.Frequency), high, low) {
		t.consider(s, k)
	}
}

func (t *topKeys) consider(s *sizeRankings, k *scan.Key) {
	if !s.memory.admits(k.Cost.Bytes, k) && !s.valueBytes.admits(k.ValueBytes, k) && !s.elements.admits(k.Elements, k) &&
		(k.Idle < 0 || !t.idle.admits(k.Idle, k)) && (k.Frequency < 0 || !t.hot.admits(int64(k.Frequency), k)) {
		return
	}
	t.lastDB = max(t.lastDB, k.DB)
	ranked := newRankedKey(k.Row(), k.Offset)
	s.memory.offer(entry{k.Cost.Bytes, ranked})
	s.valueBytes.offer(entry{k.ValueBytes, ranked})
	s.elements.offer(entry{k.Elements, ranked})
	if k.Idle >= 0 {
		t.idle.offer(entry{k.Idle, ranked})
	}
	if k.Frequency >= 0 {
		t.hot.offer(entry{int64(k.Frequency), ranked})
	}
}

// pairUp calls f with each of other's rankings, and t's of the same keys.
func (t *topKeys) pairUp(other *topKeys, f func(mine, theirs *ranking)) {
	for name, theirs := range other.byName {
		t.ofType(name).pairUp(theirs, f)
	}
	f(&t.idle, &other.idle)
	f(&t.hot, &other.hot)
}

// follow empties t, and has it gather only the keys that can still enter whole.
func (t *topKeys) follow(whole *topKeys) {
	whole.pairUp(t, func(whole, own *ranking) { own.follow(whole) })
	t.lastDB = whole.lastDB
}

func (t *topKeys) add(other *topKeys) {
	t.shorten(other.size) // past the shorter list, keys could be missing
	t.shortened, t.lastDB = t.shortened || other.shortened, max(t.lastDB, other.lastDB)
	t.pairUp(other, (*ranking).add)
	for t.nameBytes() > maxTopNameBytes {
		t.shorten(t.size / 2)
		t.shortened = true
	}
}

func (t *topKeys) each(f func(*ranking)) { t.pairUp(t, func(r, _ *ranking) { f(r) }) }

func (t *topKeys) shorten(size int) {
	if size < t.size {
		t.size = size
		t.each(func(r *ranking) { r.shorten(size) })
	}
}

func (t *topKeys) nameBytes() (total int) {
	t.each(func(r *ranking) { total += r.nameBytes })
	return total
}

func (t *topKeys) load(top *report.Top) {
	enter := func(r *ranking, rows []report.Key, value func(*report.Key) *int64) {
		for i, row := range rows {
			if v := value(&row); v != nil {
				r.offer(entry{*v, newRankedKey(row, int64(i))})
			}
		}
	}
	for _, saved := range top.ByType {
		s := t.ofType(saved.Type)
		enter(&s.memory, saved.Memory, func(k *report.Key) *int64 { return &k.MemoryBytes })
		enter(&s.valueBytes, saved.ValueBytes, func(k *report.Key) *int64 { return &k.ValueBytes })
		enter(&s.elements, saved.Elements, func(k *report.Key) *int64 { return &k.Elements })
	}
	enter(&t.idle, top.Idle, func(k *report.Key) *int64 { return k.IdleSeconds })
	enter(&t.hot, top.Hot, func(k *report.Key) *int64 { return k.LFUCounter })
}

func (t *topKeys) overall(limit int) report.Rankings {
	all := newSizeRankings(min(limit, t.size))
	for _, s := range t.byName {
		all.pairUp(s, (*ranking).add)
	}
	return all.rows()
}

func (t *topKeys) rows(types []report.TypeStats) report.Top {
	top := report.Top{Rankings: t.overall(t.size), ByType: []report.TypeRankings{}, Idle: t.idle.rows(), Hot: t.hot.rows()}
	for _, row := range types {
		top.ByType = append(top.ByType, report.TypeRankings{Type: row.Type, Rankings: t.ofType(row.Type).rows()})
	}
	return top
}
