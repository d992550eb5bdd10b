package parser

import (
	"crypto/subtle"
	"encoding/binary"
)

// A checksum is a remainder, so taking a multiple of the polynomial from the input leaves it as it was. One
// multiple has only eight terms. With it, a byte is removed by an XOR into the seven bytes that lie these distances
// further on, which is several times faster than tables. A birthday search among sums of powers of x found it.
const (
	crcGap1, crcGap2, crcGap3, crcGap4, crcGap5, crcGap6 = 501, 1435, 1540, 1559, 2495, 3339

	crcReach = 3709 // the seventh
)

const crcChunk = 16 << 10

// updateCRCGeneric reduces p to its last crcReach bytes, and leaves those to the tables.
func updateCRCGeneric(crc uint64, p []byte) uint64 {
	if len(p) < 2*crcReach {
		return updateCRCByTable(crc, p)
	}
	// removed holds the last crcReach bytes as they were when they were removed, and then the current chunk.
	var removed [crcReach + crcChunk]byte
	binary.LittleEndian.PutUint64(removed[:], crc) // only the longest distance leads from here, to the first word
	for len(p) >= crcReach+16 {
		n := min(len(p)-crcReach, crcChunk) &^ 15
		for i := 0; i < n; i += 16 {
			const at, next = crcReach, crcReach + 8
			r, in := (*[crcReach + 16]byte)(removed[i:i+crcReach+16:i+crcReach+16]), block(p, i)
			binary.LittleEndian.PutUint64(r[at:], word(in[:])^word(r[:])^
				word(r[at-crcGap1:])^word(r[at-crcGap2:])^word(r[at-crcGap3:])^word(r[at-crcGap4:])^word(r[at-crcGap5:])^word(r[at-crcGap6:]))
			binary.LittleEndian.PutUint64(r[next:], word(in[8:])^word(r[8:])^
				word(r[next-crcGap1:])^word(r[next-crcGap2:])^word(r[next-crcGap3:])^word(r[next-crcGap4:])^word(r[next-crcGap5:])^word(r[next-crcGap6:]))
		}
		copy(removed[:crcReach], removed[n:])
		p = p[n:]
	}
	rest := removed[crcReach:][:copy(removed[crcReach:], p)]
	for _, distance := range [...]int{crcGap1, crcGap2, crcGap3, crcGap4, crcGap5, crcGap6, crcReach} {
		subtle.XORBytes(rest, rest[:distance], removed[crcReach-distance:crcReach])
	}
	return updateCRCByTable(0, rest)
}

func word(p []byte) uint64 { return binary.LittleEndian.Uint64(p) }
