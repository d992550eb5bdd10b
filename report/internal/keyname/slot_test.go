package keyname

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestSlot(t *testing.T) {
	for name, want := range map[string]int{
		"123456789":     0x31c3, // the check value of CRC-16/XMODEM
		"":              0,
		"foo":           12182,
		"somekey":       11058,
		"foo{hash_tag}": 2515,
		"bar{hash_tag}": 2515,
	} {
		if got := Slot([]byte(name)); int(got) != want {
			t.Errorf("Slot(%q) = %d, want %d", name, got, want)
		}
	}
}

func TestHashTag(t *testing.T) {
	for name, want := range map[string]string{
		"{user1000}.following": "user1000",
		"foo{bar}{zap}":        "bar",
		"foo{{bar}}zap":        "{bar",
		"foo{}{bar}":           "",
		"}foo{bar":             "",
		"foo":                  "",
	} {
		if got := HashTag([]byte(name)); string(got) != want || (got == nil) != (want == "") {
			t.Errorf("HashTag(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestSlotAgreesWithBitwiseCRC(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for i := range 2000 {
		name := make([]byte, i%40)
		_, _ = random.Read(name)
		name = bytes.ReplaceAll(name, []byte("{"), []byte("("))
		var crc uint16
		for _, c := range name {
			for bit := 7; bit >= 0; bit-- {
				carry := crc>>15 != uint16(c>>bit&1)
				if crc <<= 1; carry {
					crc ^= 0x1021
				}
			}
		}
		if got := Slot(name); got != report.Slot(crc%Slots) {
			t.Fatalf("Slot(%q) = %d, want %d", name, got, crc%Slots)
		}
	}
}
