package family

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// nameOf draws names from pieces that stress the scanner.
func nameOf(separator string) *rapid.Generator[string] {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{separator, separator, "_", "-", ".", "{", "}", "@", "*", `\`, ":", "用", "\x10", "\x11", "\x12", "\xff", "\xac\xed\x00\x05t", "0x", "2001:db8::1", "2026-12-25T10:15", "\x15", "user", "v2"}),
		rapid.StringMatching(`[0-9]{1,6}|[a-f0-9]{1,12}|[a-zA-Z0-9]{1,24}|[a-z]{90}`),
	)
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")
	})
}

func checkShapeSelects(t interface{ Fatalf(string, ...any) }, name []byte, separator string) {
	text := string(keyname.NewShaper(separator).Shape(name))
	pattern, err := keyname.CompilePattern(report.Pattern(text), separator)
	if err != nil || !pattern.Match(name) {
		t.Fatalf("with separator %q, %q has the shape %s, which does not select it (error: %v)", separator, name, text, err)
	}
}

func TestShapeSelectsItsName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{":", "::", "_", ".", "/", "-"}).Draw(t, "separator")
		for _, name := range rapid.SliceOfN(nameOf(separator), 20, 20).Draw(t, "names") {
			checkShapeSelects(t, []byte(name), separator)
		}
	})
}

func FuzzShape(f *testing.F) {
	f.Add([]byte("user:10086:cart"), uint8(0))
	f.Add([]byte("\xac\xed\x00\x05t\x00\x0aann@example.com/2001:db8::1"), uint8(1))
	f.Fuzz(func(t *testing.T, name []byte, choice uint8) {
		separators := []string{":", "::", "_", ".", "|"}
		checkShapeSelects(t, name, separators[int(choice)%len(separators)])
	})
}
