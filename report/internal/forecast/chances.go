package forecast

import (
	"cmp"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
)

// chancesOfEviction returns, for each key of one server's sample, its chance to go if a share of their memory must.
// It reorders the keys.
func chancesOfEviction(keys values.SampleSet[*sampledKey], policy report.EvictionPolicy, share float64) []float64 {
	chances := slices.Repeat([]float64{1}, len(keys))
	if share >= 1 {
		return chances
	}
	groupOf, chanceOf := func(k *sampledKey) int64 { return k.worth }, chanceByRank
	if policy.IsRandom() {
		groupOf, chanceOf = func(k *sampledKey) int64 { return int64(k.db) }, chanceByDatabase
	}
	slices.SortStableFunc(keys, func(a, b values.SampleItem[*sampledKey]) int {
		return cmp.Compare(groupOf(b.Value), groupOf(a.Value))
	})
	var groups []keyGroup
	var all tally
	for i, k := range keys {
		if i == 0 || groupOf(k.Value) != groupOf(keys[i-1].Value) {
			groups = append(groups, keyGroup{first: i, keysAhead: all.keys})
		}
		groups[len(groups)-1].add(k.StandsFor, k.Value.evictable)
		all.add(k.StandsFor, k.Value.evictable)
	}

	// The further eviction goes, the more it frees.
	tooLittle, enough := 0.0, 1.0
	for range 40 {
		progress, freed := (tooLittle+enough)/2, 0.0
		for _, g := range groups {
			freed += g.bytes * chanceOf(g.keysAhead/all.keys, g.keys/all.keys, progress)
		}
		if freed < share*all.bytes {
			tooLittle = progress
		} else {
			enough = progress
		}
	}
	end := len(keys)
	for _, g := range slices.Backward(groups) {
		for i := g.first; i < end; i++ {
			chances[i] = chanceOf(g.keysAhead/all.keys, g.keys/all.keys, enough)
		}
		end = g.first
	}
	return chances
}

// A keyGroup is keys that a policy does not tell apart.
type keyGroup struct {
	first     int     // in the sample
	keysAhead float64 // in the groups that are worth more
	tally
}

// chanceByRank is for keys that make up a share of all, after a share that is worth more, once a share has gone.
//
// A server does not sort its keys. For each that it evicts it looks at five, and it remembers the worst that it has
// seen. So a key goes when it is looked at while it is in the worst fifth of those that are left.
func chanceByRank(ahead, own, gone float64) float64 {
	const looks = 5 // the default of maxmemory-samples
	const safe = 1 - 1.0/looks
	left := 1 - gone
	// survivors integrates, over the best keys up to a share, the chance of never being looked at in that fifth.
	survivors := func(best float64) float64 {
		untouched := safe * left
		if best <= untouched {
			return best
		}
		return untouched + untouched/(looks-1)*(1-math.Pow(untouched/min(best, safe), looks-1)) + math.Pow(left, looks)*max(0, best-safe)
	}
	return max(0, 1-(survivors(ahead+own)-survivors(ahead))/own)
}

// chanceByDatabase is for a random policy, which takes a key from each database in turn. So a small one is emptied first.
func chanceByDatabase(_, own, goneFromEach float64) float64 { return min(1, goneFromEach/own) }
