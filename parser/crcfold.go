//go:build (amd64 || arm64) && !purego

package parser

// foldBytes is the block that carry-less multiplication takes in one step: eight lanes of 16 bytes.
const foldBytes = 128

// foldKeys move the low and the high half of a lane one block forward. Each
// exponent is one short, since a product of reflected operands comes out shifted by a bit.
var foldKeys = [2]uint64{crcPower(8*foldBytes + 63), crcPower(8*foldBytes - 1)}

// crcPower returns x^n modulo crcPolynomial, reflected.
func crcPower(n int) uint64 {
	power := uint64(1) << 63
	for range n {
		power = crcShift(power)
	}
	return power
}

// foldCRC reduces p, a whole number of blocks, to one block. The checksum of
// that block from 0 is the checksum of p from crc.
//
//go:noescape
func foldCRC(block *[foldBytes]byte, crc uint64, p []byte, keys *[2]uint64)

func updateCRC(crc uint64, p []byte) uint64 {
	if !canFoldCRC {
		return updateCRCGeneric(crc, p)
	}
	if whole := len(p) &^ (foldBytes - 1); whole > foldBytes {
		var block [foldBytes]byte
		foldCRC(&block, crc, p[:whole], &foldKeys)
		crc, p = updateCRCByTable(0, block[:]), p[whole:]
	}
	return updateCRCByTable(crc, p)
}
