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

// An ElementJSON writes elements as the members of JSON objects. A text that is not UTF-8,
// or too long to hold, is written in base64, and its member's name ends in _base64.
type ElementJSON struct {
	dst         *spool.Spool
	typ         parser.Type
	name, value *spool.Spool   // of the current element
	longString  io.WriteCloser // set while a string that is too long to hold streams as base64

	long    *text.Overflow // takes all but the end of a long text
	encoded []byte         // that end
}

// NewElementJSON returns a writer to dst, which is one of the given spools.
func NewElementJSON(spools *spool.Set, dst *spool.Spool) *ElementJSON {
	return &ElementJSON{dst: dst, name: spools.New(smallSpool), value: spools.New(text.LongestJSONText), long: text.OverflowTo(dst)}
}

// BeginValue comes before the elements of a value. The object of a string must be open before its first piece.
func (j *ElementJSON) BeginValue(typ parser.Type) {
	j.typ, j.value.Drain = typ, nil
	if typ == parser.String {
		j.value.Drain = j.streamString
	}
}

// AddPiece takes a piece of the coming element.
func (j *ElementJSON) AddPiece(part parser.Part, piece []byte) {
	if part == parser.Name {
		j.name.Add(piece)
	} else {
		j.value.Add(piece)
	}
}

// PutMembers writes all of an element but its index or ID. A comma or an opening brace comes before it.
func (j *ElementJSON) PutMembers(e *parser.Element, before byte) {
	if j.longString != nil {
		j.streamString(j.value.Buf)
		j.value.Reset()
		j.endBase64(j.longString)
		j.longString = nil
		return
	}
	j.dst.Buf = append(j.dst.Buf, before)
	switch j.typ {
	case parser.Hash, parser.Stream:
		j.putSpool(`"field`, j.name)
		j.putSpool(`,"value`, j.value)
		if e.ExpiresAt != 0 {
			j.putInt(`,"expires_at_ms":`, e.ExpiresAt)
		}
	case parser.Set:
		j.putSpool(`"member`, j.value)
	case parser.ZSet:
		j.putSpool(`"member`, j.value)
		j.putScore(e.Score)
	default:
		j.putSpool(`"value`, j.value)
	}
}

func (j *ElementJSON) put(text string) { j.dst.Buf = append(j.dst.Buf, text...) }

func (j *ElementJSON) putInt(before string, n int64) {
	j.dst.Buf = strconv.AppendInt(append(j.dst.Buf, before...), n, 10)
}

func (j *ElementJSON) putScore(score float64) {
	switch {
	case math.IsNaN(score):
		j.put(`,"score":"nan"`)
	case math.IsInf(score, 0):
		j.dst.Buf = append(appendScore(append(j.dst.Buf, `,"score":"`...), score), '"')
	default:
		j.dst.Buf = appendScore(append(j.dst.Buf, `,"score":`...), score)
	}
}

func (j *ElementJSON) streamString(piece []byte) {
	if j.longString == nil {
		j.longString = j.beginBase64(`,"value`)
	}
	_, _ = j.longString.Write(piece) // a spool never fails
}

// putSpool writes text as a member whose name is cut off at the end of opening, and empties the spool.
func (j *ElementJSON) putSpool(opening string, s *spool.Spool) {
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

func (j *ElementJSON) putText(opening string, s []byte) {
	const short = 1 << 10 // fits the room that a spool makes, however it is escaped
	if len(s) <= short {
		extended, used := text.AppendJSONUTF8(append(append(j.dst.Buf, opening...), `":"`...), s)
		if used == len(s) {
			extended = append(extended, '"')
			j.dst.Buf = extended
			return
		}
	}
	j.put(opening)
	if len(s) <= text.LongestJSONText && utf8.Valid(s) {
		j.encoded = j.long.Text(append(j.encoded[:0], `":"`...), s, text.AppendJSONText)
	} else {
		j.encoded = j.long.Base64(append(j.encoded[:0], `_base64":"`...), s)
	}
	j.dst.Add(j.encoded)
	j.put(`"`)
}

func (j *ElementJSON) putBase64(opening string, data *spool.Spool) {
	encoder := j.beginBase64(opening)
	data.CopyTo(func(piece []byte) { _, _ = encoder.Write(piece) })
	j.endBase64(encoder)
}

func (j *ElementJSON) beginBase64(opening string) io.WriteCloser {
	j.put(opening)
	j.put(`_base64":"`)
	return base64.NewEncoder(base64.StdEncoding, j.dst)
}

func (j *ElementJSON) endBase64(encoder io.WriteCloser) {
	_ = encoder.Close()
	j.put(`"`)
}
