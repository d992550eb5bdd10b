package values

import "github.com/rdblens/rdblens/report"

// Copies are found by asking of each sampled string whether its value comes again later in
// the dump. That is true of all keys but one for each distinct value, so the share of the sample
// for which it is true estimates the share of copies, whether a value has two keys or a million.
// Comparing the sampled values with each other would miss the pairs.

// minCopyBytes is the length under which a reference to a value saves nothing.
const minCopyBytes = 32

// A lastCopy is the latest key of a dump that has the value of a sampled key.
type lastCopy struct {
	hash   uint64
	offset int64
	name   []byte
}

// A stringLog lists the strings that a collector has seen since it last flushed.
type stringLog struct {
	strings []loggedString
	names   []byte // end to end
}

type loggedString struct {
	hash    uint64
	offset  int64
	nameEnd int
	sampled *Key // nil for most
}

func (l *stringLog) add(hash uint64, offset int64, name []byte, sampled *Key) {
	l.names = append(l.names, name...)
	l.strings = append(l.strings, loggedString{hash, offset, len(l.names), sampled})
}

// A copyIndex finds the sampled values of the dump that is being read, by their hash.
type copyIndex struct {
	values map[uint64]*lastCopy
	// filter has a bit set for each hash in values. It is small enough to stay in a cache, and turns most strings away.
	filter [1 << 12]uint64
}

func (x *copyIndex) bit(hash uint64) (word *uint64, mask uint64) {
	return &x.filter[hash/64%uint64(len(x.filter))], 1 << (hash % 64)
}

func (x *copyIndex) find(hash uint64) *lastCopy {
	if word, mask := x.bit(hash); *word&mask == 0 {
		return nil
	}
	return x.values[hash]
}

func (x *copyIndex) add(last *lastCopy) {
	word, mask := x.bit(last.hash)
	*word |= mask
	x.values[last.hash] = last
}

// replay notes the strings of a log. Logs must come in the dump's order.
func (x *copyIndex) replay(log *stringLog) {
	nameStart := 0
	for _, s := range log.strings {
		last := x.find(s.hash)
		if s.sampled != nil {
			if last == nil {
				last = &lastCopy{hash: s.hash}
				x.add(last)
			}
			s.sampled.last = last
		}
		if last != nil {
			last.offset, last.name = s.offset, append(last.name[:0], log.names[nameStart:s.nameEnd]...)
		}
		nameStart = s.nameEnd
	}
}

// keepOnly forgets the values of the keys that have left the sample.
func (x *copyIndex) keepOnly(keys []SampleItem[*Key], dump *report.Origin) {
	clear(x.values)
	clear(x.filter[:])
	for _, item := range keys {
		if k := item.Value; k.last != nil && k.Origin == dump {
			x.add(k.last)
		}
	}
}

// markCopies sets IsCopy in the sampled keys of one family. A value may also be in other families,
// so it takes a later key of this one: the value's last, or another in the sample.
func markCopies(keys SampleSet[*Key], inFamily func(name []byte) bool) {
	lastSampled := map[*lastCopy]int64{}
	for _, m := range keys {
		lastSampled[m.Value.last] = max(lastSampled[m.Value.last], m.Value.offset)
	}
	for _, m := range keys {
		k := m.Value
		k.IsCopy = k.last != nil && k.offset < k.last.offset && (k.offset < lastSampled[k.last] || inFamily(k.last.name))
	}
}
