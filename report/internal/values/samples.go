// Package values looks inside values. A [Search] finds text in any of them, even compressed. [Samples] describe them by
// family: their format, the parts that hold their weight, how far they deflate, and how many are copies.
//
// Families are known only once the dump has been read, so the samples are of all keys, and are
// divided afterwards. A [Collector] on each goroutine fills the [Samples], which fit a fixed budget.
package values

import "github.com/rdblens/rdblens/report"

// The budgets of the samples.
const (
	keysBytes     = 4 << 20
	contentsBytes = 7 << 20

	stems            = 512
	examplesPerStem  = 3
	exampleTextBytes = 2 << 10
)

// Samples hold what has been sampled of a data set.
type Samples struct {
	// keys is weighted by memory. It has many keys, and none of their bytes.
	keys     Sample[*Key]
	contents Sample[*Contents]
	// examples has a few keys of each stem of names, for the families that are too light for the other samples.
	examples [stems]Sample[*Contents]

	copies copyIndex
	dump   *report.Origin // that copies is about
}

// NewSamples returns empty Samples.
func NewSamples() *Samples {
	s := &Samples{copies: copyIndex{values: map[uint64]*lastCopy{}}}
	s.keys.Budget, s.contents.Budget = keysBytes, contentsBytes
	for i := range s.examples {
		s.examples[i].Budget = examplesPerStem
	}
	return s
}

// Merge adds the samples of other dumps.
func (s *Samples) Merge(other *Samples) {
	s.keys.Merge(&other.keys)
	s.contents.Merge(&other.contents)
	for i := range s.examples {
		s.examples[i].Merge(&other.examples[i])
	}
}

// Divide returns the sample of each family. RowOf gives the index of a name's family, or -1.
func (s *Samples) Divide(families []report.Family, rowOf func(name []byte) int) []Family {
	rowOfContents := func(c *Contents) int { return rowOf([]byte(c.Name)) }
	keys := SampleGroup(s.keys.Set(), func(k *Key) int { return rowOf([]byte(k.Name)) })
	contents := SampleGroup(s.contents.Set(), rowOfContents)
	var allExamples SampleSet[*Contents]
	for i := range s.examples {
		allExamples = append(allExamples, s.examples[i].Set()...)
	}
	examples := SampleGroup(allExamples, rowOfContents)

	divided := make([]Family, len(families))
	for row := range families {
		f := Family{Keys: keys[row], Contents: contents[row].Thin(maxContentsPerFamily), examples: examples[row]}
		f.Keys.Calibrate(families[row].MemoryBytes, func(k *Key) int64 { return k.MemoryBytes })
		f.Contents.Calibrate(families[row].MemoryBytes, func(c *Contents) int64 { return c.MemoryBytes })
		markCopies(f.Keys, func(name []byte) bool { return rowOf(name) == row })
		divided[row] = f
	}
	return divided
}

// maxContentsPerFamily bounds the time that deflating a family's sample takes.
const maxContentsPerFamily = 400

// A Family is the sample of one family. In each set, memory adds up to the family's.
type Family struct {
	Keys     SampleSet[*Key]
	Contents SampleSet[*Contents]
	examples SampleSet[*Contents]
}
