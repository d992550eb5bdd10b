package policy

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// keptByPlainRule sorts every offer, and takes them until it has met maxBuckets buckets.
func keptByPlainRule(offers []example) (kept []example) {
	counts := map[uint64]int{}
	for _, e := range slices.SortedFunc(slices.Values(offers), byRank) {
		if len(counts) == maxBuckets {
			break
		}
		counts[e.Bucket]++
		if counts[e.Bucket] <= perFinding {
			kept = append(kept, e)
		}
	}
	return kept
}

func TestWhatIsKeptDoesNotDependOnTheOrderOfOffers(t *testing.T) {
	key := copyKey(&scan.Key{Entry: new(parser.Entry), Origin: new(report.Origin)})
	random := rand.New(rand.NewPCG(1, 2))
	for _, bucketCount := range []int{10, maxBuckets - 1, maxBuckets, maxBuckets + 1, maxBuckets*3/2 + 1, 5 * maxBuckets} {
		// Each bucket has a poor example. Those that a first pruning leaves then get better ones.
		var offers []example
		for round := range perFinding + 1 {
			for bucket := range bucketCount {
				if round == 0 || bucket >= bucketCount-maxBuckets {
					offers = append(offers, example{Bucket: uint64(bucket), rank: float64(len(offers)), key: key})
				}
			}
		}
		want := keptByPlainRule(offers)
		for order := range 4 {
			var s exampleStore
			for _, e := range offers {
				s.offer(ruleTTLRequired, e)
				if n := len(s.byRule[ruleTTLRequired].examples); n > 2*maxBuckets {
					t.Fatalf("the store holds %d buckets", n)
				}
			}
			got := s.Of(ruleTTLRequired)
			slices.SortFunc(got, func(a, b example) int { return cmp.Compare(b.rank, a.rank) })
			if !slices.Equal(got, want) {
				t.Errorf("of %d buckets in order %d, it keeps %d examples, want %d", bucketCount, order, len(got), len(want))
			}
			random.Shuffle(len(offers), func(i, j int) { offers[i], offers[j] = offers[j], offers[i] })
		}
	}
}

func TestACutNameIsMarkedInEveryRow(t *testing.T) {
	for length, want := range map[int]bool{maxNameBytes: false, maxNameBytes + 1: true} {
		e := example{key: copyKey(&scan.Key{
			Entry:   &parser.Entry{Key: slices.Repeat([]byte("s"), length), Type: parser.Stream},
			Origin:  new(report.Origin),
			Readers: &scan.Readers{Groups: make([]report.GroupBacklog, 1)},
		})}
		if key, group := e.Row().KeyTruncated, e.Backlogs()[0].KeyTruncated; key != want || group != want {
			t.Errorf("a name of %d bytes is cut: %t in its row, and %t in its group's", length, key, group)
		}
	}
}
