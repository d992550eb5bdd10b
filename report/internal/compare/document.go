package compare

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report/internal/values"
)

// maxDocumentDepth is far beyond what the modules allow.
const maxDocumentDepth = 10_000

var errTooDeep = errors.New("the document is nested too deeply")

// A documentWalk gives a digester each value of a JSON document as an element, named by its path.
// So the order of an object's members does not count, nor how a module spells a number or an escape.
type documentWalk struct {
	document module.Document
	stored   storedWalk // in case the document cannot be read
	digester *digester
	feed     *values.Feed
	tokens   *json.Decoder
	hasher   hasher
	err      error
}

func newDocumentWalk(e *parser.Entry, d *digester) *documentWalk {
	w := &documentWalk{digester: d, stored: storedWalk{digester: d, version: e.ModuleVersion}}
	w.feed = values.NewFeed(func(text io.Reader) {
		w.tokens = json.NewDecoder(text)
		w.tokens.UseNumber()
		w.err = w.value(digest{}, []byte("$"), 0)
	})
	w.document.Begin(e, w.feed.Add)
	return w
}

func (w *documentWalk) Bytes(piece []byte) {
	w.stored.Bytes(piece)
	w.document.Bytes(piece)
}

func (w *documentWalk) ModuleItem(item *parser.ModuleItem) {
	w.stored.ModuleItem(item)
	w.document.ModuleItem(item)
}

func (w *documentWalk) end() {
	if w.feed.Close(); !w.document.Whole() || w.tokens == nil || w.err != nil {
		w.stored.end()
	}
}

// value reads the value at a path, and all within it.
func (w *documentWalk) value(path digest, label []byte, depth int) error {
	token, err := w.tokens.Token()
	if err != nil {
		return err
	} else if depth == maxDocumentDepth {
		return errTooDeep
	}
	w.hashToken(token)
	el := &w.digester.element
	el.name, el.label = path, append(el.label[:0], label...)
	w.digester.add(pathElement, w.hasher.endWith(path), never)
	if _, isContainer := token.(json.Delim); !isContainer {
		return nil
	}
	for i := 0; w.tokens.More(); i++ {
		step := "[" + strconv.Itoa(i) + "]"
		if token == json.Delim('{') {
			name, err := w.tokens.Token()
			if err != nil {
				return err
			}
			step = "." + name.(string)
		}
		w.hasher.add([]byte(step))
		if err := w.value(w.hasher.endWith(path), appendLabel(label, step), depth+1); err != nil {
			return err
		}
	}
	_, err = w.tokens.Token()
	return err
}

// hashToken ends with a byte for the token's type. As in the modules, 1 and 1.0 are of different types.
func (w *documentWalk) hashToken(token json.Token) {
	switch token := token.(type) {
	case json.Delim:
		w.hasher.add([]byte{byte(token)})
	case string:
		w.hasher.add([]byte(token + `"`))
	case bool:
		w.hasher.add([]byte(strconv.FormatBool(token)))
	case json.Number:
		if n, err := token.Int64(); err == nil {
			w.hasher.addNumber(uint64(n))
			w.hasher.add([]byte("i"))
		} else if n, err := strconv.ParseUint(string(token), 10, 64); err == nil {
			w.hasher.addNumber(n)
			w.hasher.add([]byte("u"))
		} else {
			f, _ := token.Float64() // one that is too large is infinite
			w.hasher.addNumber(math.Float64bits(f))
			w.hasher.add([]byte("f"))
		}
	}
}
