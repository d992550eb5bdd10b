package family

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// The thresholds of folding.
const (
	// maxEnumeration is the most values that a program would spell out at one position.
	maxEnumeration = 60
	// maxPrefixes is the same where the values are all that names a family.
	maxPrefixes = 500
	// minEvidence is how many values or keys of a kind are more than chance.
	minEvidence = 12
	// rareKeys is the most keys of a rare value.
	rareKeys = 2
	// frequentKeys is the least keys of a frequent value, and how many times as many as the others it has.
	frequentKeys = 10
	// A heavy value takes at least minHeavyValue and a heavyShare-th of its group, in keys of heavyRatio times the usual size.
	minHeavyValue = 1 << 20
	heavyShare    = 20
	heavyRatio    = 16
	// minSampledValues is how many values a group needs to be folded on the evidence of a sample.
	minSampledValues = 256
)

// A group is the values at one position that the same tail follows.
type group struct {
	values []*value // in order of their text
	named  bool     // another segment has a word
	pass   pass
}

// A foldSet is values that fold into one segment.
type foldSet struct {
	segment string
	values  []*value
}

func (s foldSet) apply(depth int) {
	for _, v := range s.values {
		for _, e := range v.entries {
			e.segments[depth] = s.segment
			if !v.folded {
				e.topKeys = float64(e.keys)
			}
		}
	}
}

// fold returns what the evidence says to fold.
func (g *group) fold() []foldSet {
	sets := g.openSets()
	if g.pass != lookalikePass {
		return sets
	}
	g.values = without(g.values, sets)
	return append(sets, g.lookalikes()...)
}

// openSets returns the values that come from data, and not from a program's text.
func (g *group) openSets() (open []foldSet) {
	values := slices.DeleteFunc(slices.Clone(g.values), func(v *value) bool { return v.text == keyname.Identifier })
	if !g.areMany(values) {
		values = fitFolds(values)
	}
	if len(values) < 2 {
		return nil
	}
	for _, set := range divide(slices.DeleteFunc(values, g.standsOut(values)), g.named) {
		if !g.named && !keyname.HasWord(set.segment) {
			set.values = withoutPrefixes(set.values)
		}
		if g.areMany(set.values) || slices.ContainsFunc(set.values, isFoldedValue) {
			open = append(open, set)
		}
	}
	return open
}

func isFoldedValue(v *value) bool { return v.folded }

// areMany reports whether the values are too many, or too rare, for a program to have spelt them out.
func (g *group) areMany(values []*value) bool {
	if g.pass == samplePass {
		return len(values) >= minSampledValues
	}
	// A user with a few keys of several kinds is still rare, if there are far more users than kinds.
	most := max(rareKeys, int64(len(values)/4))
	rare := count(values, func(v *value) bool { return v.keys <= rareKeys && v.allKeys <= most })
	return len(values) > maxEnumeration || rare >= minEvidence
}

// fitFolds returns the values that have been folded before, and those that fit one of them.
func fitFolds(values []*value) []*value {
	folds := newTrie()
	for _, v := range values {
		if v.folded {
			folds.insert([]byte(v.text), 0)
		}
	}
	return slices.DeleteFunc(values, func(v *value) bool { return folds.find([]byte(v.text), false) < 0 })
}

// without returns the values that are in none of the sets.
func without(values []*value, sets []foldSet) []*value {
	taken := map[*value]bool{}
	for _, set := range sets {
		for _, v := range set.values {
			taken[v] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return taken[v] })
}

// standsOut returns a test for the values of an open group that keep their own rows.
func (g *group) standsOut(values []*value) func(*value) bool {
	frequent, heavy := frequentFrom(values), isHeavyAmong(values)
	besideIdentifiers, otherType := g.isBesideIdentifiers(), hasOtherType(values)
	return func(v *value) bool {
		switch {
		case v.folded:
			return false
		case keyname.IsPlain(v.text) && (besideIdentifiers || otherType(v)):
			return true
		}
		return (v.keys >= frequent || heavy(v)) && keyname.HasLongWord(v.text) && keyname.HideTokens(v.text) == v.text
	}
}

// frequentFrom returns the keys from which a value is far more frequent than the rest.
// There must be a gap below it: the largest of many uneven tenants is still a tenant.
func frequentFrom(values []*value) int64 {
	var counts []int64
	var floor int64
	for _, v := range values {
		if v.folded {
			floor = max(floor, int64(v.topKeys))
		} else {
			counts = append(counts, v.keys)
		}
	}
	counts = append(counts, 1)
	slices.SortFunc(counts, func(a, b int64) int { return cmp.Compare(b, a) })
	for i := min(len(counts)-1, maxEnumeration); i > 0; i-- {
		if counts[i-1]/frequentKeys >= max(counts[i], floor) {
			return counts[i-1]
		}
	}
	return counts[0] + 1
}

// isHeavyAmong returns a test for the values that hold much memory in keys far larger than the others'.
func isHeavyAmong(values []*value) func(*value) bool {
	var sizes []int64
	for _, v := range values {
		weight := 1
		if v.folded {
			weight = len(values)
		}
		sizes = append(sizes, slices.Repeat([]int64{v.keySize()}, min(weight, maxPrefixes))...)
	}
	slices.Sort(sizes)
	least := max(minHeavyValue, memoryOf(values)/heavyShare)
	return func(v *value) bool { return v.memory >= least && v.keySize()/heavyRatio >= sizes[len(sizes)/2] }
}

func (v *value) keySize() int64 { return v.memory / max(v.keys, 1) }

// isBesideIdentifiers reports whether the group is a few plain words beside a mass of
// identifiers and long tokens, as the state of a queue is beside its jobs.
func (g *group) isBesideIdentifiers() bool {
	var words, sure, unsure int64
	var wordTypes typeSet
	for _, v := range g.values {
		switch {
		case keyname.IsPlain(v.text):
			words, wordTypes = words+1, wordTypes|v.types
		case strings.IndexByte(v.text, keyname.MarkToken) >= 0, v.text == keyname.Identifier,
			strings.IndexByte(v.text, keyname.MarkID) >= 0 && v.keys >= minEvidence && !v.folded,
			len(v.text) >= keyname.MinLongToken && !v.folded && keyname.HideTokens(v.text) != v.text:
			sure += v.keys
		default:
			unsure += v.keys
		}
	}
	// One line of code writes one type, so words of several types need no such mass.
	types := bits.OnesCount16(uint16(wordTypes))
	return words <= 2*minEvidence && (types > 2 || types == 2 && sure > 0 || sure >= 4*words && sure >= 9*unsure)
}

// hasOtherType returns a test for the few values whose keys are not of the group's usual types.
func hasOtherType(values []*value) func(*value) bool {
	keys, total := map[typeSet]int64{}, keysOf(values)
	for _, v := range values {
		keys[v.types] += v.keys
	}
	var usual typeSet
	for types, count := range keys {
		if count >= total/10 {
			usual |= types
		}
	}
	other := func(v *value) bool { return v.types&usual == 0 }
	few := count(values, other) < minEvidence
	return func(v *value) bool { return few && other(v) }
}

// withoutPrefixes returns the values that may fold although their pattern would keep no word at all.
// That takes more evidence: a key space has many prefixes, and often some single keys.
func withoutPrefixes(values []*value) []*value {
	least := int64(frequentKeys)
	anyFolded := slices.ContainsFunc(values, isFoldedValue)
	if len(values) > maxPrefixes && !anyFolded {
		byKeys := slices.SortedFunc(slices.Values(values), func(a, b *value) int { return cmp.Compare(a.keys, b.keys) })
		least *= byKeys[len(byKeys)/2].keys
	}
	isPrefix := func(v *value) bool { return !v.folded && v.keys >= least && keyname.HasLongWord(v.text) }
	if count(values, isPrefix) <= maxPrefixes {
		values = slices.DeleteFunc(values, isPrefix)
	}
	if len(values) <= maxEnumeration && !anyFolded {
		values = slices.DeleteFunc(values, func(v *value) bool { return keyname.IsPlain(v.text) })
	}
	return values
}

func count(values []*value, test func(*value) bool) (n int) {
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

func keysOf(values []*value) (keys int64) {
	for _, v := range values {
		keys += v.keys
	}
	return keys
}

func memoryOf(values []*value) (memory int64) {
	for _, v := range values {
		memory += v.memory
	}
	return memory
}
