package compare

import (
	"math"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
)

// A moduleWalk adds one module's value to its digester's sum.
type moduleWalk interface {
	Bytes(piece []byte)
	ModuleItem(item *parser.ModuleItem)
	end()
}

func newModuleWalk(e *parser.Entry, d *digester) moduleWalk {
	stored := storedWalk{digester: d, version: e.ModuleVersion}
	switch {
	case module.IsDocument(e):
		return newDocumentWalk(e, d)
	case e.Module == "vectorset" && e.ModuleVersion == 0:
		return &vectorWalk{header: stored}
	case e.Module == "TopK-TYPE":
		stored.skipped = 6 // its heap, which is saved with pointers; the items follow, and the counts are in the sketch before it
	}
	return &stored
}

// A storedWalk takes all that a module has saved as one text, since only the module knows what it means.
type storedWalk struct {
	digester *digester
	version  uint16
	skipped  int // the number of a string whose bytes change with every load, from 1
	items    int
	text     hasher
}

func (w *storedWalk) Bytes(piece []byte) {
	if w.items+1 != w.skipped {
		w.text.add(piece)
	}
}

func (w *storedWalk) ModuleItem(item *parser.ModuleItem) {
	for _, n := range [...]uint64{uint64(item.Text.Len), item.Uint, math.Float64bits(item.Float), uint64(item.Kind)} {
		w.text.addNumber(n)
	}
	w.text.add(nil) // bounds what it holds
	w.items++
}

func (w *storedWalk) end() {
	w.text.addNumber(uint64(w.version))
	w.digester.sum = w.digester.sum.plus(w.text.end())
}

// A vectorWalk takes each vector of a set as an element. It leaves out the graph, which is drawn at random, and whose order a load reverses.
//
//	dimension count options flags [input_dimension matrix]
//	count*{name [attributes] vector graph... norms}
//
// A node's first three are strings, and the rest numbers.
type vectorWalk struct {
	header     storedWalk
	hasMatrix  bool
	name, text hasher
	strings    int    // of the open node
	norms      uint64 // the last number
	inNumbers  bool
}

const vectorHeaderItems = 4

func (w *vectorWalk) inHeader() bool {
	return w.header.items < vectorHeaderItems || w.hasMatrix && w.header.items < vectorHeaderItems+2
}

func (w *vectorWalk) Bytes(piece []byte) {
	if w.inHeader() {
		w.header.Bytes(piece)
		return
	}
	w.endNode()
	if w.text.add(piece); w.strings == 0 {
		w.name.add(piece)
		el := &w.header.digester.element
		el.label = appendLabel(el.label, piece)
	}
}

func (w *vectorWalk) ModuleItem(item *parser.ModuleItem) {
	switch {
	case w.inHeader():
		if w.header.items == vectorHeaderItems-1 { // the other flag only says whether empty attributes are saved
			w.hasMatrix, item = item.Uint&1 != 0, new(parser.ModuleItem)
		}
		w.header.ModuleItem(item)
	case item.Kind != parser.ModuleString:
		w.norms, w.inNumbers = item.Uint, true
	default:
		w.endNode()
		if w.strings++; item.Text.Len > 0 {
			w.text.addNumber(uint64(item.Text.Len))
		}
	}
}

// endNode does nothing until a node's numbers have come.
func (w *vectorWalk) endNode() {
	if !w.inNumbers {
		return
	}
	d := w.header.digester
	d.element.name = w.name.end()
	w.text.addNumber(w.norms)
	d.add(vectorElement, w.text.end(), never)
	d.element.label, w.strings, w.inNumbers = d.element.label[:0], 0, false
}

func (w *vectorWalk) end() {
	w.endNode()
	w.header.end()
}
