package export

import (
	"encoding/base64"
	"io"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A jsonEncoder writes one object for each key. docs/export.md has its fields.
type jsonEncoder struct {
	parser.NopVisitor
	*worker

	typ         parser.Type
	name, value *spool.Spool // of the current element
	payload     payload
	longString  io.WriteCloser // set while a string that is too long to hold streams as base64
	hasDocument bool           // the value is a JSON module's, whose first item is its text

	long    *text.Overflow // takes all but the end of a long text
	encoded []byte         // that end

	closers []string // what closes each list that is open, with the object around it
	isFirst bool     // the innermost list has no item yet
	lastID  parser.StreamID
}

func newJSONEncoder(w *worker) encoder {
	return &jsonEncoder{
		worker: w, name: w.spools.New(smallSpool), value: w.spools.New(text.LongestJSONText),
		payload: payload{Spool: w.spools.New(smallSpool)}, long: text.OverflowTo(w.out),
	}
}

func (j *jsonEncoder) put(text string) { j.out.Buf = append(j.out.Buf, text...) }

func (j *jsonEncoder) putInt(before string, n int64) {
	j.out.Buf = strconv.AppendInt(append(j.out.Buf, before...), n, 10)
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
	j.typ, j.closers = e.Type, j.closers[:0]
	j.hasDocument = e.Module == "ReJSON-RL" && e.ModuleVersion == 3
	j.value.Drain = nil
	if e.Type == parser.String {
		j.value.Drain = j.streamString
	}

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
	if e.Type == parser.Module && !j.hasDocument {
		return parser.Skip
	}
	return parser.Contents
}

func (j *jsonEncoder) BeginRecord(e *parser.Entry, head *parser.RecordHead) bool {
	j.payload.Reset()
	if !j.admitted || e.Type != parser.Module && len(head.Metadata) == 0 {
		return false
	}
	j.payload.begin(head)
	return true
}

func (j *jsonEncoder) RecordValue(piece []byte) { j.payload.add(piece) }

func (j *jsonEncoder) Bytes(part parser.Part, piece []byte) {
	if part == parser.Name {
		j.name.Add(piece)
	} else {
		j.value.Add(piece)
	}
}

func (j *jsonEncoder) ModuleItem(item *parser.ModuleItem) {
	if j.hasDocument && item.Kind == parser.ModuleString {
		j.putSpool(`,"value`, j.value)
	}
	j.hasDocument = false
	j.value.Reset()
}

func (j *jsonEncoder) Element(e *parser.Element) {
	switch j.typ {
	case parser.String:
		j.endString()
		return
	case parser.Stream:
		j.beginStreamField(e.ID)
	}
	j.beginItem()
	switch j.typ {
	case parser.Hash, parser.Stream:
		j.putSpool(`{"field`, j.name)
		j.putSpool(`,"value`, j.value)
		if e.ExpiresAt != 0 {
			j.putInt(`,"expires_at_ms":`, e.ExpiresAt)
		}
	case parser.Set:
		j.putSpool(`{"member`, j.value)
	case parser.ZSet:
		j.putSpool(`{"member`, j.value)
		j.putScore(e.Score)
	case parser.Array:
		j.out.Buf = strconv.AppendUint(append(j.out.Buf, `{"index":`...), e.Index, 10)
		j.putSpool(`,"value`, j.value)
	default:
		j.putSpool(`{"value`, j.value)
	}
	j.put("}")
}

func (j *jsonEncoder) putScore(score float64) {
	switch {
	case math.IsNaN(score):
		j.put(`,"score":"nan"`)
	case math.IsInf(score, 0):
		j.out.Buf = append(appendScore(append(j.out.Buf, `,"score":"`...), score), '"')
	default:
		j.out.Buf = appendScore(append(j.out.Buf, `,"score":`...), score)
	}
}

func (j *jsonEncoder) streamString(piece []byte) {
	if j.longString == nil {
		j.longString = j.beginBase64(`,"value`)
	}
	_, _ = j.longString.Write(piece) // a spool never fails
}

func (j *jsonEncoder) endString() {
	if j.longString == nil {
		j.putSpool(`,"value`, j.value)
		return
	}
	j.streamString(j.value.Buf)
	j.value.Reset()
	j.endBase64(j.longString)
	j.longString = nil
}

func (j *jsonEncoder) end(e *parser.Entry) {
	j.closeLists(0)
	if e.NextIndex != 0 {
		j.out.Buf = strconv.AppendUint(append(j.out.Buf, `,"next_index":`...), e.NextIndex, 10)
	}
	if j.payload.Size() > 0 {
		j.payload.end(j.dump.info.Version)
		j.putBase64(`,"dump`, j.payload.Spool)
	}
	j.put("}\n")
}

// putSpool writes text as a member whose name is cut off at the end of opening, and empties the spool.
func (j *jsonEncoder) putSpool(opening string, s *spool.Spool) {
	switch {
	case s.InMemory():
		j.putText(opening, s.Buf)
	case s.Size() <= text.LongestJSONText:
		whole := make([]byte, s.Size())
		s.Fill(whole, 0)
		j.putText(opening, whole)
	default:
		j.putBase64(opening, s)
	}
	s.Reset()
}

func (j *jsonEncoder) putText(opening string, s []byte) {
	const short = 1 << 10 // fits the room that a spool makes, however it is escaped
	if len(s) <= short {
		extended, used := text.AppendJSONUTF8(append(append(j.out.Buf, opening...), `":"`...), s)
		if used == len(s) {
			extended = append(extended, '"')
			j.out.Buf = extended
			return
		}
	}
	j.put(opening)
	if len(s) <= text.LongestJSONText && utf8.Valid(s) {
		j.encoded = j.long.Text(append(j.encoded[:0], `":"`...), s, text.AppendJSONText)
	} else {
		j.encoded = j.long.Base64(append(j.encoded[:0], `_base64":"`...), s)
	}
	j.out.Add(j.encoded)
	j.put(`"`)
}

func (j *jsonEncoder) putBase64(opening string, data *spool.Spool) {
	encoder := j.beginBase64(opening)
	data.CopyTo(func(piece []byte) { _, _ = encoder.Write(piece) })
	j.endBase64(encoder)
}

func (j *jsonEncoder) beginBase64(opening string) io.WriteCloser {
	j.put(opening)
	j.put(`_base64":"`)
	return base64.NewEncoder(base64.StdEncoding, j.out)
}

func (j *jsonEncoder) endBase64(encoder io.WriteCloser) {
	_ = encoder.Close()
	j.put(`"`)
}
