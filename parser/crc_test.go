package parser

import (
	"math/rand/v2"
	"testing"
)

func bitwiseCRC(crc uint64, p []byte) uint64 {
	for _, b := range p {
		crc ^= uint64(b)
		for range 8 {
			if crc&1 == 1 {
				crc = crc>>1 ^ 0x95AC9329AC4BC9B5
			} else {
				crc >>= 1
			}
		}
	}
	return crc
}

func TestCRC(t *testing.T) {
	if got := updateCRC(0, []byte("123456789")); got != 0xE9C6D914C4B8D9CA {
		t.Errorf("the check value is %x", got)
	}
	random := rand.NewChaCha8([32]byte{})
	data := make([]byte, 60_000)
	_, _ = random.Read(data)
	for size := 0; size < len(data)-64; size += 1 + size/1100*7 {
		start, p := random.Uint64(), data[size%64:][:size]
		if fast, portable, want := updateCRC(start, p), updateCRCGeneric(start, p), bitwiseCRC(start, p); fast != want || portable != want {
			t.Fatalf("%d bytes: fast %x, portable %x, want %x", size, fast, portable, want)
		}
	}
}

func BenchmarkCRC(b *testing.B) {
	data := make([]byte, windowSize)
	for name, update := range map[string]func(uint64, []byte) uint64{"fast": updateCRC, "portable": updateCRCGeneric} {
		b.Run("code="+name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				update(0, data)
			}
		})
	}
}
