package keyname

import "encoding/binary"

// maskBits has a byte for each mask but that of the separators. Its lowest bit says whether that mask takes the index.
var maskBits = func() (table [256]uint64) {
	for i, kind := range Classes {
		c := byte(i)
		for mask, takes := range [...]bool{
			kind == Digit, kind&Letter != 0, kind&Letter&hexadecimal != 0, ' ' <= c && c <= '~', c == ':', isOneOf(c, "@?&"), isOneOf(c, "-_"),
		} {
			if takes {
				table[c] |= 1 << (8 * mask)
			}
		}
	}
	return table
}()

// fillGeneric makes m the masks of a name that is shorter than maskBytes, and has that capacity. It takes eight bytes a step.
func (m *masks) fillGeneric(name []byte, separator byte) {
	const topBitsTogether = 0x0002040810204081 // as a factor, it moves the top bit of each byte into the last
	var masks [8][8]byte
	text, t := (*[maskBytes]byte)(name[:maskBytes]), &maskBits
	for step := range (len(name) + 7) / 8 {
		step &= 7 // which spares the checks of bounds
		b := (*[8]byte)(text[8*step:])
		bits := t[b[0]] | t[b[1]]<<1 | t[b[2]]<<2 | t[b[3]]<<3 | t[b[4]]<<4 | t[b[5]]<<5 | t[b[6]]<<6 | t[b[7]]<<7
		masks[0][step], masks[1][step], masks[2][step], masks[3][step] = byte(bits), byte(bits>>8), byte(bits>>16), byte(bits>>24)
		masks[4][step], masks[5][step], masks[6][step] = byte(bits>>32), byte(bits>>40), byte(bits>>48)

		word := binary.LittleEndian.Uint64(b[:])
		separators := BytesWithin(word, separator, separator)
		masks[7][step] = byte(separators * topBitsTogether >> 56)
		binary.LittleEndian.PutUint64(m.marked[8*step:], word^separators>>7*uint64(separator^MarkSeparator))
	}
	mask := func(i int) uint64 { return binary.LittleEndian.Uint64(masks[i][:]) }
	m.digits, m.letters, m.hexLetters, m.printable = mask(0), mask(1), mask(2), mask(3)
	m.colons, m.signs, m.dashes, m.separators = mask(4), mask(5), mask(6), mask(7)
}
