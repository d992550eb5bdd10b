package parser

import (
	"fmt"
	"slices"
	"strconv"
)

// fieldNames are names that the dump states once for many values: at the head
// of a stream node, or in a hash template.
type fieldNames struct {
	text []byte
	ends []int32
}

// fieldOverhead is what a name is charged against maxNameBytes beyond its text, so that empty ones count too.
const fieldOverhead = 4

var errTooManyFields = fmt.Errorf("%w: shared field names take over %d MiB", ErrLimit, maxNameBytes>>20)

func (f *fieldNames) reset() {
	f.text, f.ends = f.text[:0], f.ends[:0]
}

func (f *fieldNames) bytes() int64 {
	return int64(len(f.text) + fieldOverhead*len(f.ends))
}

// end ends a name whose text has been appended.
func (f *fieldNames) end() {
	f.ends = append(f.ends, int32(len(f.text)))
}

func (f *fieldNames) name(i int) []byte {
	if i == 0 {
		return f.text[:f.ends[0]]
	}
	return f.text[f.ends[i-1]:f.ends[i]]
}

// addEntry adds the container's current entry.
func (f *fieldNames) addEntry(p *container) {
	switch {
	case f.bytes()+p.text.Len > maxNameBytes:
		p.c.fail(errTooManyFields)
	case p.inline:
		f.text = strconv.AppendInt(f.text, p.text.Int, 10)
	default:
		f.text, p.unread = p.c.appendTo(f.text, p.unread), 0
	}
	f.end()
}

// sharedName takes one of names as the element's name.
func (d *decoder) sharedName(names *fieldNames, i int) {
	name := names.name(i)
	d.element.Name = measureText(name)
	if d.detail == Contents && len(name) > 0 {
		d.elements.Bytes(Name, slices.Clip(name))
	}
}
