package advice

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A finding is what one remedy would save of one key.
type finding struct {
	name     string
	db       int
	typ      parser.Type
	elements int64
	saves    int64

	needs   raise // to be packed
	longest int64 // of its elements

	series *seriesFinding

	group          string // to destroy, or that holds a trim back
	pending        int64
	pendingSeconds int64
}

type findingKind int

const (
	// The keys that packing and an upgrade would shrink are sampled only to tell which families gain.
	packable findingKind = iota
	upgradable
	trimmable
	jobIndex
	hasStuckGroup
	shortSeries
	findingKinds // their number
)

// findings is a sample in which a finding weighs as much as it saves.
type findings = values.Sample[*finding]

type findingSet = values.SampleSet[*finding]

// findingsBytes is the budget of each sample of findings: about 3,000 of them.
const findingsBytes = 600 << 10

func (f *finding) size() int {
	const overhead = 180
	return overhead + len(f.name) + len(f.group)
}

func savingOf(f *finding) int64   { return f.saves }
func elementsOf(f *finding) int64 { return f.elements }

// quote spells a name as facts hold it. No name stays no name.
func quote(name string) string {
	if name == "" {
		return ""
	}
	return text.Quote([]byte(name))
}

// A sum is what a remedy saves of all the keys that it applies to.
type sum struct {
	keys, saves int64
}

func (s sum) plus(t sum) sum { return sum{s.keys + t.keys, s.saves + t.saves} }

func (p *pricing) rowOfFinding(f *finding) int { return p.RowOf([]byte(f.name)) }

// byRow divides findings by family. Those of no row are left out.
func (p *pricing) byRow(set findingSet) iter.Seq2[int, findingSet] {
	return groupBy(set.Where(func(f *finding) bool { return p.rowOfFinding(f) >= 0 }), p.rowOfFinding)
}

// groupBy groups findings by a property, in its order.
func groupBy[K cmp.Ordered](set findingSet, property func(*finding) K) iter.Seq2[K, findingSet] {
	return func(yield func(K, findingSet) bool) {
		groups := values.SampleGroup(set, property)
		for _, k := range slices.Sorted(maps.Keys(groups)) {
			if !yield(k, groups[k]) {
				return
			}
		}
	}
}

// itemOn returns the item for some findings of a family. If there is only one, it is about that key.
func (p *pricing) itemOn(kind report.AdviceKind, row int, set findingSet) report.Advice {
	item := p.familyItem(kind, row, set.Count(), set.Sum(savingOf))
	item.Estimated = !set.Certain()
	first := set[0].Value
	item.Facts.Type, item.Facts.Elements = first.typ.String(), set.Sum(elementsOf)
	// A row may mix a library's keys of several types, and then has no library itself.
	item.Facts.Library = cmp.Or(string(p.libraryOf(first)), item.Facts.Library)
	if len(set) == 1 && !item.Estimated {
		item.Pattern = report.Pattern(keyname.EscapeMarks(first.name))
		item.Facts.Key, item.Facts.DB, item.Facts.Group = quote(first.name), first.db, quote(first.group)
	}
	return item
}

// savingsByFamily returns each family's part of a saving whose exact total is known, largest first.
func (p *pricing) savingsByFamily(all findingSet, total int64) (savings []report.FamilySaving) {
	all.Calibrate(total, savingOf)
	for row, set := range p.byRow(all) {
		savings = append(savings, p.familySaving(row, set.Sum(savingOf)))
	}
	return insight.SumSavings(savings)
}

func (p *pricing) libraryOf(f *finding) library.Name {
	if layout := p.libraries.OfKey([]byte(f.name), f.typ.String()); layout != nil {
		return layout.Library
	}
	return ""
}
