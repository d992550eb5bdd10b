package aof

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A Selection picks writes. The zero Selection picks all.
type Selection struct {
	Commands []string // such as DEL, in any case
	DBs      []int
	// Names tests the database and name of each key. A command with no key, such as FLUSHALL, may change any, so it passes.
	Names scan.Tests
}

// A SelectedWrite is borrowed until the next.
type SelectedWrite struct {
	report.Write
	bytes   int64
	changed []dbKey // those of its keys that it changes, and that are selected
}

type dbKey struct {
	db   int
	name string
}

// Writes passes on the selected writes in order. It leaves out a base of commands, which only states what the keys held.
// With Partial, it returns the damage that ends them.
func (l *Log) Writes(ctx context.Context, s Selection, each func(*SelectedWrite) error) error {
	w, tested := SelectedWrite{Write: report.Write{Source: l.options.Name}}, scan.Key{Entry: &parser.Entry{}}
	for c := newCursor(ctx, l.files); c.position < l.end; {
		if err := c.next(); err != nil {
			return l.changed(err)
		}
		w.Number, w.Stamp, w.DB, w.Command, w.bytes = c.number, c.stamp, c.db, c.name(), c.bytes
		w.Keys, w.changed = w.Keys[:0], w.changed[:0]
		if c.number == 0 || len(s.Commands) > 0 && !slices.ContainsFunc(s.Commands, c.isCalled) {
			continue
		}
		isSelected := len(s.DBs) == 0 || slices.Contains(s.DBs, c.db) || c.rule.name != "FLUSHDB"
		if c.rule.keys != nil {
			w.Keys, isSelected = c.rule.keys(w.Keys, c.words), len(s.Names) == 0
		}
		for i, name := range w.Keys {
			tested.DB, tested.Key = c.dbOfKey(i), append(tested.Key[:0], name...)
			if slices.ContainsFunc(s.Names, func(test scan.Test) bool { return !test(&tested) }) {
				continue
			}
			if isSelected = true; c.rule.target.includes(i) {
				w.changed = append(w.changed, dbKey{tested.DB, name})
			}
		}
		if c.rule.name == "MOVE" { // whose key is there for each of its databases
			w.Keys = w.Keys[:1]
		}
		if !isSelected {
			continue
		}
		if err := each(&w); err != nil {
			return err
		}
	}
	return l.damage
}

// isCalled takes a command's name with or without its subcommand.
func (w *write) isCalled(name string) bool {
	return strings.EqualFold(name, w.words[0]) || strings.EqualFold(name, w.name())
}

func (w *write) dbOfKey(i int) int {
	if i == 1 && w.rule.otherDB != nil {
		if db, ok := parseDB(w.rule.otherDB(w.words)); ok {
			return db
		}
	}
	return w.db
}

// A Summary sums writes. It counts each key exactly, in temporary files if there are many. The caller must close it.
type Summary struct {
	first, last int64
	commands    map[string]*report.WriteSums
	files       spool.Set
	keys        *spool.Partitions // of db bytes name
	buffer      []byte
}

// NewSummary returns an empty Summary.
func NewSummary() *Summary {
	s := &Summary{commands: map[string]*report.WriteSums{}}
	s.keys = s.files.NewPartitions(8 << 20)
	return s
}

// Close removes the temporary files.
func (s *Summary) Close() error { return s.files.Close() }

// Add counts one write.
func (s *Summary) Add(w *SelectedWrite) error {
	const mostCommands = 1000 // no server has so many, but a damaged log may
	if w.Stamp > 0 {
		s.first, s.last = min(cmp.Or(s.first, w.Stamp), w.Stamp), max(s.last, w.Stamp)
	}
	name := w.Command
	if s.commands[name] == nil && len(s.commands) >= mostCommands {
		name = unknownCommand
	}
	if s.commands[name] == nil {
		s.commands[name] = new(report.WriteSums)
	}
	s.commands[name].Add(&report.WriteSums{Writes: 1, Bytes: w.bytes})
	for _, k := range w.changed {
		s.buffer = append(appendNumbers(s.buffer[:0], uint64(w.bytes)/uint64(len(w.changed)), uint64(k.db)), k.name...)
		s.keys.Add(key{space(k.db), k.name}.hash(), s.buffer)
	}
	return s.files.Err()
}

type keySums struct {
	dbKey
	report.WriteSums
}

func mostWritesFirst(a, b *report.WriteSums) int {
	return cmp.Or(cmp.Compare(b.Writes, a.Writes), cmp.Compare(b.Bytes, a.Bytes))
}

// Result returns the sums, with the top most written keys. It also returns the families by their numbers of keys, which hiding goes by.
func (s *Summary) Result(o family.Options, top int) (*report.WriteSummary, []report.Family, error) {
	table, err := family.NewTable(o, (*report.WriteSums).Add)
	if err != nil {
		return nil, nil, err
	}
	hottest := scan.NewTop(top, func(a, b keySums) int {
		return cmp.Or(mostWritesFirst(&a.WriteSums, &b.WriteSums), cmp.Compare(a.db, b.db), cmp.Compare(a.name, b.name))
	})
	buffer, oneKey := table.NewBuffer(), report.Stats{Keys: 1}
	for part := range s.keys.All() {
		for keys := range slices.Chunk(sumsOfKeys(part), 16<<10) {
			for _, k := range keys {
				hottest.Offer(k)
				buffer.Add([]byte(k.name), parser.String, &oneKey).Add(&k.WriteSums)
			}
			s.files.Fail(table.Commit(buffer))
		}
	}
	families := table.Result(false)

	r := &report.WriteSummary{SchemaVersion: report.SchemaVersion, Commands: []report.CommandWrites{}, Families: []report.FamilyWrites{}, Keys: []report.KeyWrites{}}
	if s.first > 0 {
		r.First, r.Last = new(time.Unix(s.first, 0).UTC()), new(time.Unix(s.last, 0).UTC())
	}
	for _, name := range slices.Sorted(maps.Keys(s.commands)) {
		r.Commands = append(r.Commands, report.CommandWrites{Command: name, WriteSums: *s.commands[name]})
		r.Totals.Add(s.commands[name])
	}
	slices.SortStableFunc(r.Commands, func(a, b report.CommandWrites) int { return mostWritesFirst(&a.WriteSums, &b.WriteSums) })
	for i, f := range families.Families {
		r.Families = append(r.Families, report.FamilyWrites{Pattern: f.Pattern, Keys: f.Keys, WriteSums: families.Payloads[i]})
	}
	for _, k := range hottest.Sorted() {
		r.Keys = append(r.Keys, report.KeyWrites{DB: k.db, KeyName: scan.NameOf([]byte(k.name)), WriteSums: k.WriteSums})
	}
	return r, families.Families, cmp.Or(s.files.Err(), table.Err())
}

func sumsOfKeys(part *spool.Partition) (sums []keySums) {
	index := map[dbKey]int{}
	for _, bytes := range part.Records() {
		r := record(bytes)
		size, db := r.number(), r.number()
		k := dbKey{int(db), string(r)}
		i, ok := index[k]
		if !ok {
			i, index[k], sums = len(sums), len(sums), append(sums, keySums{dbKey: k})
		}
		sums[i].Add(&report.WriteSums{Writes: 1, Bytes: int64(size)})
	}
	return sums
}

// Derive puts the families and keys in order. It follows the hiding of names, which must not show in the order of ties.
func Derive(r *report.WriteSummary) {
	slices.SortStableFunc(r.Families, func(a, b report.FamilyWrites) int {
		return cmp.Or(mostWritesFirst(&a.WriteSums, &b.WriteSums), cmp.Compare(a.Pattern, b.Pattern))
	})
	slices.SortStableFunc(r.Keys, func(a, b report.KeyWrites) int {
		return cmp.Or(mostWritesFirst(&a.WriteSums, &b.WriteSums), cmp.Compare(a.DB, b.DB), cmp.Compare(a.Key, b.Key))
	})
}
