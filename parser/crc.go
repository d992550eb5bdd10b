package parser

import "encoding/binary"

// crcPolynomial is the Jones polynomial, reflected. Redis's CRC-64 starts from 0 and has no final XOR.
const crcPolynomial = 0x95AC9329AC4BC9B5

// Checksum adds p to crc, which starts at 0. It is the CRC-64 that ends a dump, and a reply of DUMP.
func Checksum(crc uint64, p []byte) uint64 {
	return updateCRC(crc, p)
}

// crcTables[n][b] is the checksum of the byte b followed by n zero bytes.
var crcTables = func() (tables [8][256]uint64) {
	for b := range 256 {
		crc := uint64(b)
		for n := range tables {
			for range 8 {
				crc = crcShift(crc)
			}
			tables[n][b] = crc
		}
	}
	return tables
}()

// crcShift multiplies a reflected polynomial by x, modulo crcPolynomial.
func crcShift(crc uint64) uint64 {
	return crc>>1 ^ crc&1*crcPolynomial
}

// updateCRCByTable takes eight bytes a step. hash/crc64 does too, but for this
// polynomial it would build its tables anew on every call.
func updateCRCByTable(crc uint64, p []byte) uint64 {
	t := &crcTables
	for ; len(p) >= 8; p = p[8:] {
		crc ^= binary.LittleEndian.Uint64(p)
		crc = t[7][byte(crc)] ^ t[6][byte(crc>>8)] ^ t[5][byte(crc>>16)] ^ t[4][byte(crc>>24)] ^
			t[3][byte(crc>>32)] ^ t[2][byte(crc>>40)] ^ t[1][byte(crc>>48)] ^ t[0][crc>>56]
	}
	for _, b := range p {
		crc = crc>>8 ^ t[0][byte(crc)^b]
	}
	return crc
}
