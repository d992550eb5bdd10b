package keyname

// A Shaper writes single names as patterns. With no other names to judge by, it
// has a * only for sure identifiers and for random tokens. It serves one goroutine.
type Shaper struct {
	scanner Scanner
	// texts keeps the patterns of recent shapes, since most names have one of a few.
	texts [256]struct {
		shape    Shape
		spanning SegmentSet
		text     []byte
	}
}

// NewShaper returns a Shaper for names that the separator divides.
func NewShaper(separator string) *Shaper {
	return &Shaper{scanner: NewScanner(separator, 0)}
}

// Shape returns the pattern of name, which the caller must not change.
func (s *Shaper) Shape(name []byte) []byte {
	marked, spanning := s.scanner.ShapeOf(name)
	known := &s.texts[HashOf(marked, 0)%uint64(len(s.texts))]
	if known.text == nil || string(known.shape) != string(marked) || known.spanning != spanning {
		known.shape, known.spanning = Shape(marked), spanning
		known.text = []byte(Shape(HideTokens(string(marked))).Text(string(s.scanner.separator), spanning))
	}
	return known.text
}
