package forecast

import (
	"bytes"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A sampledKey is one that a policy may evict.
type sampledKey struct {
	name  []byte
	db    int
	worth int64 // the lowest goes first
	loss
}

const unknownWorth = math.MinInt64

// A keySample is divided by how names start, so that a few locks still show among millions of cached pages.
type keySample [32]values.Sample[*sampledKey]

func newKeySample() *keySample {
	s := new(keySample)
	for i := range s {
		s[i].Budget = 256 << 10
	}
	return s
}

func (s *keySample) partOf(name []byte) *values.Sample[*sampledKey] {
	const longestStart = 8
	end := 0
	for end < min(len(name), longestStart) && (name[end]|0x20)-'a' < 26 {
		end++
	}
	if end < 3 { // such as the hexadecimal digits that open a hash
		end = 0
	}
	return &s[xxhash.Sum64(name[:end])%uint64(len(s))]
}

func (s *keySample) merge(other *keySample) {
	for i := range s {
		s[i].Merge(&other[i])
	}
}

// keys returns nothing for a nil sample.
func (s *keySample) keys() (keys values.SampleSet[*sampledKey]) {
	for i := 0; s != nil && i < len(s); i++ {
		keys = append(keys, s[i].Set()...)
	}
	return keys
}

// A sampler offers the keys of one lane to a keySample.
type sampler struct {
	sample   *keySample
	volatile bool
	worthOf  func(*scan.Key) int64
	offered  []values.SampleItem[*sampledKey]
}

func newSampler(sample *keySample, policy report.EvictionPolicy) *sampler {
	_, order, _ := strings.Cut(string(policy), "-")
	return &sampler{sample: sample, volatile: policy.IsVolatile(), worthOf: worths[order]}
}

// worths are by the end of a policy's name. The idle time is the server's own, even where that is not the key's.
var worths = map[string]func(*scan.Key) int64{
	"random": func(*scan.Key) int64 { return 0 },
	"ttl":    func(k *scan.Key) int64 { return k.ExpiresAt },
	"lru":    func(k *scan.Key) int64 { return knownIf(k.Entry.Idle >= 0, -k.Entry.Idle) },
	"lfu":    func(k *scan.Key) int64 { return knownIf(k.Frequency >= 0, int64(k.Frequency)) },
	"lrm":    func(*scan.Key) int64 { return unknownWorth }, // no dump says when a key was modified
}

func knownIf(known bool, worth int64) int64 {
	if known {
		return worth
	}
	return unknownWorth
}

func (w *sampler) Add(k *scan.Key) {
	const (
		leastWeight = 1024 // since keys are counted as well as weighed
		fixedBytes  = 128  // of a key in the sample
	)
	if w.volatile && !k.Expires {
		return
	}
	weight, draw := float64(leastWeight+k.Cost.Bytes), values.Draw(k.DB, k.Key)
	if !w.sample.partOf(k.Key).Wants(weight, draw) {
		return
	}
	name := bytes.Clone(k.Key[:min(len(k.Key), report.MaxKeyBytes)])
	key := &sampledKey{name, k.DB, w.worthOf(k), loss{evictable: tally{1, float64(k.Cost.Bytes)}}}
	w.offered = append(w.offered, values.SampleItem[*sampledKey]{Value: key, Weight: weight, Draw: draw, Size: fixedBytes + len(name)})
}

func (w *sampler) Commit() error {
	for _, item := range w.offered {
		w.sample.partOf(item.Value.name).Add(item)
	}
	w.offered = nil
	return nil
}
