package family

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

const maxCachedBytes = 32

// A zeroedName is a short name with every digit as 0. Most names differ from an
// earlier one only in their digits, and this tells so without a branch.
type zeroedName struct {
	words  [maxCachedBytes / 8]uint64
	length int
}

// lengthMasks[maxCachedBytes-n:] keeps the first n bytes.
var lengthMasks = func() (masks [2 * maxCachedBytes]byte) {
	for i := range maxCachedBytes {
		masks[i] = 0xFF
	}
	return masks
}()

// set makes z the zeroed form of name, if that is short enough. It loads whole words, and so looks into name's spare capacity.
func (z *zeroedName) set(name []byte) bool {
	if len(name) > maxCachedBytes || cap(name) < maxCachedBytes {
		return false
	}
	text, mask := (*[maxCachedBytes]byte)(name[:maxCachedBytes]), (*[maxCachedBytes]byte)(lengthMasks[maxCachedBytes-len(name):])
	z.words[0] = zeroDigits(binary.LittleEndian.Uint64(text[0:]) & binary.LittleEndian.Uint64(mask[0:]))
	z.words[1] = zeroDigits(binary.LittleEndian.Uint64(text[8:]) & binary.LittleEndian.Uint64(mask[8:]))
	z.words[2] = zeroDigits(binary.LittleEndian.Uint64(text[16:]) & binary.LittleEndian.Uint64(mask[16:]))
	z.words[3] = zeroDigits(binary.LittleEndian.Uint64(text[24:]) & binary.LittleEndian.Uint64(mask[24:]))
	z.length = len(name)
	return true
}

// zeroDigits turns each digit among eight bytes into '0'.
func zeroDigits(word uint64) uint64 {
	return word &^ (keyname.BytesWithin(word, '0', '9') >> 7 * 0x0F)
}

// A rowCache holds the rows that zeroed names belong to.
type rowCache struct {
	// tags hold a part of each entry's hash, or 0. They are few enough to stay in the nearest cache.
	tags    [cacheSlots]uint16
	entries [cacheSlots]struct {
		zeroedName
		row int
	}
}

const cacheSlots = 1 << 10

func (z *zeroedName) place() (slot uint64, tag uint16) {
	hash := keyname.Mix(z.words[0]+z.words[2]*3, z.words[1]+z.words[3]*3)
	return hash % cacheSlots, uint16(hash>>32) | 1
}

func (c *rowCache) row(z *zeroedName) (row int, known bool) {
	slot, tag := z.place()
	if c.tags[slot] != tag {
		return 0, false
	}
	e := &c.entries[slot]
	differs := e.words[0] ^ z.words[0] | (e.words[1] ^ z.words[1]) | (e.words[2] ^ z.words[2]) | (e.words[3] ^ z.words[3])
	return e.row, differs == 0 && e.length == z.length
}

func (c *rowCache) remember(z *zeroedName, row int) {
	slot, tag := z.place()
	c.tags[slot], c.entries[slot].zeroedName, c.entries[slot].row = tag, *z, row
}

func (c *rowCache) forget() {
	clear(c.tags[:])
}
