package keyname

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestWordsAreThoseOfAPaddedCopy(t *testing.T) {
	text := []byte("abcdefghijklmnopqrstuvwxyz")
	for n := range text {
		var want [16]byte
		copy(want[:], text[:n])
		for _, in := range [][]byte{text[:n], slices.Clip(text[:n])} {
			first, second := FirstWords(in)
			if first != binary.LittleEndian.Uint64(want[:]) || second != binary.LittleEndian.Uint64(want[8:]) {
				t.Errorf("%q with a capacity of %d gives %#x, %#x", in, cap(in), first, second)
			}
		}
	}
}

func TestWithinLooksAtEachByteAlone(t *testing.T) {
	for c := range uint64(256) {
		for shift := 0; shift < 64; shift += 8 {
			var want uint64
			if 'A' <= c && c <= 'Z' {
				want = 0x80 << shift
			}
			if got := BytesWithin(c<<shift|^(uint64(0xFF)<<shift), 'A', 'Z'); got != want {
				t.Fatalf("byte %#x at bit %d gives %#x", c, shift, got)
			}
		}
	}
}
