package keyname

import "math/bits"

// This file is a shortcut through the rules of scan.go. It shapes the usual names
// from bit masks, without a loop over their bytes, and gives up on all others.

const maskBytes = 64

// The masks of a name have one for each kind of byte, with a bit for each byte of a name.
type masks struct {
	digits, letters, hexLetters, printable uint64
	separators, colons                     uint64
	signs                                  uint64 // @, ? and &, as in e-mail addresses and query strings
	dashes                                 uint64 // - and _

	// marked has a MarkSeparator for each separator, and room to copy a whole block from anywhere in the name.
	marked [2 * maskBytes]byte
}

// runEnds returns the bit after each run of ones in runs that holds any of the given bits.
func runEnds(runs, holding uint64) uint64 {
	return (runs + holding) &^ runs
}

// firstRun returns the run of ones in runs that comes just before the first of ends.
func firstRun(runs, ends uint64) uint64 {
	before := ends&-ends - 1
	start := bits.Len64(before &^ runs)
	return before >> (start % 64) << (start % 64)
}

// shape is scan for a name of which m are the masks. It returns nil if it gives up.
func (m *masks) shape(buffer, name []byte, depth int) []byte {
	all := uint64(1)<<(len(name)%maskBytes) - 1
	digits, separators, colons := m.digits&all, m.separators&all, m.colons&all
	tokens, hex := digits|m.letters&all, digits|m.hexLetters&all

	unusual := (m.signs | ^m.printable) & all
	unusual |= all &^ (tokens | separators) & (separators<<1 | 1) & (digits >> 1) // a sign
	unusual |= colons & (colons >> 1) &^ ((tokens &^ hex) << 1)                   // an address, as with many colons
	unusual |= colons & (digits >> 1) & (digits << 1) & (m.dashes << 6)           // a time
	if unusual != 0 || bits.OnesCount64(colons) >= 5 || bits.OnesCount64(separators) >= depth {
		return nil
	}

	longHex := runsOfFour(hex)
	longHex &= longHex >> 4
	var ids uint64
	// Only a token with a digit or eight hexadecimal letters can hold an identifier.
	for ends := runEnds(tokens, digits|longHex); ends != 0; ends &= ends - 1 {
		token := firstRun(tokens, ends)
		end := bits.TrailingZeros64(ends)
		switch others := token &^ hex; {
		case longHex<<uuidFirstGroup&ends&-ends&m.dashes != 0:
			start := end - uuidFirstGroup
			word := token & (1<<start - 1) // glued to the UUID
			if !m.hasUUID(name, start, tokens) || word&digits != 0 || word&-word&longHex != 0 {
				return nil
			}
			ids |= (1<<uuidBytes - 1) << start
			ends &= ^uint64(0) << (start + uuidBytes) // the loop drops the end of its last group
		case token&^digits == 0, others == 0 && bits.OnesCount64(token) >= minHexDigits:
			ids |= token
		case others != 0 && bits.OnesCount64(others) <= 2 && mayBeIdentifier(name[bits.TrailingZeros64(token):end]):
			return nil
		}
	}
	glued := runsOfFour(digits)
	ids |= glued | glued<<1 | glued<<2 | glued<<3

	dst, copied := buffer[:0], 0
	for starts, ends := ids&^(ids<<1), ids<<1&^ids; starts != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
		dst = AppendIdentifier(m.appendMarked(dst, copied, bits.TrailingZeros64(starts)))
		copied = bits.TrailingZeros64(ends)
	}
	return m.appendMarked(dst, copied, len(name))
}

// runsOfFour returns the bits of mask that start four ones in a row.
func runsOfFour(mask uint64) uint64 {
	mask &= mask >> 1
	return mask & (mask >> 2)
}

// mayBeIdentifier is isIdentifier for the shape before a token that is most in its favour.
func mayBeIdentifier(token []byte) bool {
	return isIdentifier(token, KindsIn(token), []byte(Identifier+"-"))
}

func (m *masks) appendMarked(dst []byte, start, end int) []byte {
	to, from := (*[maskBytes]byte)(dst[len(dst):cap(dst)]), (*[maskBytes]byte)(m.marked[start&(maskBytes-1):])
	// The compiler copies 16 bytes in line, and calls memmove for more.
	*(*[16]byte)(to[0:]), *(*[16]byte)(to[16:]) = [16]byte(from[0:]), [16]byte(from[16:])
	*(*[16]byte)(to[32:]), *(*[16]byte)(to[48:]) = [16]byte(from[32:]), [16]byte(from[48:])
	return dst[:len(dst)+end-start]
}

// hasUUID reports whether a UUID that no letter or digit follows is at start in name.
func (m *masks) hasUUID(name []byte, start int, tokens uint64) bool {
	const (
		whole  = 1<<uuidBytes - 1
		groups = whole &^ (1<<8 | 1<<13 | 1<<18 | 1<<23)
	)
	if (tokens>>start)&(whole<<1|1) != groups || ((m.digits|m.hexLetters)>>start)&groups != groups {
		return false
	}
	dash := name[start+8]
	return (m.separators>>start)&whole == 0 && name[start+13] == dash && name[start+18] == dash && name[start+23] == dash
}
