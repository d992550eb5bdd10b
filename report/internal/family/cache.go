package family

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

const (
	maxCachedBytes = 32
	cacheSlots     = 1 << 9
)

// A rowCache holds the rows of short names, whatever their digits are. Most names differ from
// an earlier one only in their digits, and this tells so without a branch on their bytes.
type rowCache struct {
	slots [cacheSlots]cachedRow
	batch int // counts in steps that leave room for a length

	// The last name that was not found, and its slot.
	missed cachedRow
	slot   *cachedRow
}

type cachedRow struct {
	words [maxCachedBytes / 8]uint64 // as withoutDigits gives them
	stamp int                        // the batch plus the name's length
	row   int
}

// lengthMasks[n] keeps the first n bytes.
var lengthMasks = func() (masks [maxCachedBytes + 1][maxCachedBytes / 8]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xFF << (i % 8 * 8)
		}
	}
	return masks
}()

// withoutDigits returns eight bytes with a zero for each digit, and a code of its own for any other
// byte. A 9 that follows a byte beyond ASCII may keep its code too, which only costs a miss.
func withoutDigits(text []byte) uint64 {
	const each = 0x0101010101010101
	codes := binary.LittleEndian.Uint64(text) ^ '0'*each // 0 to 9 for the digits
	others := (codes + (0x80-10)*each | codes) >> 7 & each
	return codes & (others * 0xFF)
}

// isCacheable reports whether name is short, and has the spare capacity for find to load whole words.
func isCacheable(name []byte) bool { return len(name) <= maxCachedBytes && cap(name) >= maxCachedBytes }

// find returns the row of a name that is cacheable, or -1.
func (c *rowCache) find(name []byte) int {
	text, mask := name[:maxCachedBytes], &lengthMasks[len(name)]
	w0, w1 := withoutDigits(text[0:8])&mask[0], withoutDigits(text[8:16])&mask[1]
	w2, w3 := withoutDigits(text[16:24])&mask[2], withoutDigits(text[24:32])&mask[3]
	stamp := c.batch + len(name)
	slot := &c.slots[(keyname.Mix(w0+w2*3, w1+w3*3)+uint64(len(name)))%cacheSlots]
	if slot.words[0] == w0 && slot.words[1] == w1 && slot.words[2] == w2 && slot.words[3] == w3 && slot.stamp == stamp {
		return slot.row
	}
	c.missed.words, c.missed.stamp, c.slot = [...]uint64{w0, w1, w2, w3}, stamp, slot
	return -1
}

// remember gives a row to the last name that was not found.
func (c *rowCache) remember(row int) {
	c.missed.row = row
	*c.slot = c.missed
}

func (c *rowCache) forget() { c.batch += maxCachedBytes + 1 }
