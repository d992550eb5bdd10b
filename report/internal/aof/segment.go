package aof

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/rdblens/rdblens/report/internal/spool"
)

// A segment is a run of the log's writes, split by key. Most logs are one segment. A new one begins when
// too many keys are joined to remember them, and it starts from the keys that the last one left.
//
// A record is a key or a write. Its numbers are uvarints, and a text is a length and bytes.
//
//	key:   0 space expires_at name last_use metadata value
//	write: rule+1 space other_space number stamp word...
//
// An empty value is an unknown one.
type segment struct {
	end      int64 // the position after its last write
	joins    joins
	patterns *patternSet

	files   spool.Set
	records *spool.Partitions
	buffer  []byte
}

func appendField(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

func appendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

// A record is what is left to read of one.
type record string

func (r *record) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := (*r)[0]
		*r, n = (*r)[1:], n|uint64(b&0x7f)<<shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *record) text() string {
	n := r.number()
	text := (*r)[:n]
	*r = (*r)[n:]
	return string(text)
}

func (s *segment) hash(k key) uint64 { return s.joins.root(s.patterns.hash(k)) }

// addKey takes the value apart from the slot, in its stored form.
func (s *segment) addKey(k *slot, value []byte) {
	head := appendNumbers(s.buffer[:0], 0, uint64(k.space), uint64(k.expiresAt))
	s.buffer = appendField(appendField(head, k.name), k.metadata)
	s.records.Add(s.hash(k.key), s.buffer, value)
}

func (k *keyspace) loadKey(r record) {
	place, expiresAt := space(r.number()), int64(r.number())
	s := k.slot(key{place, r.text()})
	s.contents = contents{value: unknown{}, expiresAt: expiresAt, metadata: r.text()}
	if r != "" {
		s.value = stored(r)
	}
}

// addWrite files a write under one of its keys.
func (s *segment) addWrite(w *write, k key) {
	s.buffer = appendNumbers(s.buffer[:0], uint64(w.rule.index+1), uint64(w.space), uint64(w.otherSpace), uint64(w.number), uint64(w.stamp))
	for _, word := range w.words[1:] {
		s.buffer = appendField(s.buffer, word)
	}
	s.records.Add(s.hash(k), s.buffer)
}

func (w *write) load(rule *rule, r record) {
	w.rule, w.words = rule, append(w.words[:0], rule.name)
	w.space, w.otherSpace, w.number, w.stamp = space(r.number()), space(r.number()), int64(r.number()), int64(r.number())
	for r != "" {
		w.words = append(w.words, r.text())
	}
}

// A grouper brings the records of each hash together, so that only their keys need be in memory.
type grouper struct {
	links []link
	first []int32 // of each hash, in the order in which they came
	last  map[uint64]int32
}

// A link is where a record ends among all of them, and the index of the next with its hash, or 0.
type link struct{ end, next int32 }

// groups yields a partition's records, and an empty one after the last of each hash.
func (g *grouper) groups(part *spool.Partition) iter.Seq[record] {
	return func(yield func(record) bool) {
		var all strings.Builder
		all.Grow(int(part.Size()))
		g.links, g.first, g.last = append(g.links[:0], link{}), g.first[:0], make(map[uint64]int32, len(g.last))
		for hash, bytes := range part.Records() {
			all.Write(bytes)
			i := int32(len(g.links))
			g.links = append(g.links, link{end: int32(all.Len())})
			if last := g.last[hash]; last > 0 {
				g.links[last].next = i
			} else {
				g.first = append(g.first, i)
			}
			g.last[hash] = i
		}
		records := record(all.String())
		for _, i := range g.first {
			for ; i > 0; i = g.links[i].next {
				if !yield(records[g.links[i-1].end:g.links[i].end]) {
					return
				}
			}
			if !yield("") {
				return
			}
		}
	}
}

// oneGroup is groups for a partition that is too large to hold, which means that it has one hash.
func oneGroup(part *spool.Partition) iter.Seq[record] {
	return func(yield func(record) bool) {
		for _, bytes := range part.Records() {
			if !yield(record(bytes)) {
				return
			}
		}
		yield("")
	}
}
