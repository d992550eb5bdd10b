package keyname

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

// checkMasks reports whether the shortcut took the name.
func checkMasks(t *testing.T, name []byte, separator string, depth int) bool {
	t.Helper()
	s := NewScanner(separator, depth)
	// What lies behind a name must not matter.
	name = append(bytes.Clone(name), bytes.Repeat([]byte("0a-A:@"), 12)...)[:len(name)]
	got, gotSpanning := s.Scan(make([]byte, 0, ScanRoom), name)
	want, wantSpanning := s.scanBytes(make([]byte, 0, ScanRoom), name)
	if !bytes.Equal(got, want) || gotSpanning != wantSpanning {
		t.Fatalf("%q, divided by %q, has the shape %q by its masks and %q by its bytes", name, separator, got, want)
	}
	return len(name) < maskBytes && s.masks.shape(make([]byte, 0, ScanRoom), name, s.depth) != nil
}

func TestMasksAgreesWithTheRules(t *testing.T) {
	const small, capitals, digits, hex = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "0123456789abcdef"
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(name []byte, alphabet string, n int) []byte {
		for range n {
			name = append(name, alphabet[random.IntN(len(alphabet))])
		}
		return name
	}
	alphabets := []string{small, small, digits, hex, "abcdef", hex + "ABCDEF", capitals, small + capitals + digits, small + capitals + digits + "--__", "0xWQZT1"}
	const names = 200_000
	taken := 0
	for range names {
		var name []byte
		for range 1 + random.IntN(6) {
			alphabet := alphabets[random.IntN(len(alphabets))]
			switch {
			case random.IntN(50) == 0:
				name = append(name, []string{"2026-12-25T10:15", "fe80::1", "::ffff:1", "::1"}[random.IntN(4)]...)
			case random.IntN(8) > 0:
				name = draw(name, alphabet, random.IntN(2<<random.IntN(5)+1))
			default:
				dash := draw(nil, "--_", 1)
				for _, n := range []int{8, 4, 4, 4} {
					name = append(draw(name, alphabet, n), dash...)
				}
				name = draw(name, alphabet, 12)
			}
			name = draw(name, "::::::::::--__..  +/==?&@{`[\x7f\xe7", random.IntN(8)%3)
		}
		if checkMasks(t, name, string(draw(nil, ":::::-_./", 1)), random.IntN(8)) {
			taken++
		}
	}
	if taken < names/5 {
		t.Errorf("the shortcut took only %d of %d names", taken, names)
	}
}

func FuzzMasks(f *testing.F) {
	f.Add([]byte("session:6f1c2a9e-3b7d-4c58-9e21-0a4b5c6d7e8f"), byte(':'))
	f.Add([]byte("v2/x9Kq-Lm3_Tz8Yb1Wc7Rd5E/10.0.0.1"), byte('/'))
	f.Fuzz(func(t *testing.T, name []byte, separator byte) {
		checkMasks(t, name, string([]byte{separator}), 0)
	})
}

func TestMasksAreAlikeWithoutAssembly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		name := make([]byte, maskBytes)
		for i := range name {
			name[i] = byte(random.IntN(256 >> random.IntN(3)))
		}
		name, separator := name[:random.IntN(maskBytes)], ":|/ "[random.IntN(4)]
		within := func(m *masks) string {
			all := uint64(1)<<len(name) - 1
			return fmt.Sprint(m.digits&all, m.letters&all, m.hexLetters&all, m.printable&all, m.separators&all, m.colons&all, m.signs&all, m.dashes&all, string(m.marked[:len(name)]))
		}
		var fast, plain masks
		fast.fill(name, separator)
		plain.fillGeneric(name, separator)
		if within(&fast) != within(&plain) {
			t.Fatalf("%q has the masks %s, and without assembly %s", name, within(&fast), within(&plain))
		}
	}
}
