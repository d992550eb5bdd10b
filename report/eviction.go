package report

import (
	"cmp"
	"strings"
)

// An EvictionPolicy is a value of maxmemory-policy, such as "volatile-lru".
type EvictionPolicy string

// NoEviction is the policy under which a full server refuses writes.
const NoEviction EvictionPolicy = "noeviction"

// IsVolatile reports whether the policy evicts only keys that have a TTL.
func (p EvictionPolicy) IsVolatile() bool { return strings.HasPrefix(string(p), "volatile-") }

// IsRandom reports whether the policy evicts keys in no order.
func (p EvictionPolicy) IsRandom() bool { return strings.HasSuffix(string(p), "-random") }

// GoesBy returns what the policy orders keys by, if a dump may lack that.
func (p EvictionPolicy) GoesBy() Missing {
	_, order, _ := strings.Cut(string(p), "-")
	return map[string]Missing{"lru": MissingIdleTimes, "lfu": MissingCounters, "lrm": MissingWriteTimes}[order]
}

// An Eviction says what servers do at their limit.
type Eviction struct {
	Policy EvictionPolicy `json:"policy"`
	// Source is the server that is nearest to refusing writes. The next three fields are about it.
	Source         string `json:"source" redact:"safe"`
	MaxMemoryBytes int64  `json:"maxmemory_bytes"`
	// UnevictableBytes is what it still uses once it has evicted all that it may: keys, tables and overhead.
	UnevictableBytes int64 `json:"unevictable_bytes"`
	WritesFail       bool  `json:"writes_fail"`
	// OverLimit says that Families are what goes to get under the limit.
	// Otherwise they are what goes first, to make room for a tenth of it.
	OverLimit bool            `json:"over_limit"`
	Families  []EvictedFamily `json:"families"` // of all servers, most memory first
	// Missing is what it would take to know the order of eviction. Without it, keys are taken to go at random.
	Missing Missing `json:"missing,omitempty"`
}

// UnevictableShare is the share of the limit that cannot be evicted. Above 1, writes fail.
func (e *Eviction) UnevictableShare() float64 {
	return float64(e.UnevictableBytes) / float64(e.MaxMemoryBytes)
}

// An EvictedFamily is the keys that a family is expected to lose.
type EvictedFamily struct {
	Pattern     Pattern `json:"pattern"`
	Keys        int64   `json:"keys"`
	MemoryBytes int64   `json:"memory_bytes"`
}

// CompareEvicted puts the most memory first.
func CompareEvicted(a, b EvictedFamily) int {
	return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Pattern, b.Pattern))
}

// Missing is something that an input does not hold.
type Missing string

// What an Eviction may miss.
const (
	MissingIdleTimes  Missing = "idle-times"   // a dump has them only if it was saved under an LRU policy
	MissingCounters   Missing = "lfu-counters" // and these only under an LFU policy
	MissingWriteTimes Missing = "write-times"
	MissingKeys       Missing = "keys" // a report was saved under another limit or policy, or none
)
