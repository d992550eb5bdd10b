package values

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
)

// How much of a collection is kept.
const (
	maxNameBytes       = 128
	maxHeadBytes       = 16 << 10
	maxCollectionBytes = 64 << 10
)

// A reader keeps some of the value that the parser is passing. It samples the elements
// of a collection by priority, as a Sample does keys, but without allocating for each.
type reader struct {
	parser.NopVisitor
	isString, isDocument bool // a module's JSON document is kept as the string of its text
	string               excerpt
	document             module.Document

	text      []byte
	spans     []span
	open      span    // of the element that is being read, at the end of text
	draw      uint64  // of the last element, as a fraction of 2^64
	threshold float64 // the highest priority that has been left out
	ranked    []span  // scratch for thin
}

// A span is where an element's name and the start of its value lie in the text.
type span struct {
	start, nameBytes, headBytes int
	length                      int64
	priority                    float64
}

func (s *span) textBytes() int { return s.nameBytes + s.headBytes }

// weight is never 0, so that an empty element can be sampled.
func (s *span) weight() float64 { return float64(int64(s.nameBytes) + s.length + 1) }

// begin starts a value. The draw of its key decides which elements are kept.
func (r *reader) begin(e *parser.Entry, draw float64) {
	r.isDocument = e.Type == parser.Module
	r.isString = r.isDocument || e.Type == parser.String
	if r.isDocument {
		r.document.Begin(e, r.string.write)
	}
	if r.isString {
		r.string.reset()
		return
	}
	r.text, r.spans, r.open, r.threshold = r.text[:0], r.spans[:0], span{}, 0
	r.draw = math.Float64bits(draw) * goldenRatio
}

// goldenRatio is its fraction, of 2^64. Draws that step by it spread evenly over any run of elements.
const goldenRatio = 0x9E3779B97F4A7C15

// Bytes implements [parser.Visitor].
func (r *reader) Bytes(part parser.Part, piece []byte) {
	if r.isDocument {
		r.document.Bytes(piece)
		return
	}
	if r.isString {
		r.string.write(piece)
		return
	}
	kept, most := &r.open.headBytes, maxHeadBytes
	if part == parser.Name {
		kept, most = &r.open.nameBytes, maxNameBytes
	}
	piece = piece[:min(len(piece), most-*kept)]
	r.text = append(r.text, piece...)
	*kept += len(piece)
}

// ModuleItem implements [parser.ModuleVisitor].
func (r *reader) ModuleItem(item *parser.ModuleItem) { r.document.ModuleItem(item) }

// Element implements [parser.Visitor].
func (r *reader) Element(e *parser.Element) {
	if r.isString {
		return
	}
	r.open.length = e.Value.Len
	r.draw += goldenRatio
	if draw := fraction(r.draw); r.open.weight() > r.threshold*draw {
		r.open.priority = r.open.weight() / draw
		r.spans = append(r.spans, r.open)
		if r.size() > 2*maxCollectionBytes {
			r.thin(maxCollectionBytes)
		}
	} else {
		r.text = r.text[:r.open.start]
	}
	r.open = span{start: len(r.text)}
}

func (r *reader) size() int { return len(r.text) + elementOverhead*len(r.spans) }

// thin keeps the elements of the highest priority that fit a budget, and at least one, in their order.
func (r *reader) thin(budget int) {
	if r.size() <= budget {
		return
	}
	r.ranked = append(r.ranked[:0], r.spans...)
	slices.SortFunc(r.ranked, func(a, b span) int { return cmp.Compare(b.priority, a.priority) })
	for i, s := range r.ranked {
		budget -= elementOverhead + s.textBytes()
		if budget < 0 && i > 0 {
			r.threshold = s.priority
			break
		}
	}
	r.spans = slices.DeleteFunc(r.spans, func(s span) bool { return s.priority <= r.threshold })
	end := 0
	for i := range r.spans {
		s := &r.spans[i]
		copy(r.text[end:], r.text[s.start:][:s.textBytes()])
		s.start, end = end, end+s.textBytes()
	}
	r.text = r.text[:end]
}

// textBytes returns about how much text the value's Contents would hold.
func (r *reader) textBytes() int64 {
	if r.isString {
		return int64(len(r.string.text))
	}
	return int64(min(r.size(), maxCollectionBytes))
}

// contents returns a copy of what has been read, with about limit bytes of text at most. What it leaves out is lost.
func (r *reader) contents(k *Key, limit int) *Contents {
	if r.isString {
		text := bytes.Clone(r.string.text[:min(len(r.string.text), limit)])
		head := text[:min(len(text), r.string.headBytes())]
		return &Contents{Key: k, text: text, Elements: []Element{{Head: head, Length: r.string.length, StandsFor: 1}}}
	}
	r.thin(min(limit, maxCollectionBytes))
	text := bytes.Clone(r.text[:min(len(r.text), maxNameBytes+limit)])
	c := &Contents{Key: k, text: text, Elements: make([]Element, len(r.spans)), Partial: r.threshold > 0}
	for i, s := range r.spans {
		own := text[s.start:min(len(text), s.start+s.textBytes())]
		c.Elements[i] = Element{
			Name: own[:s.nameBytes], Head: own[s.nameBytes:], Length: s.length, StandsFor: max(1, r.threshold/s.weight()),
		}
	}
	return c
}

// fraction turns a hash into a number above 0 and up to 1.
func fraction(hash uint64) float64 {
	const mantissaBits = 53
	return float64(int64(hash>>(64-mantissaBits))+1) / (1 << mantissaBits)
}
