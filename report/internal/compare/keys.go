package compare

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// listedKeys are what one report tells of single keys.
type listedKeys struct {
	rows map[keyIdentity]*report.Key
	// all says that a key without a row does not exist. Otherwise its memory is at most ceiling.
	all     bool
	ceiling int64
}

// A keyIdentity leaves out the source, since keys move between shards and backups are named by date.
type keyIdentity struct {
	db     int
	name   string
	length int64
}

func newListedKeys(r *report.Report) listedKeys {
	l := listedKeys{
		rows:    map[keyIdentity]*report.Key{},
		all:     r.Complete && int64(len(r.Top.Memory)) >= r.Totals.Keys,
		ceiling: math.MaxInt64,
	}
	if n := len(r.Top.Memory); r.Complete && n > 0 {
		l.ceiling = r.Top.Memory[n-1].MemoryBytes
	}
	for _, list := range r.Top.Lists() {
		for i := range list {
			row := &list[i]
			if row.KeyHidden {
				continue // its name no longer tells it from others
			}
			id := keyIdentity{row.DB, string(row.Name()), row.KeyLength}
			// Where several shards have a name, the largest stands for it.
			if known := l.rows[id]; known == nil || row.MemoryBytes > known.MemoryBytes {
				l.rows[id] = row
			}
		}
	}
	return l
}

// excess returns the least by which a row of the other side exceeds the same key here, where it has no row.
func (l *listedKeys) excess(row *report.Key) int64 {
	if l.all {
		return row.MemoryBytes
	}
	return max(0, row.MemoryBytes-l.ceiling)
}

// diffKeys lists the keys that are certain to have changed. So it leaves out
// one that larger keys pushed off a top list, or that moved up as they went.
func diffKeys(before, after *report.Report) []report.KeyChange {
	changes := []report.KeyChange{}
	if after.Settings.Redacted {
		return changes // every name is hidden, though early reports do not mark them so
	}
	add := func(status report.Status, growth int64, was, is *report.Key) {
		if growth == 0 {
			return
		}
		row := cmp.Or(is, was)
		changes = append(changes, report.KeyChange{DB: row.DB, KeyName: row.KeyName, Status: status, GrowthBytes: growth, Before: was, After: is})
	}
	earlier, later := newListedKeys(before), newListedKeys(after)
	for id, is := range later.rows {
		switch was := earlier.rows[id]; {
		case was != nil:
			add(direction(is.MemoryBytes-was.MemoryBytes), is.MemoryBytes-was.MemoryBytes, was, is)
		case earlier.all:
			add(report.StatusNew, earlier.excess(is), nil, is)
		default:
			add(report.StatusEntered, earlier.excess(is), nil, is)
		}
	}
	for id, was := range earlier.rows {
		switch {
		case later.rows[id] != nil:
		case later.all:
			add(report.StatusGone, -later.excess(was), was, nil)
		default:
			add(report.StatusLeft, -later.excess(was), was, nil)
		}
	}
	slices.SortFunc(changes, compareKeyChanges)
	return changes
}

func compareKeyChanges(a, b report.KeyChange) int {
	x, y := cmp.Or(a.After, a.Before), cmp.Or(b.After, b.Before)
	return cmp.Or(largerChange(a.GrowthBytes, b.GrowthBytes),
		cmp.Compare(x.DB, y.DB), bytes.Compare(x.Name(), y.Name()), cmp.Compare(x.KeyLength, y.KeyLength),
		cmp.Compare(a.Status, b.Status), redact.CompareKeys(x, y), redact.CompareKeys(cmp.Or(a.Before, x), cmp.Or(b.Before, y)))
}
