package policy

import (
	"hash/crc32"

	"github.com/rdblens/rdblens/report/internal/scan"
)

// An examplePicker offers keys to a store, from one goroutine. It remembers what the
// store asked of earlier keys, so that few cost a copy or the lock.
type examplePicker struct {
	store   *exampleStore
	overall ranks
	recent  [4 * maxBuckets]recentBucket // by bucket, modulo their number
}

// ranks are the least that a key needs in order to be kept, for each rule.
type ranks [keyRuleCount]float64

type recentBucket struct {
	bucket uint64
	least  ranks
}

// NewPicker returns a Picker for one goroutine.
func (s *exampleStore) NewPicker() *examplePicker { return &examplePicker{store: s} }

// Consider takes a key that breaks some rules. It calls bucketOf only if the key stands a chance.
func (p *examplePicker) Consider(k *scan.Key, broken ruleSet, settings *ruleSettings, bucketOf func() uint64) {
	var recent *recentBucket
	var copied *keyCopy
	random := randomRank(k)
	for r := range keyRuleCount {
		if !broken.Has(r) {
			continue
		}
		rank := random
		if r.IsRanked() {
			rank = timesOver(k, r, &settings[r].Limits)
		}
		if rank < p.overall[r] {
			continue
		}
		if recent == nil {
			recent = p.recall(bucketOf())
		}
		if rank < recent.least[r] {
			continue
		}
		if copied == nil {
			copied = copyKey(k)
		}
		recent.least[r], p.overall[r] = p.store.offer(r, example{recent.bucket, rank, copied})
	}
}

func (p *examplePicker) recall(bucket uint64) *recentBucket {
	recent := &p.recent[bucket%uint64(len(p.recent))]
	if recent.bucket != bucket {
		*recent = recentBucket{bucket: bucket}
	}
	return recent
}

// timesOver ranks a key by how far it is over its limit.
func timesOver(k *scan.Key, r rule, limits *ruleLimits) (most float64) {
	bySize := float64(k.ValueBytes) / float64(max(limits[mainLimit], 1))
	switch r {
	case ruleBigString:
		return bySize
	case ruleBigCollection:
		return max(bySize, float64(k.Elements)/float64(max(limits[limitElements], 1)))
	default:
		for i := range k.Readers.Groups {
			most = max(most, timesOverBacklog(&k.Readers.Groups[i].Backlog, limits))
		}
		return most
	}
}

var exampleCRC = crc32.MakeTable(crc32.Castagnoli)

// randomRank ranks a key at random, but alike on every run, and weighted by memory.
// So among millions of odd names, a family that is frequent or heavy still gets its examples.
func randomRank(k *scan.Key) float64 {
	const scatter = 0x9e3779b1 // the checksums of names that count up are far from random
	return float64(k.Cost.Bytes) / (float64(crc32.Checksum(k.Key, exampleCRC)*scatter) + 1)
}
