package module

import (
	"bytes"
	"slices"
)

// A labelIndex sizes one series' part of the module's index of labels. That has a dict of keys for each
// label's name, and one for each name with its value; and for each key, a dict of where it is filed.
// Only the last is the series' own. Its part of the others is a fit, since no one value shows them.
type labelIndex struct {
	key, id []byte // the series' key, and the part of it that likely sets it apart
	tail    int64  // the bytes of the key that a dict likely shares with no other
	bytes   int64
	filed   [][]byte
	text    []byte // behind filed
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func (x *labelIndex) begin(key []byte) {
	const shortestRandom, toldApartBy = 16, 3
	*x = labelIndex{key: key, filed: x.filed[:0], text: x.text[:0]}
	for word := range bytes.FieldsFuncSeq(key, func(c rune) bool { return !isDigit(c) && c != '-' && (c|0x20 < 'a' || c|0x20 > 'f') }) {
		if len(word) >= shortestRandom {
			x.id, x.tail = word, int64(len(key)-bytes.Index(key, word)-toldApartBy)
			return
		}
	}
	end := bytes.LastIndexFunc(key, isDigit) + 1
	x.id, x.tail = lastNumber(key[:end]), int64(len(key)-end)
	if end == 0 {
		x.tail /= 2
	}
}

func lastNumber(text []byte) []byte { return text[len(bytes.TrimRightFunc(text, isDigit)):] }

// place returns what the key takes in a dict that has many others.
func (x *labelIndex) place(r *Reader) int64 {
	const leafAndFork = 19
	if x.tail == 0 {
		return leafAndFork
	}
	return leafAndFork + compressedNode(r, x.tail) + 4
}

func compressedNode(r *Reader, text int64) int64 { return r.allocation((4+text+7)&^7 + pointerBytes) }

func (x *labelIndex) add(r *Reader, name, value []byte) {
	const sparseness, ownDict, mostFiled = 8, 82, 1024
	x.bytes += x.place(r)
	switch {
	case len(x.id) > 1 && bytes.Equal(x.id, lastNumber(value)):
		x.bytes += ownDict + compressedNode(r, int64(len(x.key)))
	case len(x.id) > 1 && bytes.HasSuffix(value, x.id) && x.tail > 0:
		x.bytes += ownDict + compressedNode(r, int64(len(x.key))) + compressedNode(r, int64(len(x.id)))
	default:
		x.bytes += x.place(r) + sparseness
	}
	if len(x.filed) < mostFiled {
		x.file("__index_", name, []byte("="), value)
		x.file("__key_index_", name)
	}
}

func (x *labelIndex) file(prefix string, parts ...[]byte) {
	start := len(x.text)
	x.text = append(x.text, prefix...)
	for _, part := range parts {
		x.text = append(x.text, part...)
	}
	x.filed = append(x.filed, x.text[start:])
}

func (x *labelIndex) end(r *Reader) int64 {
	if len(x.filed) == 0 {
		return 0
	}
	slices.SortFunc(x.filed, bytes.Compare)
	for _, name := range x.filed {
		r.server.DictKey(name)
	}
	own, _ := r.server.EndDict()
	own -= pointerBytes * int64(len(x.filed)) // its keys have no values
	return x.bytes + own + x.place(r) + pointerBytes
}
