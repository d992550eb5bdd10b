package text

import (
	"encoding/json"
	"testing"
)

func FuzzJSONString(f *testing.F) {
	for _, name := range []string{"", "用户:1", `"a\b"`, "\x00\b\t\n\v\f\r\x1b", "\x7f\u009b\u2028", "\xff\xe7\x94"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var back string
		encoded := AppendJSONString(nil, text)
		if err := json.Unmarshal(encoded, &back); err != nil || back != string([]rune(text)) {
			t.Errorf("%q is written %s, which reads as %q, %v", text, encoded, back, err)
		}
	})
}

// Eight bytes are tested at once, so each must be written as it would be alone, wherever it stands.
func TestEveryByteAtEveryPlace(t *testing.T) {
	const around = "a !#[]~ bcdefghij"
	for c := range 256 {
		alone := string(AppendJSONText(nil, []byte{byte(c)}))
		for at := range len(around) {
			text := around[:at] + string([]byte{byte(c)}) + around[at:]
			if got, want := string(AppendJSONText(nil, text)), around[:at]+alone+around[at:]; got != want {
				t.Fatalf("%q is written %s, want %s", text, got, want)
			}
		}
	}
}
