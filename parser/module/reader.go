package module

import (
	"cmp"
	"strconv"

	"github.com/rdblens/rdblens/parser"
)

// A Server is the one that loads the values.
type Server struct {
	Valkey       bool // so JSON belongs to valkey-json, and not to RedisJSON
	Major, Minor int
	Heap
}

func (s *Server) isFrom(major, minor int) bool {
	return !s.Valkey && cmp.Or(s.Major-major, s.Minor-minor) >= 0
}

// A Heap says what a server allocates on behalf of a module.
type Heap interface {
	// Allocation returns what a request for n bytes takes.
	Allocation(n int64) int64
	// String returns what a RedisModuleString of n bytes takes.
	String(n int64) int64
	// DictKey adds to a RedisModuleDict, in ascending order.
	DictKey(key []byte)
	// EndDict returns what that dict takes, and what the server tells the module that it takes.
	EndDict() (bytes, reported int64)
}

// A Value is what a module's value holds and takes.
type Value struct {
	Type     *Type
	Elements int64 // in the type's Unit; of a document, those of its largest array or object
	Capacity int64 // the elements that it has room for, or 0 if it grows with each
	Bytes    int64 // allocated by the module
	Usage    int64 // what the module reports to MEMORY USAGE
	Measured bool  // the sizes were checked against a server, and not just read from the module's source
}

// A Fact is something that a value says of itself, such as its error rate. It has no text from the dump.
type Fact struct {
	Name, Value string
}

// A Reader follows the load of one value after another. A visitor passes on its calls of Begin, Bytes and ModuleItem.
type Reader struct {
	server  Server
	version uint16
	key     []byte
	detail  parser.Detail // that the type needs
	value   Value
	facts   []fact
	misfit  bool // the items are not laid out as expected

	step    step
	fields  []field // of the step so far
	text    []byte  // the starts of their strings
	textAt  int     // where that of the coming string starts
	repeats uint64  // of the step, after this one
	then    func(*Reader)

	document documentReader
	series   seriesState
	vectors  vectorState
	pathHash pathHashState
}

// A step is a run of items, and what to do with them. Its layout has a letter for
// each: n for a whole number, f for a floating-point one, and s for a string.
//
// The parser pushes items, so a type cannot ask for them in a loop: each step names the next.
type step struct {
	layout string
	take   func(r *Reader, f []field)
}

// A field is one item of a step.
type field struct {
	n    int64 // a whole number, or the length of a string
	f    float64
	text []byte // the start of a string, if the type asked for contents
}

const (
	keptText     = 64 // bytes of a string
	pointerBytes = 8
	maxCount     = 1 << 40 // of elements or bytes; no server holds as much
)

type fact struct {
	name   string
	number float64
	word   string
}

// NewReader returns a Reader of the values that server loads.
func NewReader(server Server) *Reader { return &Reader{server: server} }

// Begin starts the value of e, and returns how much of it the Reader must see: Skip if it does not know the type.
func (r *Reader) Begin(e *parser.Entry) parser.Detail {
	t := Lookup(e.Module)
	if r.step.layout != "" {
		r.server.EndDict() // which a value that ended early may have begun
	}
	r.value, r.facts, r.step, r.document.isOpen = Value{Type: t, Measured: true}, r.facts[:0], step{}, false
	if r.misfit = t == nil || t.read == nil || e.ModuleVersion > t.newest; r.misfit {
		return parser.Skip
	}
	r.version, r.key, r.detail = e.ModuleVersion, e.Key, parser.Lengths
	r.fields, r.text, r.textAt = r.fields[:0], r.text[:0], 0
	t.read(r)
	return r.detail
}

// Bytes takes the next piece of a string.
func (r *Reader) Bytes(piece []byte) {
	switch {
	case r.misfit:
	case r.document.isOpen:
		r.document.source.Bytes(piece)
	default:
		r.text = append(r.text, piece[:min(len(piece), r.textAt+keptText-len(r.text))]...)
	}
}

// ModuleItem takes the next item.
func (r *Reader) ModuleItem(item *parser.ModuleItem) {
	switch layout := r.step.layout; {
	case r.misfit:
	case r.document.isOpen:
		r.document.source.ModuleItem(item)
	case layout == "" || layout[len(r.fields)] != kindOf(item):
		r.misfit = true
	default:
		r.fields = append(r.fields, field{int64(item.Uint) + item.Text.Len, item.Float, r.text[r.textAt:]})
		if r.textAt = len(r.text); len(r.fields) == len(layout) {
			r.endStep()
		}
	}
}

func kindOf(item *parser.ModuleItem) byte {
	switch item.Kind {
	case parser.ModuleString:
		return 's'
	case parser.ModuleFloat, parser.ModuleDouble:
		return 'f'
	}
	return 'n'
}

func (r *Reader) endStep() {
	take, then := r.step.take, r.then
	if r.repeats > 0 {
		r.repeats, then = r.repeats-1, nil
	} else {
		r.step = step{}
	}
	if take != nil {
		take(r, r.fields)
	}
	r.fields, r.text, r.textAt = r.fields[:0], r.text[:0], 0
	if then != nil {
		then(r)
	}
}

// End returns the value, once all its items have come. It returns false if they were not those of a known type.
func (r *Reader) End() (Value, bool) {
	isPlausible := uint64(r.value.Elements|r.value.Capacity) < maxCount
	if r.misfit || !isPlausible || r.step.layout != "" || r.document.isOpen && !r.endDocument() {
		return Value{Type: r.value.Type}, false
	}
	return r.value, true
}

// Facts returns what the value that has ended says of itself, starting with its elements and how full it is.
func (r *Reader) Facts() []Fact {
	v := &r.value
	facts := []Fact{{v.Type.Unit + "s", strconv.FormatInt(v.Elements, 10)}}
	if r.document.isOpen {
		facts[0].Name = "largest container"
	}
	if v.Capacity > 0 {
		full := strconv.FormatFloat(100*float64(v.Elements)/float64(v.Capacity), 'f', 1, 64) + "%"
		facts = append(facts, Fact{"capacity", strconv.FormatInt(v.Capacity, 10)}, Fact{"full", full})
	}
	for _, f := range r.facts {
		facts = append(facts, Fact{f.name, cmp.Or(f.word, strconv.FormatFloat(f.number, 'f', -1, 64))})
	}
	return facts
}

// expect makes take the next step.
func (r *Reader) expect(layout string, take func(*Reader, []field)) { r.repeat(1, layout, take, nil) }

// repeat takes a step n times, and then goes on with then. Either function may be nil.
func (r *Reader) repeat(n int64, layout string, take func(*Reader, []field), then func(*Reader)) {
	switch {
	case n != 0:
		r.step, r.repeats, r.then = step{layout, take}, uint64(n)-1, then
	case then != nil:
		then(r)
	}
}

// allocate counts an allocation that the module reports as it asked for it.
func (r *Reader) allocate(n int64) {
	r.value.Bytes += r.allocation(n)
	r.value.Usage += n
}

// take counts bytes that the module reports as they were allocated.
func (r *Reader) take(bytes int64) {
	r.value.Bytes += bytes
	r.value.Usage += bytes
}

// allocation returns what a request takes. A number in a damaged dump can ask for anything.
func (r *Reader) allocation(n int64) int64 {
	if uint64(n) >= maxCount {
		r.misfit = true
		return 0
	}
	return r.server.Allocation(n)
}

func (r *Reader) note(name string, n int64) { r.noteFloat(name, float64(n)) }
func (r *Reader) noteFloat(name string, f float64) {
	r.facts = append(r.facts, fact{name: name, number: f})
}
func (r *Reader) noteWord(name, word string) { r.facts = append(r.facts, fact{name: name, word: word}) }
