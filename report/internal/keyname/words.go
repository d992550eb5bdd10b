package keyname

import "encoding/binary"

// Names come in no order of length, so a loop over their bytes ends in a
// mispredicted branch. This looks into a slice's spare capacity instead, and masks it off.

// each times a byte is a word full of that byte.
const each = 0x0101010101010101

// lengthMasks[n] keeps the first n of 16 bytes.
var lengthMasks = func() (masks [17][2]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xFF << (i % 8 * 8)
		}
	}
	return masks
}()

// FirstWords returns the first 16 bytes of text as two little-endian words.
func FirstWords(text []byte) (first, second uint64) {
	if cap(text) < 16 {
		text = append(make([]byte, 0, 16), text...)
	}
	mask := &lengthMasks[min(len(text), 16)]
	return binary.LittleEndian.Uint64(text[:8]) & mask[0], binary.LittleEndian.Uint64(text[8:16]) & mask[1]
}

// BytesWithin returns the top bit of each byte of word that lies from first to last, which are ASCII.
func BytesWithin(word uint64, first, last byte) uint64 {
	low := word & (0x7F * each)
	return (low + uint64(0x80-first)*each) &^ (low + uint64(0x7F-last)*each) &^ word & (0x80 * each)
}

// isPrintable reports whether text is all printable ASCII.
func isPrintable(text []byte) bool {
	const all = 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		if BytesWithin(binary.LittleEndian.Uint64(text), ' ', '~') != all {
			return false
		}
	}
	return KindsIn(text).Only(Alphanumeric | Punctuation)
}
