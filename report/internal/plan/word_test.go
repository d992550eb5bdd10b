package plan

import (
	"bytes"
	"testing"
)

func TestPlainASCIIAtEveryPosition(t *testing.T) {
	for length := 8; length <= 25; length++ {
		for at := range length {
			for c := range 256 {
				name := bytes.Repeat([]byte("a"), length)
				name[at] = byte(c)
				if want := '(' <= c && c <= '~' && c != '\\'; isPlainASCII(name) != want {
					t.Fatalf("%q: want %t", name, want)
				}
			}
		}
	}
}
