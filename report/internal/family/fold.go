package family

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A tally is what folding needs to know of some keys.
type tally struct {
	keys, memory int64
	types        typeSet
	topKeys      float64 // about how many of them the most frequent folded value has
}

func (t *tally) add(other *tally) {
	*t = tally{t.keys + other.keys, t.memory + other.memory, t.types | other.types, t.topKeys + other.topKeys}
}

// An entry is a shape and its keys while it is being folded.
type entry struct {
	segments []string
	tally
}

// A value is a segment that some entries have at one position.
type value struct {
	text    string
	entries []*entry
	tally
	folded  bool  // it has a wildcard that already stands for many values
	allKeys int64 // at this position, whatever follows
}

// A pass is one walk over all positions.
type pass int

const (
	samplePass    pass = iota // folds only the large open groups, since in a sample any value may seem rare
	openPass                  // folds all the open groups
	lookalikePass             // folds what was too little for an open group, but looks like identifiers
)

// foldAll folds until nothing changes, since a position may show its many values only once those below it have merged.
func foldAll(entries []*entry) []*entry {
	for before := 0; len(entries) != before; {
		before, entries = len(entries), fold(entries, openPass)
	}
	return fold(entries, lookalikePass)
}

// fold judges each position once, from the left, and merges the entries that have become alike.
func fold(entries []*entry, p pass) []*entry {
	p.foldFrom(entries, 0, false)
	return compact(entries)
}

// foldFrom folds the entries, which agree in the segments before depth. It is named if those have a word.
func (p pass) foldFrom(entries []*entry, depth int, named bool) {
	if len(entries) == 1 && p != lookalikePass {
		return
	}
	values := valuesAt(entries, depth)
	if len(values) > 1 {
		p.foldPosition(values, depth, named)
	}
	if p == lookalikePass {
		hideLoneTokens(entries, depth)
	}
	alike := map[string][]*entry{}
	for _, e := range entries {
		if depth < len(e.segments) {
			printed := keyname.PlainStars(e.segments[depth])
			alike[printed] = append(alike[printed], e)
		}
	}
	for printed, entries := range alike {
		p.foldFrom(entries, depth+1, named || keyname.HasWord(printed))
	}
}

// valuesAt sums the entries by their segment at depth, in order of its text.
func valuesAt(entries []*entry, depth int) []*value {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return depth >= len(e.segments) })
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.segments[depth], b.segments[depth]) })
	var values []*value
	var v *value
	for i, e := range entries {
		if text := e.segments[depth]; v == nil || text != v.text {
			v = &value{text: text, folded: keyname.IsFolded(text)}
			values = append(values, v)
		}
		v.entries = entries[i-len(v.entries) : i+1]
		v.add(&e.tally)
	}
	return values
}

// foldPosition groups the values by what follows them, and folds each group on its own.
func (p pass) foldPosition(values []*value, depth int, named bool) {
	for _, t := range groupByTail(values, depth) {
		values := slices.DeleteFunc(t.values, func(v *value) bool { return keyname.EndsInRest(v.text) })
		g := group{values: values, named: named || keyname.HasWord(t.text), pass: p}
		for _, set := range g.fold() {
			set.apply(depth)
		}
	}
	for _, v := range values {
		v.followMajority(depth)
	}
}

// A tail is what follows a position, with the part of each value that has it.
type tail struct {
	text   string
	values []*value
}

// add takes an entry of whole. The entries of one value come together.
func (t *tail) add(whole *value, e *entry) {
	if len(t.values) == 0 || t.values[len(t.values)-1].text != whole.text {
		t.values = append(t.values, &value{text: whole.text, folded: whole.folded, allKeys: whole.keys})
	}
	part := t.values[len(t.values)-1]
	part.entries = append(part.entries, e)
	part.add(&e.tally)
}

// groupByTail groups the entries by their segments after depth. A word that few keys have there counts as a wildcard.
func groupByTail(values []*value, depth int) []*tail {
	type place struct {
		depth int
		word  string
	}
	keys := map[place]int64{}
	for _, v := range values {
		for _, e := range v.entries {
			for i := depth + 1; i < len(e.segments); i++ {
				keys[place{i, keyname.PlainStars(e.segments[i])}] += e.keys
			}
		}
	}
	var tails []*tail
	byText := map[string]*tail{}
	var text []byte
	for _, v := range values {
		for _, e := range v.entries {
			text = text[:0]
			for i := depth + 1; i < len(e.segments); i++ {
				text = append(text, keyname.MarkSeparator)
				if word := keyname.PlainStars(e.segments[i]); keys[place{i, word}] >= minEvidence && keyname.HasWord(word) {
					text = append(text, word...)
				}
			}
			t := byText[string(text)]
			if t == nil {
				t = &tail{text: string(text)}
				tails, byText[t.text] = append(tails, t), t
			}
			t.add(v, e)
		}
	}
	return tails
}

// followMajority folds the rest of a value's entries, if most of its keys have been folded.
func (v *value) followMajority(depth int) {
	var folded int64
	var largest *entry
	for _, e := range v.entries {
		if e.segments[depth] == v.text {
			continue
		}
		folded += e.keys
		if largest == nil || cmp.Or(cmp.Compare(e.keys, largest.keys), cmp.Compare(e.segments[depth], largest.segments[depth])) > 0 {
			largest = e
		}
	}
	if largest == nil || 2*folded < v.keys || v.folded {
		return
	}
	heavy := func(e *entry) bool { return e.memory >= minHeavyValue && e.memory/heavyRatio > largest.memory }
	for _, e := range v.entries {
		if e.segments[depth] == v.text && !heavy(e) {
			e.segments[depth] = largest.segments[depth]
		}
	}
}

// compact merges the entries that are alike.
func compact(entries []*entry) []*entry {
	return report.SumAlike(entries, func(e **entry) keyname.Shape { return keyname.JoinSegments((*e).segments) }, func(into, from **entry) {
		top := max((*into).topKeys, (*from).topKeys)
		(*into).add(&(*from).tally)
		(*into).topKeys = top
	})
}
