package summary

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report/internal/scan"
)

const (
	// A second can be counted in one set of a few slots. So the counts are exact if the TTLs span
	// 36 hours or less, or if few keys have one. Otherwise a quiet second gives way to a new one.
	sets, slotsPerSet = 1 << 15, 4
	// longestTTLMs keeps a second within 32 bits. A longer TTL has a warning of its own.
	longestTTLMs = 10 * 365 * 24 * 3600 * 1000

	sampledNames = 4096 // of all keys that expire; they tell which families a peak has
	longestName  = 512
)

// A count sums keys that expire in one second, which is counted from the dump's clock.
type count struct {
	second      int32
	keys        uint32
	memoryBytes int64
}

// A sampledKey is one of those with the lowest draws.
type sampledKey struct {
	draw   uint64
	second int32
	name   []byte
}

// An ExpiryCounter counts the keys of one dump by the second in which they expire.
type ExpiryCounter struct {
	clockSecond int64
	counts      [sets][slotsPerSet]count
	// late has a bit for each slot whose second may have been counted and dropped before.
	late [sets]uint8
	zero uint32 // which the compiler cannot know

	sample      []sampledKey
	highestDraw uint64 // that can still enter the sample
}

// NewExpiryCounter returns a counter for a dump whose TTLs are judged at the given Unix time.
func NewExpiryCounter(clockSecond int64) *ExpiryCounter {
	return &ExpiryCounter{clockSecond: clockSecond, highestDraw: math.MaxUint64}
}

// An ExpiryBatch gathers keys for one goroutine, until [ExpiryCounter.Commit] takes them.
type ExpiryBatch struct {
	clockSecond int64
	keys        []count
	sample      []sampledKey
	highestDraw uint64
}

// NewBatch returns an empty batch.
func (c *ExpiryCounter) NewBatch() *ExpiryBatch {
	return &ExpiryBatch{clockSecond: c.clockSecond, highestDraw: c.highestDraw}
}

// Add takes any key.
func (b *ExpiryBatch) Add(k *scan.Key) {
	if !k.Expires || uint64(k.TTLMs) >= longestTTLMs {
		return
	}
	second := int32(uint64(k.ExpiresAt)/1000 - uint64(b.clockSecond))
	b.keys = append(b.keys, count{second, 1, k.Cost.Bytes})
	if draw := drawOf(k.Offset); draw <= b.highestDraw && len(k.Key) <= longestName {
		b.sample = append(b.sample, sampledKey{draw, second, bytes.Clone(k.Key)})
	}
}

// drawOf scatters offsets, which are as good as names at telling keys apart, and cheaper to hash.
func drawOf(offset int64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	draw := uint64(offset) * odd
	return (draw ^ draw>>32) * odd
}

// Commit empties b into c.
func (c *ExpiryCounter) Commit(b *ExpiryBatch) {
	// This loop is so short that the processor fetches many sets at once. Nearly each is in another
	// core's cache, and a load would leave it to be fetched again for writing.
	for _, key := range b.keys {
		c.counts[uint32(key.second)%sets][0].keys += c.zero
	}
	for _, key := range b.keys {
		c.add(key)
	}
	c.sample = append(c.sample, b.sample...)
	if len(c.sample) >= 2*sampledNames {
		c.cutSample()
	}
	clear(b.sample)
	b.keys, b.sample, b.highestDraw = b.keys[:0], b.sample[:0], c.highestDraw
}

// add has no branch on what the set holds, so that the processor can wait for the memory of several keys at once.
func (c *ExpiryCounter) add(key count) {
	at := uint32(key.second) % sets
	set := &c.counts[at]
	// The lowest rank is that of the key's own second, or else of the quietest. Its last bits tell the slot.
	rank := func(slot int64) int64 {
		return (int64(set[slot].keys)+1)*scan.OneIf(set[slot].second != key.second)*slotsPerSet + slot
	}
	lowest := min(rank(0), rank(1), rank(2), rank(3))
	slot, keysBefore := lowest&(slotsPerSet-1), lowest/slotsPerSet-1
	same := scan.OneIf(keysBefore < 0)
	c.late[at] |= uint8(scan.OneIf(keysBefore > 0)) << slot
	set[slot] = count{key.second, set[slot].keys*uint32(same) + 1, set[slot].memoryBytes*same + key.memoryBytes}
}

func (c *ExpiryCounter) cutSample() {
	slices.SortFunc(c.sample, func(a, b sampledKey) int { return cmp.Compare(a.draw, b.draw) })
	if len(c.sample) > sampledNames {
		c.sample = slices.Delete(c.sample, sampledNames, len(c.sample))
		c.highestDraw = c.sample[sampledNames-1].draw
	}
}

// Peaks returns the worst seconds of all that has been committed.
func (c *ExpiryCounter) Peaks() ExpiryPeaks {
	var p ExpiryPeaks
	var fewest uint32 // keys that a second needs in order to be kept
	for at := range c.counts {
		for i, count := range c.counts[at] {
			if count.keys > 0 && count.keys >= fewest {
				p.list = append(p.list, peak{
					second: c.clockSecond + int64(count.second), keys: int64(count.keys), memoryBytes: count.memoryBytes,
					approximate: c.late[at]>>i&1 == 1,
				})
			}
		}
		if len(p.list) > 16*keptPeaks {
			p.cut()
			fewest = uint32(p.list[keptPeaks-1].keys)
		}
	}
	p.cut()
	c.cutSample()
	for i := range p.list {
		p.list[i].setNames(c.namesIn(int32(p.list[i].second - c.clockSecond)))
	}
	return p
}

func (c *ExpiryCounter) namesIn(second int32) (names [][]byte) {
	for _, key := range c.sample {
		if key.second == second && len(names) < namesPerPeak {
			names = append(names, key.name)
		}
	}
	return names
}
