package keyname

import (
	"bytes"

	"github.com/rdblens/rdblens/report"
)

// Slots is the number of hash slots in a cluster.
const Slots = 16384

// HashTag returns the text between the first { and the next }, or nil if there
// is none. A cluster places a name that has a tag by the tag alone.
func HashTag(name []byte) []byte {
	_, tag, _ := bytes.Cut(name, []byte("{"))
	if length := bytes.IndexByte(tag, '}'); length > 0 {
		return tag[:length]
	}
	return nil
}

// Slot returns what CLUSTER KEYSLOT replies for name.
func Slot(name []byte) report.Slot {
	if tag := HashTag(name); tag != nil {
		name = tag
	}
	var crc uint16
	t := &crc16Tables
	for ; len(name) >= 4; name = name[4:] {
		crc = t[3][name[0]^byte(crc>>8)] ^ t[2][name[1]^byte(crc)] ^ t[1][name[2]] ^ t[0][name[3]]
	}
	for _, c := range name {
		crc = crc<<8 ^ t[0][c^byte(crc>>8)]
	}
	return report.Slot(crc % Slots)
}

// crc16Tables[n][c] is the CRC-16/XMODEM of the byte c followed by n zero bytes.
var crc16Tables = func() (tables [4][256]uint16) {
	for c := range 256 {
		crc := uint16(c) << 8
		for n := range tables {
			for range 8 {
				crc = crc<<1 ^ crc>>15*0x1021
			}
			tables[n][c] = crc
		}
	}
	return tables
}()
