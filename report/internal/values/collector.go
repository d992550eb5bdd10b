package values

import (
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// maxHeldBytes is what a Collector gathers before it asks to be flushed.
const maxHeldBytes = 512 << 10

// A Collector gathers the keys that the samples want, for one goroutine.
// It must be a [parser.Visitor] of the keys that it is given.
type Collector struct {
	reader
	samples *Samples
	dump    *report.Origin

	// Of the current key.
	draw         float64
	stem         int
	packedWeight float64 // of the contents of a packed collection, or 0
	reading      bool

	keys      []SampleItem[*Key]
	contents  []SampleItem[*Contents]
	examples  []example
	strings   stringLog
	heldBytes int
}

type example struct {
	stem int
	item SampleItem[*Contents]
}

// NewCollector returns a Collector for the keys of a dump.
func (s *Samples) NewCollector(dump *report.Origin) *Collector {
	return &Collector{samples: s, dump: dump}
}

// Begin implements [parser.Visitor]. Only of a packed collection is the size known before it is
// read, so only that can be passed over: any other value may turn out to be large, or a copy.
func (c *Collector) Begin(e *parser.Entry) parser.Detail {
	c.draw, c.stem, c.packedWeight = Draw(e.DB, e.Key), stemOf(e), 0
	c.reading = e.Type != parser.Module || module.IsDocument(e)
	if e.PackedBytes > 0 {
		const keyBytes = 64
		c.packedWeight = contentsWeight(keyBytes+e.PackedBytes, min(e.PackedBytes, maxCollectionBytes))
		c.reading = c.samples.contents.Wants(c.packedWeight, c.draw) || c.wantsExample()
	}
	if !c.reading {
		return parser.Skip
	}
	c.begin(e, c.draw)
	return parser.Contents
}

// contentsWeight favours keys that take little of the budget, so that a few long values do not
// crowd out the rest. For a given budget, the square root gives the least error in the total.
func contentsWeight(memoryBytes, textBytes int64) float64 {
	return float64(memoryBytes) / math.Sqrt(float64(contentsOverhead+textBytes))
}

func (c *Collector) wantsExample() bool {
	return c.samples.examples[c.stem].Wants(1, c.draw)
}

// Draw returns the [Draw] of the current key.
func (c *Collector) Draw() float64 { return c.draw }

// Add takes the key that has just been visited.
func (c *Collector) Add(e *parser.Entry, memoryBytes int64) {
	if len(e.Key) > report.MaxKeyBytes {
		return
	}
	if c.isDocument && !c.document.Whole() {
		c.reading = false
	}
	weight := c.packedWeight
	if weight == 0 {
		weight = contentsWeight(memoryBytes, c.textBytes())
	}
	asKey := c.samples.keys.Wants(float64(memoryBytes), c.draw)
	asContents := c.reading && c.samples.contents.Wants(weight, c.draw)
	asExample := c.reading && c.wantsExample()

	var k, sampled *Key
	if asKey || asContents || asExample {
		k = newKey(e, memoryBytes, c.dump)
		c.heldBytes += keyOverhead + len(k.Name)
	}
	if asKey {
		sampled = k
		c.keys = append(c.keys, SampleItem[*Key]{Value: k, Weight: float64(memoryBytes), Draw: c.draw, Size: keyOverhead + len(k.Name)})
	}
	if asContents {
		contents := c.reader.contents(k, maxExcerpt)
		c.contents = append(c.contents, SampleItem[*Contents]{Value: contents, Weight: weight, Draw: c.draw, Size: contents.size()})
		c.heldBytes += contents.size()
	}
	if asExample {
		contents := c.reader.contents(k, exampleTextBytes)
		c.examples = append(c.examples, example{c.stem, SampleItem[*Contents]{Value: contents, Weight: 1, Draw: c.draw, Size: 1}})
		c.heldBytes += contents.size()
	}
	if e.Type == parser.String && e.ValueBytes >= minCopyBytes {
		c.strings.add(c.string.hash(), e.Offset, e.Key, sampled)
	}
}

// Full reports whether the collector should be flushed before it takes more keys.
func (c *Collector) Full() bool { return c.heldBytes > maxHeldBytes }

// Flush moves what has been gathered into the samples. Collectors flush one at a time, in the dump's order.
func (c *Collector) Flush() {
	s := c.samples
	if s.dump != c.dump || len(s.copies.values) > len(s.keys.items)*3/2 {
		s.dump = c.dump
		s.copies.keepOnly(s.keys.items, c.dump)
	}
	s.copies.replay(&c.strings)
	s.keys.Add(c.keys...)
	s.contents.Add(c.contents...)
	for _, e := range c.examples {
		s.examples[e.stem].Add(e.item)
	}
	c.Discard()
}

// Discard drops what has been gathered.
func (c *Collector) Discard() {
	c.keys, c.contents, c.examples, c.heldBytes = emptied(c.keys), emptied(c.contents), emptied(c.examples), 0
	c.strings = stringLog{emptied(c.strings.strings), c.strings.names[:0]}
}

// emptied keeps a list's room, and lets go of what it pointed to.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// stemOf hashes a key's type, the words before the first one with a digit, and the last word if it has no digit.
// It is a cheap stand-in for the key's family: most families have one stem, which few others share.
func stemOf(e *parser.Entry) int {
	const longest = 32
	name := e.Key
	headEnd := 0
	for i, c := range name[:min(len(name), longest)] {
		if isDigit(c) {
			break
		}
		if !isLetter(c) {
			headEnd = i
		}
	}
	tailStart := len(name)
	for tailStart > max(0, len(name)-longest) && isLetter(name[tailStart-1]) {
		tailStart--
	}
	hash := keyname.HashOf(name[:headEnd], uint64(e.Type))
	if tailStart == 0 || tailStart < len(name) && !isDigit(name[tailStart-1]) {
		hash = keyname.HashOf(name[tailStart:], hash)
	}
	return int(hash % stems)
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
