package parser

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// array reads the sparse array of RDB 14:
//
//	count:len has_cursor:len [cursor:len]
//	count times: index:len tag:len payload
func (d *decoder) array(*valueType) {
	const tagStr, tagInt, tagFloat, tagShortStr = 0, 1, 2, 3
	c, e := &d.in, &d.element
	n := d.counted()
	if hasCursor := c.length() != 0; hasCursor {
		d.entry.NextIndex = c.length() + 1
	}
	for ; n > 0 && c.err == nil; n-- {
		e.Index = c.length()
		tag := c.length()
		e.IsFloat = tag == tagFloat
		switch tag {
		case tagStr, tagShortStr:
			d.text(&e.Value, Value)
		case tagInt:
			e.Value = intText(int64(c.u64()))
			d.showInt(Value, e.Value.Int)
		case tagFloat:
			text := appendArrayFloat(d.digits[:0], math.Float64frombits(c.u64()))
			e.Value = Text{Len: int64(len(text))}
			if d.detail == Contents {
				d.elements.Bytes(Value, text)
			}
		default:
			c.corrupt(fmt.Sprintf("an element has the tag %d", tag))
		}
		d.add(e.Value.Len)
		d.visit(c)
	}
}

// appendArrayFloat gives the text that the client wrote. A whole number keeps
// its ".0", since without it the server would have stored an integer.
func appendArrayFloat(dst []byte, f float64) []byte {
	format := byte('f')
	if magnitude := math.Abs(f); magnitude >= 1e21 || magnitude < 1e-7 && f != 0 {
		format = 'g'
	}
	dst = strconv.AppendFloat(dst, f, format, -1, 64)
	if !bytes.ContainsAny(dst, ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}
