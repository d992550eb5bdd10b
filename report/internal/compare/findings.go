package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A finding is a key or an element that differs.
type finding struct {
	group int // a key's database, or an elementKind
	name  []byte
	*report.Difference
}

func compareFindings(a, b finding) int {
	return cmp.Or(cmp.Compare(a.group, b.group), bytes.Compare(a.name, b.name))
}

// statuses are in the order in which they are told: what is lost comes first.
var statuses = [...]report.Status{report.StatusRemoved, report.StatusChanged, report.StatusAdded}

// examples keeps the first findings of each status.
type examples [len(statuses)]scan.Top[finding]

func newExamples(size int) (e examples) {
	for i := range e {
		e[i] = scan.NewTop(size, compareFindings)
	}
	return e
}

func (e *examples) add(f finding) {
	if top := &e[slices.Index(statuses[:], f.Status)]; top.Admits(f) {
		f.name = bytes.Clone(f.name)
		top.Offer(f)
	}
}

func (e *examples) sorted() (all []finding) {
	for i := range e {
		all = append(all, e[i].Sorted()...)
	}
	return all
}

// A Lister takes one key that differs. It must not keep the name.
type Lister func(db int, name []byte, d *report.Difference) error

// A listing passes findings on. It sorts them if they are few enough for a person to read, and to hold.
type listing struct {
	list      Lister
	held      []finding
	heldBytes int
}

const maxSortedBytes = 8 << 20

func (l *listing) add(f finding) error {
	const findingBytes = 48
	if l.heldBytes > maxSortedBytes {
		return l.list(f.group, f.name, f.Difference)
	}
	f.name = bytes.Clone(f.name)
	if l.held, l.heldBytes = append(l.held, f), l.heldBytes+findingBytes+len(f.name); l.heldBytes > maxSortedBytes {
		return l.flush()
	}
	return nil
}

func (l *listing) flush() error {
	slices.SortFunc(l.held, compareFindings)
	for _, f := range l.held {
		if err := l.list(f.group, f.name, f.Difference); err != nil {
			return err
		}
	}
	l.held = nil
	return nil
}
