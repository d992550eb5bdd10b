package values

import (
	"bytes"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
)

// An Obstacle is why a value could not be searched whole. The greater of two is the one to tell.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle Obstacle = iota
	UnknownPacking
	Damaged
	TooLarge
	ModuleForm
	ObstacleCount
)

var obstacleWords = [ObstacleCount]string{
	UnknownPacking: "encrypted or random bytes, or a compression that rdblens does not know",
	Damaged:        "compressed data that is damaged",
	TooLarge:       "data that expands too far, or base64 inside a text of over 1 MiB",
	ModuleForm:     "a module's own form",
}

// String says what stood in the way. It is empty for NoObstacle.
func (o Obstacle) String() string { return obstacleWords[o] }

// A Finder searches the values that it visits. It serves one goroutine.
type Finder struct {
	parser.NopVisitor
	// OnMatch, if set, sees a text that has a match, and where that starts.
	OnMatch func(text []byte, at int)

	search   *Search
	missing  conditions
	obstacle Obstacle
	inName   bool  // the open text is a field's name
	mayWrite int64 // how many more bytes the current text may expand to
	lowered  []byte
	stored   layer

	document *module.Document // nil unless the value is one
}

// NewFinder returns a Finder, which must be closed.
func (s *Search) NewFinder() *Finder {
	f := &Finder{search: s}
	f.stored.finder = f
	return f
}

// Found reports whether what has been visited since Begin or Reset meets the search.
func (f *Finder) Found() bool { return f.missing == 0 }

// FoundAny reports whether it holds any text of the search.
func (f *Finder) FoundAny() bool { return f.missing != f.search.all }

// Obstacle returns why a match may have been missed since Begin.
func (f *Finder) Obstacle() Obstacle { return f.obstacle }

// Reset forgets what was found, so that the next elements are judged alone.
func (f *Finder) Reset() { f.missing = f.search.all }

// Close ends a text that a failed scan has left open.
func (f *Finder) Close() { f.stored.end() }

// Begin implements [parser.Visitor].
func (f *Finder) Begin(e *parser.Entry) parser.Detail {
	f.EndValue() // if the last key failed another test
	f.missing, f.obstacle = f.search.all, NoObstacle
	if e.Type == parser.Module {
		f.beginModule(e)
	}
	return parser.Contents
}

// beginModule readies the search of a document's text. Of any other module's value, the strings are searched, for want of better.
func (f *Finder) beginModule(e *parser.Entry) {
	if !module.IsDocument(e) {
		f.obstacle = ModuleForm
		return
	}
	f.document = new(module.Document)
	f.document.Begin(e, f.stored.add)
}

// EndValue follows the last call for a value.
func (f *Finder) EndValue() {
	if f.document == nil {
		return
	}
	if !f.document.Whole() {
		f.obstacle = ModuleForm
	}
	f.document = nil
	f.stored.end()
}

// Bytes implements [parser.Visitor].
func (f *Finder) Bytes(part parser.Part, piece []byte) {
	if f.inName && part == parser.Value {
		f.stored.end()
	}
	f.inName = part == parser.Name
	switch l := &f.stored; {
	case f.missing == 0:
	case f.document != nil:
		f.document.Bytes(piece)
	case len(piece) <= min(cap(l.held), MaxHeldBytes)-len(l.held): // add, without its call
		l.held = append(l.held, piece...)
	default:
		l.add(piece)
	}
}

// Element implements [parser.Visitor].
func (f *Finder) Element(*parser.Element) {
	if f.inName { // the value is empty, and so came in no pieces
		f.inName = false
		f.stored.end()
	}
	f.stored.end()
}

// ModuleItem implements [parser.ModuleVisitor].
func (f *Finder) ModuleItem(item *parser.ModuleItem) {
	if f.document != nil {
		f.document.ModuleItem(item)
	} else if item.Kind == parser.ModuleString {
		f.stored.end()
	}
}

// match looks for the patterns in a text. In a window on a longer text, it leaves out the regexps.
func (f *Finder) match(text []byte, whole bool) {
	f.lowered = f.lowered[:0]
	for i := range f.search.patterns {
		p, in := &f.search.patterns[i], text
		if f.missing&p.meets == 0 || len(text) < len(p.literal) || p.regexp != nil && !whole {
			continue
		}
		if p.foldCase {
			if len(f.lowered) == 0 {
				f.lowered = appendLower(f.lowered, text)
			}
			in = f.lowered
		}
		at := bytes.Index(in, p.literal)
		if at < 0 || p.regexp != nil && !p.regexp.Match(text) {
			continue
		}
		f.missing &^= p.meets
		if f.OnMatch != nil {
			if p.regexp != nil {
				at = p.regexp.FindIndex(text)[0]
			}
			f.OnMatch(text, at)
		}
	}
}
