package aof

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// joins are the sets of keys that commands use together, by their hashes. Each entry leads
// towards the one that stands for its set. Keys whose hashes collide are joined, which does no harm.
type joins map[uint64]uint64

func (j joins) root(hash uint64) uint64 {
	for {
		parent, ok := j[hash]
		if !ok {
			return hash
		}
		if grandparent, ok := j[parent]; ok {
			j[hash], parent = grandparent, grandparent // which keeps the paths short
		}
		hash = parent
	}
}

func (j joins) join(a, b uint64) {
	if a, b = j.root(a), j.root(b); a != b {
		j[b] = a
	}
}

// A patternSet has the patterns of SORT. Which keys those read depends on the data, so all that fit one count as one key.
type patternSet struct {
	lengths [][2]int // of a prefix and a suffix
	hashes  map[uint64]bool
}

// patternKeysHash stands for the hash of each of those keys.
const patternKeysHash = 0x5851F42D4C957F2D

func patternHash(prefix, suffix string) uint64 {
	return xxhash.Sum64String(prefix) + 3*xxhash.Sum64String(suffix)
}

func (s *patternSet) add(p sortPattern) {
	s.hashes[patternHash(p.prefix, p.suffix)] = true
	if lengths := [2]int{len(p.prefix), len(p.suffix)}; !slices.Contains(s.lengths, lengths) {
		s.lengths = append(s.lengths, lengths)
	}
}

func (s *patternSet) fits(name string) bool {
	for _, lengths := range s.lengths {
		if prefix, suffix := lengths[0], lengths[1]; prefix+suffix <= len(name) && s.hashes[patternHash(name[:prefix], name[len(name)-suffix:])] {
			return true
		}
	}
	return false
}

// hash returns that of a key, unless a pattern fits it.
func (s *patternSet) hash(k key) uint64 {
	if s.fits(k.name) {
		return patternKeysHash
	}
	return k.hash()
}

// readsPatterns reports whether a write may read keys that it does not name.
func (w *write) readsPatterns() bool {
	if w.rule.name != "SORT" {
		return false
	}
	options := parseSort(&call{rest: w.words[2:]})
	return len(options.patterns()) > 0
}

// A hashFilter has a bit for each of many hashes. It may claim one that was not added.
type hashFilter []uint64

func (f hashFilter) bit(hash uint64) (*uint64, uint64) {
	return &f[(hash>>32)*uint64(len(f))>>32], 1 << (hash % 64)
}

func (f hashFilter) add(hash uint64) {
	word, mask := f.bit(hash)
	*word |= mask
}

func (f hashFilter) mayHave(hash uint64) bool {
	word, mask := f.bit(hash)
	return *word&mask != 0
}
