package parser

import "encoding/binary"

// Nearly every key has the same few fields, which this file reads straight from
// the window. Whatever it does not know, or finds wrong, it leaves to the decoder.
//
//	[FC expiry:u64] [F8 idle:len | F9 frequency:u8] type:u8 00xxxxxx name value

// A head is the start of a record. It reaches past a short name, to the end of the lengths that open a value.
type head [128]byte

// headAt returns nil too near the end of the window.
func headAt(window []byte, at int) *head {
	if end := at + len(head{}); end <= len(window) {
		return (*head)(window[at:end:end])
	}
	return nil
}

// at masks i, so that the compiler needs no check of bounds.
func (h *head) at(i int) byte { return h[i&(len(h)-1)] }

// afterExpiry has no branch, since keys with and without one come in no order.
func (h *head) afterExpiry() (i int) {
	if h[0] == opExpiryMs {
		i = 9
	}
	return i
}

// length returns the len at i, or -1 if it is wider than 32 bits or no len, and the index after it.
func (h *head) length(i int) (length int64, next int) {
	switch first := int64(h.at(i)); {
	case first < length14:
		return first, i + 1
	case first < length32:
		return first&0x3F<<8 | int64(h.at(i+1)), i + 2
	case first == length32:
		return int64(binary.BigEndian.Uint32(h[i+1:])), i + 5
	}
	return -1, i
}

// idleOrFrequency returns the idle time and the frequency at i, each -1 if it is absent, and the index after them.
func (h *head) idleOrFrequency(i int) (idle int64, frequency, next int) {
	if h.at(i) == opFrequency {
		return -1, int(h.at(i + 1)), i + 2
	}
	if idle, next := h.length(i + 1); idle >= 0 {
		return idle, -1, next
	}
	return -1, -1, i
}

func isIdleOrFrequency(code byte) bool { return code == opIdle || code == opFrequency }

// fastStart is start for a key of the form above, in a window that will not be refilled. It returns nil for any other.
func (d *decoder) fastStart() *valueType {
	c := &d.in
	h := headAt(c.buf, c.pos)
	if h == nil || c.src != nil || d.bytes != 0 {
		return nil
	}
	i, idle, frequency := h.afterExpiry(), int64(-1), -1
	expires := i != 0
	if isIdleOrFrequency(h.at(i)) {
		idle, frequency, i = h.idleOrFrequency(i)
	}
	t, size := &d.types[h.at(i)], int(h.at(i+1))
	if t.decode == nil || size >= length14 {
		return nil
	}
	expiresAt := int64(binary.LittleEndian.Uint64(h[1:]))
	if !expires {
		expiresAt = 0
	}
	e := &d.entry
	*e = Entry{}
	e.DB, e.Type, e.Layout, e.FieldTTLs = d.db, t.kind, t.layout, t.fieldTTLs
	e.Expires, e.ExpiresAt, e.Idle, e.Frequency = expires, expiresAt, idle, frequency
	e.Offset = c.offset()
	// The name is copied, so that an append to it cannot overwrite the dump.
	copyBlock(&d.shortName, (*[length14]byte)(h[i&31+2:]))
	e.Key = d.shortName[:size]
	c.pos += i + 2 + size
	return t
}

// copyBlock takes 16 bytes at a time, which the compiler does in line. For more it calls memmove.
func copyBlock(to, from *[length14]byte) {
	*(*[16]byte)(to[0:]) = [16]byte(from[0:])
	*(*[16]byte)(to[16:]) = [16]byte(from[16:])
	*(*[16]byte)(to[32:]) = [16]byte(from[32:])
	*(*[16]byte)(to[48:]) = [16]byte(from[48:])
}

// skipSimpleKeys passes over up to limit keys of the form above whose value is one str, or a list of one node.
// It returns where the last one ends.
func skipSimpleKeys(window []byte, at, limit int, types *[256]valueType) (end, keys int) {
	for ; keys < limit; keys++ {
		h := headAt(window, at)
		if h == nil {
			break
		}
		i := h.afterExpiry()
		if isIdleOrFrequency(h.at(i)) {
			_, _, i = h.idleOrFrequency(i)
		}
		t, size := &types[h.at(i)], int(h.at(i+1))
		if size >= length14 {
			break
		}
		i += 2 + size
		if !t.oneStr {
			if !t.nodeKinds || h.at(i) != 1 || h.at(i+1) != packedNode {
				break
			}
			i += 2
		}
		switch first := h.at(i); {
		case strInt8 <= first && first <= strInt32:
			i += 1 + 1<<(first&3)
		case first < length32:
			size, data := h.shortLength(i)
			i = data + size
		case first == strLZF && h.at(i+1) < length32:
			packed, plainAt := h.shortLength(i + 1)
			if h.at(plainAt) >= length32 {
				return at, keys
			}
			_, data := h.shortLength(plainAt)
			i = data + packed
		default:
			return at, keys
		}
		if at+i > len(window) {
			break
		}
		at += i
	}
	return at, keys
}

// shortLength is length for one of 6 or 14 bits, without a branch.
func (h *head) shortLength(i int) (length, next int) {
	first := int(h.at(i))
	wide := first >> 6 & 1
	return (first&0x3F<<8 | int(h.at(i+1))) >> (8 - 8*wide), i + 1 + wide
}

// fastText is text for a str that need not be opened: an integer, or one that is short or too long to be one.
// It returns false, having read nothing, for any other.
func (d *decoder) fastText(t *Text, part Part) bool {
	c := &d.in
	h := headAt(c.buf, c.pos)
	if h == nil {
		return false
	}
	if d.detail == Contents {
		return d.fastContents(h, t, part)
	}
	var size, end int
	switch first := h[0]; {
	case first < length14:
		*t = h.shortText(0)
		c.pos += 1 + int(first)
		return true
	case strInt8 <= first && first <= strInt32:
		width := 1 << (first & 3)
		*t = intText(signedAt(h[1:], width))
		c.pos += 1 + width
		return true
	case first < length32:
		size = int(first&0x3F)<<8 | int(h[1])
		end = 2 + size
	case first == strLZF && h[1] < length32 && d.checksummed:
		packed, plainAt := h.shortLength(1)
		size, end = h.shortLength(plainAt)
		end += packed
		if h.at(plainAt) >= length32 || !mayExpand(int64(packed), int64(size)) {
			return false
		}
	}
	if size <= maxIntText || end > len(c.buf)-c.pos {
		return false
	}
	*t = Text{Len: int64(size)}
	c.pos += end
	return true
}

// fastContents is fastText for a visitor that wants the bytes. It takes only a short str.
func (d *decoder) fastContents(h *head, t *Text, part Part) bool {
	end := 1 + int(h[0])
	if end > length14 {
		return false
	}
	*t = h.shortText(0)
	d.in.pos += end
	if end > 1 {
		d.elements.Bytes(part, h[1:end:end])
	}
	return true
}

// shortText measures the str at i, which has a 6-bit length and lies within h.
func (h *head) shortText(i int) Text {
	length := int(h.at(i))
	if h.at(i+1) > '9' || length > maxIntText {
		return Text{Len: int64(length)}
	}
	return measureText(h[i+1 : i+1+length])
}

// fastField is field for a name and a value that are both short. It returns false, having read nothing, for any other.
func (d *decoder) fastField() bool {
	c, e := &d.in, &d.element
	h := headAt(c.buf, c.pos)
	if h == nil {
		return false
	}
	name := int(h[0])
	value := int(h.at(1 + name))
	if name|value >= length14 {
		return false
	}
	c.pos += 2 + name + value
	e.Name, e.Value = h.shortText(0), h.shortText(1+name)
	d.add(int64(name + value))
	return true
}
