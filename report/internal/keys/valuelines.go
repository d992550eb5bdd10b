package keys

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/export"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// valueLines writes one value as a JSON object for each element.
type valueLines struct {
	out     io.Writer
	typ     parser.Type
	opening []byte // of each line

	spools   spool.Set
	held     *spool.Spool // lines that a search has yet to judge, or too few to write
	elements *export.ElementJSON
	document module.Document
}

func newValueLines(o *InspectOptions, origin *report.Origin, e *parser.Entry) *valueLines {
	const heldBytes = 1 << 20
	v := &valueLines{out: o.Lines, typ: e.Type, opening: strconv.AppendInt([]byte(`{"db":`), int64(e.DB), 10)}
	if o.NameSources {
		v.opening = text.AppendJSONString(append(v.opening, `,"source":`...), origin.Name)
	}
	if v.held = v.spools.New(heldBytes); o.Search == nil && !o.Salvage {
		v.held.Drain = v.write
	}
	v.elements = export.NewElementJSON(&v.spools, v.held)
	switch e.Type {
	case parser.Module: // a document is written as a string is
		v.document.Begin(e, func(piece []byte) { v.elements.AddPiece(parser.Value, piece) })
		fallthrough
	case parser.String:
		v.held.Add(v.opening)
		v.elements.BeginValue(parser.String)
	default:
		v.elements.BeginValue(e.Type)
	}
	return v
}

func (v *valueLines) addPiece(part parser.Part, piece []byte) {
	if v.typ == parser.Module {
		v.document.Bytes(piece)
	} else {
		v.elements.AddPiece(part, piece)
	}
}

func (v *valueLines) put(e *parser.Element, index uint64) {
	line := v.held
	line.MakeRoom()
	switch v.typ {
	case parser.String, parser.Module:
	case parser.List, parser.Array:
		line.Buf = strconv.AppendUint(append(append(line.Buf, v.opening...), `,"index":`...), index, 10)
	case parser.Stream:
		line.Buf = text.AppendJSONString(append(append(line.Buf, v.opening...), `,"id":`...), e.ID.String())
	default:
		line.Add(v.opening)
	}
	v.elements.PutMembers(e, ',')
	line.Buf = append(line.Buf, "}\n"...)
}

func (v *valueLines) putDocument(key []byte) {
	if !v.document.Whole() {
		v.spools.Fail(fmt.Errorf("%s holds a JSON document in a form that rdblens cannot read", text.Quote(key)))
	}
	v.put(new(parser.Element), 0)
}

// end writes or drops the lines that are held.
func (v *valueLines) end(keep bool) {
	if keep {
		v.held.CopyTo(v.write)
	}
	v.held.Reset()
}

func (v *valueLines) write(lines []byte) {
	if v.spools.Err() == nil {
		_, err := v.out.Write(lines)
		v.spools.Fail(err)
	}
}

func (v *valueLines) close() error { return cmp.Or(v.spools.Err(), v.spools.Close()) }
