package family

import "github.com/rdblens/rdblens/report/internal/keyname"

// A budget bounds a table.
type budget struct {
	bytes int // of its rows, as bytesOf counts them
	rows  int // of its result
}

var defaultBudget = budget{bytes: 3 << 20, rows: 5000}

// bytesOf is about what a row takes, without its payload, which must not change the families.
func bytesOf(s keyname.Shape) int { return 170 + len(s) }

// shrink frees half of the budget. It first folds only where the evidence is
// ample, since the other shapes are better judged when all keys have been seen.
func (t *Table[P]) shrink() {
	fits := func(entries []*entry) bool {
		bytes := 0
		for _, e := range entries {
			bytes += bytesOf(keyname.JoinSegments(e.segments))
		}
		return bytes <= t.budget.bytes/2
	}
	entries := fold(t.entries(), earlyPass)
	if !fits(entries) {
		entries = foldToFit(foldAll(entries), fits)
	}
	before := len(t.rows)
	rows, _ := t.regroup(entries)
	t.rows, t.byShape, t.bytes = nil, map[keyname.Shape]*row[P]{}, 0
	for _, r := range rows {
		if r.Keys > 0 {
			t.add(r)
		}
	}
	t.renewIntake(before)
}

// entries returns what folding needs to know of t's rows.
func (t *Table[P]) entries() []*entry {
	entries := make([]*entry, len(t.rows))
	for i, r := range t.rows {
		entries[i] = &entry{
			segments: r.shape.Segments(), keys: r.Keys, memory: r.MemoryBytes, types: r.types, topKeys: r.topShare * float64(r.Keys),
		}
	}
	return entries
}

// regroup sums t's rows into a new one for each entry, and returns the routes to
// those. Each row goes where the routes lead it, so they tell which row has any key.
func (t *Table[P]) regroup(entries []*entry) ([]*row[P], *trie) {
	rows, routes := make([]*row[P], len(entries)), newTrie()
	for i, e := range entries {
		rows[i] = &row[P]{shape: keyname.JoinSegments(e.segments), topShare: e.topKeys / float64(max(e.keys, 1)), late: true}
		rows[i].approximate = e.forced
		routes.insert(rows[i].shape, i, false)
	}
	for _, from := range t.rows {
		into := rows[routes.find([]byte(from.shape))]
		into.late = into.late && from.late
		t.merge(&into.sum, &from.sum)
	}
	return rows, routes
}
