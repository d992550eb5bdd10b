package keyname

import (
	"encoding/binary"
	"math/bits"
)

// HashOf hashes a segment or a shape, alike on every run. These are so short that hash/maphash would take three times as long.
func HashOf(text []byte, seed uint64) uint64 {
	state := seed ^ uint64(len(text))
	for ; len(text) > 16; text = text[16:] {
		state = Mix(binary.LittleEndian.Uint64(text)^seed, binary.LittleEndian.Uint64(text[8:])^state)
	}
	first, second := FirstWords(text)
	return Mix(first^seed, second^state)
}

// Mix hashes two words into one.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xC2B2AE3D27D4EB4F)
	return high ^ low
}
