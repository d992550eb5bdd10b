package policy

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// Families are not known until every key is in. So examples are kept by bucket: a
// number that the caller gives to names that are likely to be of one family.

const (
	// perFinding is how many examples a bucket keeps, and a finding shows.
	perFinding = 3
	// maxBuckets bounds the buckets of each rule.
	maxBuckets   = 1024
	maxNameBytes = 1024
)

// An example is a copy of a key, with its name cut.
type example struct {
	Bucket uint64

	rank float64
	key  *keyCopy
}

type keyCopy struct {
	scan.Key
	nameLength, slot int
}

func copyKey(k *scan.Key) *keyCopy {
	entry := *k.Entry
	end := min(len(entry.Key), maxNameBytes)
	for end < len(entry.Key) && end > maxNameBytes-utf8.UTFMax && !utf8.RuneStart(entry.Key[end]) {
		end--
	}
	entry.Key = bytes.Clone(entry.Key[:end])
	copied := &keyCopy{Key: *k, nameLength: len(k.Key), slot: int(keyname.Slot(k.Key))}
	copied.Entry = &entry
	if k.Readers != nil {
		copied.Readers = &scan.Readers{Groups: slices.Clone(k.Readers.Groups)}
	}
	return copied
}

// Name returns as much of the name as was kept.
func (e example) Name() []byte { return e.key.Entry.Key }

// Backlogs returns the consumer groups that are behind. The key must have some.
func (e example) Backlogs() []report.GroupBacklog {
	groups := e.key.Backlogs()
	for i := range groups {
		groups[i].KeyTruncated = e.isCut()
	}
	return groups
}

func (e example) isCut() bool { return e.key.nameLength > len(e.Name()) }

// Row returns the key as a report has it.
func (e example) Row() report.Key {
	row := e.key.Row()
	row.Slot = report.Slot(e.key.slot)
	if e.isCut() {
		row.KeyLength, row.KeyTruncated = int64(e.key.nameLength), true
	}
	return row
}

// byRank puts the better example first.
func byRank(a, b example) int {
	if a.rank != b.rank {
		return cmp.Compare(b.rank, a.rank)
	}
	return cmp.Or(cmp.Compare(a.key.DB, b.key.DB), bytes.Compare(a.Name(), b.Name()),
		cmp.Compare(a.key.Origin.Name, b.key.Origin.Name), cmp.Compare(a.key.Offset, b.key.Offset))
}

// bestExamples returns the best few, in order.
func bestExamples(examples []example) []example {
	return slices.SortedFunc(slices.Values(examples), byRank)[:min(len(examples), perFinding)]
}

// An exampleStore holds the examples. When a rule has too many buckets, those with the best examples stay.
// It is safe for concurrent use, and what it holds in the end does not depend on the order of the offers.
type exampleStore struct {
	mu     sync.Mutex
	byRule [keyRuleCount]buckets
}

// buckets are the examples of one rule.
type buckets struct {
	examples map[uint64][]example // the best first
	cutoff   *example             // nothing worse is kept; nil while there is room for more buckets
}

// offer returns the ranks that a later key must reach: one of the same bucket, and any at all.
func (s *exampleStore) offer(r rule, e example) (inBucket, overall float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &s.byRule[r]
	if b.examples == nil {
		b.examples = map[uint64][]example{}
	}
	kept := b.examples[e.Bucket]
	at, _ := slices.BinarySearchFunc(kept, e, byRank)
	if at < perFinding && !b.isPastCutoff(e) {
		kept = slices.Insert(kept[:min(len(kept), perFinding-1)], at, e)
		b.examples[e.Bucket] = kept
	}
	if len(kept) == perFinding {
		inBucket = kept[perFinding-1].rank
	}
	if len(b.examples) > maxBuckets+maxBuckets/2 {
		b.prune()
	}
	if b.cutoff != nil {
		overall = b.cutoff.rank
	}
	return inBucket, overall
}

func (b *buckets) isPastCutoff(e example) bool {
	return b.cutoff != nil && byRank(e, *b.cutoff) > 0
}

// prune moves the cutoff to the best example of the last bucket that stays. It does so even
// if no bucket has to go, or else the cutoff would depend on when it was last moved.
func (b *buckets) prune() {
	if len(b.examples) < maxBuckets {
		return
	}
	firsts := make([]example, 0, len(b.examples))
	for _, kept := range b.examples {
		firsts = append(firsts, kept[0])
	}
	slices.SortFunc(firsts, byRank)
	b.cutoff = new(firsts[maxBuckets-1])
	for bucket, kept := range b.examples {
		b.examples[bucket] = slices.DeleteFunc(kept, b.isPastCutoff)
	}
	maps.DeleteFunc(b.examples, func(_ uint64, kept []example) bool { return len(kept) == 0 })
}

// Of returns the examples of a rule, in no order, once every key has been offered.
func (s *exampleStore) Of(r rule) []example {
	s.byRule[r].prune()
	return slices.Concat(slices.Collect(maps.Values(s.byRule[r].examples))...)
}
