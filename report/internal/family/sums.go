package family

import (
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// keyStats sums a set of keys.
type keyStats struct {
	report.Stats
	largest int64 // the memory of the largest key
	// topShare is how much of the keys the most frequent value had, if these are folded values.
	topShare float64
	spanning keyname.SegmentSet
	types    typeSet
	// approximate says that a saved report had some of these keys in a row that it marked so.
	approximate bool
}

func (s *keyStats) addKey(typ parser.Type, stats *report.Stats) {
	s.Add(stats)
	s.largest = max(s.largest, stats.MemoryBytes)
	s.types |= 1 << (typ % 16) // which spares a check of the shift
}

func (s *keyStats) merge(other *keyStats) {
	s.Add(&other.Stats)
	s.largest = max(s.largest, other.largest)
	if other.topShare > s.topShare {
		s.topShare = other.topShare
	}
	s.spanning |= other.spanning
	s.types |= other.types
	s.approximate = s.approximate || other.approximate
}

func (s *keyStats) family(pattern report.Pattern) report.Family {
	return report.Family{Pattern: pattern, Approximate: s.approximate, Types: s.types.names(), LargestKeyBytes: s.largest, Stats: s.Stats}
}

// A typeSet has a bit for each parser.Type.
type typeSet uint16

func (s typeSet) names() []string {
	names := []string{}
	for typ := range parser.Type(parser.TypeCount) {
		if s&(1<<typ) != 0 {
			names = append(names, typ.String())
		}
	}
	slices.Sort(names)
	return names
}

// A sum is all that is known of a set of keys.
type sum[P any] struct {
	payload P
	keyStats
}
