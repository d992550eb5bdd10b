package scan

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/parser"
)

// NameSampleSize is the most hashes in a [NameSample].
const NameSampleSize = 256

// A NameSample is the lowest hashes of a dump's keys, selected or not, in ascending order.
// Dumps share about as much of their samples as of their keys.
type NameSample []uint64

func (s *NameSample) addKey(e *parser.Entry) {
	const odd = 0x9e3779b97f4a7c15 // sets the databases far apart
	if hash := xxhash.Sum64(e.Key) + uint64(e.DB+1)*odd; len(*s) < NameSampleSize || hash < (*s)[NameSampleSize-1] {
		s.add(hash)
	}
}

func (s *NameSample) add(hash uint64) {
	if at, isKnown := slices.BinarySearch(*s, hash); !isKnown {
		*s = slices.Insert(*s, at, hash)
		*s = (*s)[:min(len(*s), NameSampleSize)]
	}
}

// Names returns the sample of a dump that has been run, if its SampleNames was set.
func (s *Scan) Names() NameSample { return s.names }
