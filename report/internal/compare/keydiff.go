package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// KeyOptions say how to compare keys, and which differences to tell.
type KeyOptions struct {
	TTLTolerance time.Duration
	Families     family.Options
	Examples     int             // of each status
	Statuses     []report.Status // of the keys to list and to give as examples; none for all
	List         Lister          // may be nil
}

// A RepeatError says that one side holds a key twice, so that there is no telling which to compare.
type RepeatError struct {
	Side KeySide
	DB   int
	Name []byte
}

func (e *RepeatError) Error() string {
	return "the " + [...]string{Old: "old", New: "new"}[e.Side] + " side holds a key more than once"
}

// Keys compares what each key holds on two sides, in fixed memory.
//
// Scans turn each key into an item with a 128-bit digest of its value, and split the items by a hash of
// their names. Each partition then has both sides of its keys. The TTLs of fields cannot be in a digest,
// since close times count as one, so they are paired first, and the outcome corrects their keys.
type Keys struct {
	options KeyOptions
	judge   judge
	sources [2][]report.Source

	files                     spool.Set
	keys, fieldTTLs, elements *spool.Partitions

	// The elements of the first key on each side are kept, in case it is the only one.
	tookElements [2]atomic.Bool
	elementRoom  [2]atomic.Int64
}

// NewKeys returns an empty comparison, which must be closed.
func NewKeys(o KeyOptions) *Keys {
	c := &Keys{options: o, judge: judge{expiredBefore: math.MinInt64, toleranceMs: uint64(o.TTLTolerance.Milliseconds())}}
	c.keys, c.fieldTTLs, c.elements = c.files.NewPartitions(partitionBytes), c.files.NewPartitions(partitionBytes), c.files.NewPartitions(partitionBytes)
	return c
}

// Close frees the temporary files.
func (c *Keys) Close() error { return c.files.Close() }

// Read runs a scan of one side. A key is compared if it is selected on either side: otherwise
// one that has gained a TTL would count as removed under --no-ttl.
func (c *Keys) Read(ctx context.Context, side KeySide, s *scan.Scan) error {
	const roomWithoutSelection = 20_000
	selectsNames := s.PassUnselected()
	if !c.tookElements[side].Load() {
		c.elementRoom[side].Store(roomWithoutSelection)
		if selectsNames {
			c.elementRoom[side].Store(math.MaxInt64)
		}
	}
	var totals report.Stats
	var workers []*keyWorker
	err := s.Run(ctx, scan.Lanes, func(lane *scan.Lane) scan.Worker {
		w := &keyWorker{comparison: c, side: side, totals: &totals, waitForTurn: lane.WaitForTurn, label: make([]byte, 0, 64)}
		w.onElement, workers = w.addElement, append(workers, w)
		lane.Visit(w)
		return w
	})
	for _, w := range workers {
		w.endModule() // one that a failure has left open
	}
	source := s.Source()
	source.Stats = totals
	c.sources[side] = append(c.sources[side], source)
	if source.SavedAt != nil {
		c.judge.expiredBefore = max(c.judge.expiredBefore, source.SavedAt.Add(time.Second).UnixMilli())
	}
	return err
}

// Result compares the keys that have been read, and lists those that differ. It also returns their families.
func (c *Keys) Result(ctx context.Context) (*report.KeyDiff, []report.Family, error) {
	var corrections []byte
	for fields := range pairsOf(c.fieldTTLs) {
		for i := range fields {
			corrections = c.judge.correct(corrections[:0], &fields[i])
			addItems(c.keys, corrections)
		}
	}
	table, err := family.NewTable(c.options.Families, (*report.Tally).Add)
	if err != nil {
		return nil, nil, err
	}
	t := keyTally{Keys: c, families: table.NewBuffer(), examples: newExamples(c.options.Examples), listing: listing{list: c.options.List}}
	for keys := range pairsOf(c.keys) {
		if err := cmp.Or(context.Cause(ctx), c.files.Err()); err != nil {
			return nil, nil, err
		}
		for i := range keys {
			if err := t.add(&keys[i]); err != nil {
				return nil, nil, err
			}
		}
		if err := table.Commit(t.families); err != nil {
			return nil, nil, err
		}
	}
	if err := cmp.Or(c.files.Err(), t.listing.flush()); err != nil {
		return nil, nil, err
	}

	d := &report.KeyDiff{
		SchemaVersion: report.SchemaVersion, Sources: report.DiffSources{Before: c.sources[Old], After: c.sources[New]},
		ExpiredKeys: t.expired, Families: []report.FamilyTally{}, Examples: []report.KeyDifference{}, TTLToleranceMs: int64(c.judge.toleranceMs),
	}
	rows := table.Result(false)
	for i, tally := range rows.Payloads {
		d.Totals.Add(&tally)
		d.Families = append(d.Families, report.FamilyTally{Pattern: rows.Families[i].Pattern, Tally: tally})
	}
	for _, f := range t.examples.sorted() {
		d.Examples = append(d.Examples, report.KeyDifference{DB: f.group, KeyName: scan.NameOf(f.name), Difference: *f.Difference})
	}
	if t.names == 1 && t.last&changedType == 0 && d.Totals.Changed == 1 && min(c.elementRoom[Old].Load(), c.elementRoom[New].Load()) >= 0 {
		d.Elements = c.diffElements()
	}
	return d, rows.Families, cmp.Or(c.files.Err(), table.Err())
}

// RankKeys orders a result by the names that it shows, which hiding may have made alike.
func RankKeys(d *report.KeyDiff) {
	d.Examples = slices.Clone(d.Examples)
	slices.SortStableFunc(d.Examples, func(a, b report.KeyDifference) int {
		return cmp.Or(slices.Index(statuses[:], a.Status)-slices.Index(statuses[:], b.Status), a.DB-b.DB,
			bytes.Compare(a.Name(), b.Name()), slices.Compare(a.Changes, b.Changes))
	})
	d.Families = report.SumAlike(d.Families, func(f *report.FamilyTally) report.Pattern { return f.Pattern },
		func(into, from *report.FamilyTally) { into.Add(&from.Tally) })
	slices.SortFunc(d.Families, func(a, b report.FamilyTally) int {
		return cmp.Or(cmp.Compare(b.Differences(), a.Differences()), cmp.Compare(b.Same, a.Same), cmp.Compare(a.Pattern, b.Pattern))
	})
}

// A keyTally sums up the pairs of keys.
type keyTally struct {
	*Keys
	families *family.Buffer[report.Tally]
	examples examples
	listing  listing

	names, expired int64
	last           outcome
}

func (t *keyTally) add(p *pair) error {
	for side := range p.sides {
		if p.items[side] > 1 {
			return &RepeatError{KeySide(side), p.db, p.name}
		}
		if p.sides[side].elements == 0 {
			p.items[side] = 0 // a server drops an empty collection, such as a hash whose fields have all expired
		}
	}
	t.names, t.last = t.names+1, t.judge.outcomeOf(p)
	switch {
	case p.marks&isSelected == 0:
		return nil
	case t.last == expired:
		t.expired++
		return nil
	}
	typ := parser.Type(p.sides[New].kind)
	if t.last == removed {
		typ = parser.Type(p.sides[Old].kind)
	}
	t.last.countIn(t.families.Add(p.name, typ, &oneKey))
	f := finding{p.db, p.name, &differences[t.last]}
	if t.last == same || len(t.options.Statuses) > 0 && !slices.Contains(t.options.Statuses, f.Status) {
		return nil
	}
	if t.examples.add(f); t.options.List == nil {
		return nil
	}
	return t.listing.add(f)
}

// oneKey weighs all keys alike when names are folded into families.
var oneKey = report.Stats{Keys: 1, MemoryBytes: 1}

// diffElements compares the elements of the only key. It returns nil if none differs, as in a string.
func (c *Keys) diffElements() *report.ElementDiff {
	d, examples := new(report.ElementDiff), newExamples(c.options.Examples)
	for elements := range pairsOf(c.elements) {
		for i := range elements {
			p := &elements[i]
			o := c.judge.outcomeOf(p)
			if o.countIn(&d.Tally); o != same && o != expired {
				examples.add(finding{int(p.sides[Old].kind | p.sides[New].kind), p.name, &differences[o]})
			}
		}
	}
	if d.Differences() == 0 {
		return nil
	}
	d.Examples = []report.ElementDifference{}
	for _, f := range examples.sorted() {
		e := report.ElementDifference{Kind: elementKinds[f.group], Name: report.Part(text.Printable(string(f.name[16:]))), Difference: *f.Difference}
		switch position := (parser.StreamID{Ms: binary.BigEndian.Uint64(f.name), Seq: binary.BigEndian.Uint64(f.name[8:])}); elementKind(f.group) {
		case itemElement:
			e.Position = strconv.FormatUint(position.Seq, 10)
		case entryElement, pendingElement:
			e.Position = position.String()
		default:
		}
		d.Examples = append(d.Examples, e)
	}
	return d
}
