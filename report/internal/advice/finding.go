package advice

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

// A finding is what one remedy would save of one key.
type finding struct {
	name     string
	db       int
	typ      parser.Type
	elements int64
	saves    int64

	needs   memory.Limits // to be packed; 0 for a limit that is high enough
	longest int64         // of its elements

	series *seriesFinding

	group          string // to destroy, or that holds a trim back
	pending        int64
	pendingSeconds int64
}

// findings is a sample in which a finding weighs as much as it saves.
type findings = values.Sample[*finding]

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

// byRow divides findings by family, in the order of the rows. Those of no row are left out.
func (p *pricing) byRow(set values.SampleSet[*finding]) (rows []int, sets map[int]values.SampleSet[*finding]) {
	sets = values.SampleGroup(set, func(f *finding) int { return p.RowOf([]byte(f.name)) })
	delete(sets, -1)
	return slices.Sorted(maps.Keys(sets)), sets
}

// groupBy groups findings by a text, in its order.
func groupBy(set values.SampleSet[*finding], by func(*finding) string) (sets []values.SampleSet[*finding]) {
	groups := values.SampleGroup(set, by)
	for _, text := range slices.Sorted(maps.Keys(groups)) {
		sets = append(sets, groups[text])
	}
	return sets
}

// itemOn returns the item for some findings of a family. If there is only one, it is about that key.
func (p *pricing) itemOn(kind report.AdviceKind, row int, set values.SampleSet[*finding]) report.Advice {
	item := p.familyItem(kind, row, set.Count(), set.Sum(savingOf))
	item.Estimated = !set.Certain()
	first := set[0].Value
	item.Facts.Type, item.Facts.Elements = first.typ.String(), set.Sum(elementsOf)
	// A row may mix a library's keys of several types, and then has no library itself.
	if layout := p.libraries.OfKey([]byte(first.name), item.Facts.Type); layout != nil {
		item.Facts.Library = string(layout.Library)
	}
	if len(set) == 1 && !item.Estimated {
		item.Pattern = report.Pattern(keyname.EscapeMarks(first.name))
		item.Facts.Key, item.Facts.DB, item.Facts.Group = quote(first.name), first.db, quote(first.group)
	}
	return item
}

// savingsByFamily returns each family's part of a saving whose exact total is known, largest first.
func (p *pricing) savingsByFamily(set values.SampleSet[*finding], total int64) []report.FamilySaving {
	set.Calibrate(total, savingOf)
	rows, sets := p.byRow(set)
	savings := []report.FamilySaving{}
	for _, row := range rows {
		savings = append(savings, p.familySaving(row, sets[row].Sum(savingOf)))
	}
	slices.SortStableFunc(savings, func(a, b report.FamilySaving) int { return cmp.Compare(b.SavesBytes, a.SavesBytes) })
	return savings
}
