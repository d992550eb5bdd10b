package export

import (
	"strconv"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A jsonEncoder writes one object for each key. docs/export.md has its fields.
type jsonEncoder struct {
	parser.NopVisitor
	*worker
	*ElementJSON

	opaqueValue

	closers []string // what closes each list that is open, with the object around it
	isFirst bool     // the innermost list has no item yet
	lastID  parser.StreamID
}

func newJSONEncoder(w *worker) encoder {
	return &jsonEncoder{worker: w, ElementJSON: NewElementJSON(&w.spools, w.out), opaqueValue: opaqueValue{payload: w.spools.New(smallSpool)}}
}

func (j *jsonEncoder) putID(before string, id parser.StreamID) {
	j.out.Buf = append(appendID(append(append(j.out.Buf, before...), '"'), id), '"')
}

// openList begins a list as the member of an object.
func (j *jsonEncoder) openList(opening, closer string) {
	j.put(opening)
	j.closers, j.isFirst = append(j.closers, closer), true
}

// closeLists leaves depth lists open.
func (j *jsonEncoder) closeLists(depth int) {
	for len(j.closers) > depth {
		last := len(j.closers) - 1
		j.put(j.closers[last])
		j.closers, j.isFirst = j.closers[:last], false
	}
}

// beginItem comes before each item of the innermost list.
func (j *jsonEncoder) beginItem() {
	if !j.isFirst {
		j.out.Buf = append(j.out.Buf, ',')
	}
	j.isFirst = false
	j.out.MakeRoom()
}

func (j *jsonEncoder) Begin(e *parser.Entry) parser.Detail {
	if !j.admit(e) {
		return parser.Skip
	}
	j.BeginValue(e.Type)
	j.beginKey(e, j.value)
	j.closers = j.closers[:0]

	j.putInt(`{"db":`, int64(e.DB))
	if j.output.options.Several {
		j.out.Buf = text.AppendJSONString(append(j.out.Buf, `,"source":`...), j.dump.name)
	}
	j.put(`,"key":`)
	j.encoded = text.AppendJSONName(j.encoded[:0], e.Key, j.long)
	j.out.Add(j.encoded)
	j.put(`,"type":"`)
	j.put(e.TypeName())
	if e.Expires {
		j.putInt(`","expires_at_ms":`, e.ExpiresAt)
	} else {
		j.put(`","expires_at_ms":null`)
	}
	if e.Type != parser.String && e.Type != parser.Module {
		j.openList(`,"value":[`, "]")
	}
	if e.Type == parser.Module && !j.isDocument {
		return parser.Skip
	}
	return parser.Contents
}

func (j *jsonEncoder) BeginRecord(e *parser.Entry, head *parser.RecordHead) bool {
	return j.admitted && j.beginPayload(e, head)
}

func (j *jsonEncoder) Bytes(part parser.Part, piece []byte) {
	if j.isDocument {
		j.document.Bytes(piece)
	} else {
		j.AddPiece(part, piece)
	}
}

func (j *jsonEncoder) Element(e *parser.Element) {
	switch j.typ {
	case parser.String:
		j.PutMembers(e, ',')
		return
	case parser.Stream:
		j.beginStreamField(e.ID)
	}
	j.beginItem()
	if j.typ == parser.Array {
		j.out.Buf = strconv.AppendUint(append(j.out.Buf, `{"index":`...), e.Index, 10)
		j.PutMembers(e, ',')
	} else {
		j.PutMembers(e, '{')
	}
	j.put("}")
}

func (j *jsonEncoder) end(e *parser.Entry) {
	j.closeLists(0)
	if j.isDocument && j.document.Whole() {
		j.putSpool(`,"value`, j.value)
	}
	if e.NextIndex != 0 {
		j.out.Buf = strconv.AppendUint(append(j.out.Buf, `,"next_index":`...), e.NextIndex, 10)
	}
	if j.payload.Size() > 0 {
		j.putBase64(`,"dump`, j.endPayload(j.dump.info.Version))
	}
	j.put("}\n")
}
