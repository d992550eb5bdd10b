package text

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// The escaped forms are what redis-cli --no-raw prints between its quotes.
var nameCases = []struct{ name, escaped, quoted string }{
	{"user:1", `user:1`, `user:1`},
	{"", ``, `""`},
	{"a b", `a b`, `"a b"`},
	{"it's", `it's`, `"it's"`},
	{`say "hi"`, `say \"hi\"`, `"say \"hi\""`},
	{`App\token`, `App\\token`, `"App\\token"`},
	{"\n\r\t\a\b", `\n\r\t\a\b`, `"\n\r\t\a\b"`},
	{"\x00\x1b[2J\x7f", `\x00\x1b[2J\x7f`, `"\x00\x1b[2J\x7f"`},
	{"$(id)`id`", "$(id)`id`", "$(id)`id`"},
	{"用户:1", `\xe7\x94\xa8\xe6\x88\xb7:1`, `用户:1`},
	{"用 \xff", `\xe7\x94\xa8 \xff`, `"用 \xff"`},
	{"\xe7\x94", `\xe7\x94`, `"\xe7\x94"`},
	{"a\u202eb", `a\xe2\x80\xaeb`, `"a\xe2\x80\xaeb"`},
	{"\u009b", `\xc2\x9b`, `"\xc2\x9b"`},
	{"a\u00a0b", `a\xc2\xa0b`, `"a\xc2\xa0b"`},
}

func TestEscapeAndQuote(t *testing.T) {
	for _, c := range nameCases {
		if got := string(AppendEscaped([]byte(">"), []byte(c.name))); got != ">"+c.escaped {
			t.Errorf("AppendEscaped(%q) = %s, want >%s", c.name, got, c.escaped)
		}
		if got := Quote([]byte(c.name)); got != c.quoted {
			t.Errorf("Quote(%q) = %s, want %s", c.name, got, c.quoted)
		}
	}
}

func TestUnescapeRefusesWhatIsNeverPrinted(t *testing.T) {
	for _, text := range []string{`\`, `a\`, `\q`, `\x`, `\x4`, `\x4g`, `\x+4`, `\X41`, `App\Models`} {
		if name, err := Unescape(text); err == nil {
			t.Errorf("Unescape(%s) = %q, want an error", text, name)
		}
	}
}

func TestNamesSurviveEscaping(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "x", "4", " ", `"`, `\`, "'", "\n", "\x00", "\xff", "\xe7", "用", "\u202e", "\ufffd"}
	for range 20_000 {
		var name []byte
		for range random.IntN(6) {
			name = append(name, pieces[random.IntN(len(pieces))]...)
		}
		checkEscaping(t, name)
	}
}

func FuzzEscape(f *testing.F) {
	for _, c := range nameCases {
		f.Add([]byte(c.name))
	}
	f.Fuzz(checkEscaping)
}

func checkEscaping(t *testing.T, name []byte) {
	escaped, quoted := string(AppendEscaped(nil, name)), Quote(name)
	for _, text := range []string{escaped, quoted, Printable(string(name))} {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q prints as %q", name, text)
		}
	}
	if strings.HasPrefix(quoted, `"`) {
		quoted = quoted[1 : len(quoted)-1]
	}
	for _, text := range []string{escaped, quoted} {
		if back, err := Unescape(text); err != nil || !bytes.Equal(back, name) {
			t.Fatalf("%q prints as %s, which reads back as %q, %v", name, text, back, err)
		}
	}
}

func TestPrintable(t *testing.T) {
	const text, want = "C:\\用 \"a\"\x1b\n\xff", `C:\用 "a"\x1b\n\xff`
	if got := Printable(text); got != want {
		t.Errorf("Printable(%q) = %s, want %s", text, got, want)
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{
		"dump.rdb": `dump.rdb`,
		"":         `''`,
		"user:*":   `'user:*'`,
		"a b":      `'a b'`,
		"a$(id)b":  `'a$(id)b'`,
		"it's":     `'it'\''s'`,
		"~root":    `'~root'`,
	} {
		if got := ShellWord(text); got != want {
			t.Errorf("ShellWord(%q) = %s, want %s", text, got, want)
		}
	}
}
