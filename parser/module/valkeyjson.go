package module

import "slices"

// valkeyJSON lays a document out as RapidJSON does. Containers have no spare room after a load.
type valkeyJSON struct{ *Reader }

const valkeyValueBytes = 16 // JValue

func (v valkeyJSON) root() { v.take(v.allocation(valkeyValueBytes + 8)) }

func (v valkeyJSON) name(length int64) int64 {
	const header = 14 // KeyTable_Layout
	return v.allocation(header + length)
}

func (v valkeyJSON) text(length int64) {
	const longestInSlot = 13
	if length > longestInSlot {
		v.take(v.allocation(length + 1))
	}
}

// number prices all but a 64-bit integer as its text, which is how the module keeps it.
func (v valkeyJSON) number(text []byte, length int64) numberKind {
	const longestInteger = 20
	if length > longestInteger || isFloat(text) {
		v.text(length)
	}
	return notNumber
}

func isFloat(number []byte) bool {
	return slices.ContainsFunc(number, func(c byte) bool { return c == '.' || c > '9' })
}

func (v valkeyJSON) array(c level) {
	if c.length > 0 {
		v.take(v.allocation(valkeyValueBytes * c.length))
	}
}

func (v valkeyJSON) object(length int64) {
	const (
		longestList, mostLoad = 64, 0.85
		memberBytes           = valkeyValueBytes + pointerBytes
		tableMemberBytes      = memberBytes + 8 // which is also in a linked list, that has a head
	)
	switch {
	case length > longestList:
		v.take(v.allocation(tableMemberBytes * (int64(float32(length)/mostLoad) + 1)))
	case length > 0:
		v.take(v.allocation(memberBytes * length))
	}
}
