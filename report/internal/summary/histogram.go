package summary

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// Spans in milliseconds.
const (
	second = 1000
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365 * day
)

// The buckets are part of the saved report's format: reports merge by label.
var (
	ttlScale = newScale(report.BucketAbsurd, []bound{
		{minute, "1m"}, {10 * minute, "10m"}, {hour, "1h"}, {6 * hour, "6h"}, {day, "1d"},
		{7 * day, "7d"}, {30 * day, "30d"}, {year, "1y"}, {10 * year, "10y"},
	}, report.BucketNoTTL, report.BucketExpired)
	idleScale = newScale("1y or more", []bound{
		{minute / second, "1m"}, {hour / second, "1h"}, {day / second, "1d"}, {7 * day / second, "7d"},
		{30 * day / second, "30d"}, {90 * day / second, "90d"}, {year / second, "1y"},
	})
	sizeScale = newScale("100 MiB or more", []bound{
		{128, "128 B"}, {256, "256 B"}, {1 << 10, "1 KiB"}, {4 << 10, "4 KiB"}, {10 << 10, "10 KiB"},
		{100 << 10, "100 KiB"}, {1 << 20, "1 MiB"}, {10 << 20, "10 MiB"}, {100 << 20, "100 MiB"},
	})
)

// The TTL buckets that come before the scale's own.
const (
	noTTLBucket = iota
	expiredBucket
)

// A bound is the least value that is past a bucket.
type bound struct {
	size int64
	name string
}

// A scale finds a value's bucket without a search. No two of its bounds have
// the same bit length, so the value's own leaves one comparison to make.
type scale struct {
	labels   []string
	byLength [65]struct {
		bucket int   // of the least value of this length
		last   int64 // the greatest value in that bucket
	}
}

func newScale(lastLabel string, bounds []bound, firstLabels ...string) *scale {
	s := &scale{labels: firstLabels}
	for _, b := range bounds {
		s.labels = append(s.labels, "under "+b.name)
	}
	s.labels = append(s.labels, lastLabel)
	for length := range s.byLength {
		least := uint64(0)
		if length > 0 {
			least = 1 << (length - 1)
		}
		step := &s.byLength[length]
		step.bucket, step.last = len(s.labels)-1, math.MaxInt64
		if i := slices.IndexFunc(bounds, func(b bound) bool { return least < uint64(b.size) }); i >= 0 {
			step.bucket, step.last = len(firstLabels)+i, bounds[i].size-1
		}
	}
	return s
}

func (s *scale) bucket(value int64) int {
	step := &s.byLength[bits.Len64(uint64(value))]
	return step.bucket + int(scan.OneIf(value > step.last))
}

// A subtotal sums some keys, more cheaply than Stats.
type subtotal struct {
	keys, memoryBytes int64
}

func (s *subtotal) add(other subtotal) {
	s.keys += other.keys
	s.memoryBytes += other.memoryBytes
}

type histogram [16]subtotal

func (h *histogram) add(other *histogram) {
	for i := range h {
		h[i].add(other[i])
	}
}

func (h *histogram) load(s *scale, buckets []report.Bucket) error {
	for _, b := range buckets {
		i := slices.Index(s.labels, b.Label)
		if i < 0 {
			return fmt.Errorf("%w: its histograms have an unknown bucket, %q", report.ErrIncompatible, b.Label)
		}
		h[i].add(subtotal{b.Keys, b.MemoryBytes})
	}
	return nil
}

func (h *histogram) buckets(s *scale) []report.Bucket {
	buckets := make([]report.Bucket, len(s.labels))
	for i, label := range s.labels {
		buckets[i] = report.Bucket{Label: label, Keys: h[i].keys, MemoryBytes: h[i].memoryBytes}
	}
	return buckets
}

type histograms struct {
	ttl, size, idle histogram
}

func (h *histograms) addKey(k *scan.Key) {
	key := subtotal{1, k.Cost.Bytes}
	h.size[sizeScale.bucket(k.Cost.Bytes)].add(key)
	if k.Idle >= 0 {
		h.idle[idleScale.bucket(k.Idle)].add(key)
	}
}

// addTTL follows addKey, for a key that expires.
func (h *histograms) addTTL(k *scan.Key) {
	bucket := ttlScale.bucket(k.TTLMs)
	if k.Expired {
		bucket = expiredBucket
	}
	h.ttl[bucket].add(subtotal{1, k.Cost.Bytes})
}

// countNoTTL ends a batch: the keys with no TTL are those that addTTL has not had.
func (h *histograms) countNoTTL() {
	var rest subtotal
	for i := range h.size {
		rest.add(subtotal{h.size[i].keys - h.ttl[i].keys, h.size[i].memoryBytes - h.ttl[i].memoryBytes})
	}
	h.ttl[noTTLBucket] = rest
}

func (h *histograms) add(other *histograms) {
	h.ttl.add(&other.ttl)
	h.size.add(&other.size)
	h.idle.add(&other.idle)
}

func (h *histograms) load(saved *report.Histograms) error {
	return errors.Join(h.ttl.load(ttlScale, saved.TTL), h.size.load(sizeScale, saved.Size), h.idle.load(idleScale, saved.Idle))
}

func (h *histograms) report() report.Histograms {
	r := report.Histograms{TTL: h.ttl.buckets(ttlScale), Size: h.size.buckets(sizeScale), Idle: []report.Bucket{}}
	if h.idle != (histogram{}) {
		r.Idle = h.idle.buckets(idleScale)
	}
	return r
}
