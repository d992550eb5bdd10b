package keyname

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var globCases = []struct {
	pattern, name string
	want          bool
}{
	{"user:*", "user:1:cart", true},
	{"user:*", "user:", true},
	{"user:*", "user", false},
	{"*:cart", "user:1:cart", true},
	{"a*a", "a", false},
	{"*a?c*b", "abxabcb", true},
	{"h?llo", "héllo", false},
	{"h??llo", "héllo", true},
	{"", "", true},
	{"*", "", true},
	{"**", "", false},
	{"a**", "a", true},
	{"[c-a]", "b", true},
	{"[^a-c]", "b", false},
	{"[!a]", "b", false},
	{"[]a]", "a", false},
	{"[^]", "a", true},
	{"[^", "a", true},
	{"[", "[", false},
	{"[ab", "b", true},
	{"[a-]", "^", true},
	{"[a-]", "-", false},
	{`[\]]`, "]", true},
	{`[\a-c]`, "b", false},
	{`\*`, "*", true},
	{`\*`, "a", false},
	{`a\`, `a\`, true},
	{"[a-\xff]", "0", true},
	{"[a-\xff]", "z", false},
	{"[\x80-\xff]", "\xc3", true},
}

func TestGlob(t *testing.T) {
	for _, c := range globCases {
		if got := CompileGlob(c.pattern).Match([]byte(c.name)); got != c.want {
			t.Errorf("pattern %q on %q = %v, want %v", c.pattern, c.name, got, c.want)
		}
	}
}

// A matcher that backtracks would never finish this.
func TestGlobWithManyStars(t *testing.T) {
	glob := CompileGlob(strings.Repeat("*[ab]", 200) + "*c*")
	if glob.Match([]byte(strings.Repeat("a", 100_000))) {
		t.Error("matched a name without a c")
	}
}

func TestGlobAgreesWithBacktracking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(longest int) string {
		const alphabet = "aab**?[[]^-\\\x00\x80\xff"
		b := make([]byte, random.IntN(longest+1))
		for i := range b {
			b[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(b)
	}
	for range 100_000 {
		checkGlob(t, text(7), text(4))
	}
}

func FuzzGlob(f *testing.F) {
	for _, c := range globCases {
		f.Add(c.pattern, c.name)
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		if strings.Count(pattern, "*") > 4 {
			name = name[:min(len(name), 6)] // the reference is exponential
		}
		checkGlob(t, pattern[:min(len(pattern), 24)], name[:min(len(name), 24)])
	})
}

func checkGlob(t *testing.T, pattern, name string) {
	t.Helper()
	want := backtrack(pattern, name) && (name != "" || len(pattern) <= 1)
	if got := CompileGlob(pattern).Match([]byte(name)); got != want {
		t.Fatalf("pattern %q on %q = %v, want %v", pattern, name, got, want)
	}
}

// backtrack is the plain way to match: it tries every length for every star.
func backtrack(pattern, name string) bool {
	switch {
	case pattern == "":
		return name == ""
	case pattern[0] == '*':
		return backtrack(pattern[1:], name) || name != "" && backtrack(pattern, name[1:])
	case name == "":
		return false
	case pattern[0] == '?':
		return backtrack(pattern[1:], name[1:])
	case pattern[0] == '[':
		body, negated := strings.CutPrefix(pattern[1:], "^")
		found, rest := inClass(body, name[0])
		return found != negated && backtrack(rest, name[1:])
	case pattern[0] == '\\' && len(pattern) > 1:
		pattern = pattern[1:]
	}
	return pattern[0] == name[0] && backtrack(pattern[1:], name[1:])
}

func inClass(class string, c byte) (found bool, rest string) {
	if class == "" || class[0] == ']' {
		return false, strings.TrimPrefix(class, "]")
	}
	here, size := class[0] == c, 1
	if class[0] == '\\' && len(class) > 1 {
		here, size = class[1] == c, 2
	} else if len(class) > 2 && class[1] == '-' {
		a, b, x := int(int8(class[0])), int(int8(class[2])), int(int8(c))
		here, size = (x-a)*(x-b) <= 0, 3
	}
	found, rest = inClass(class[size:], c)
	return found || here, rest
}

func BenchmarkGlob(b *testing.B) {
	name := []byte("user:10086:cart")
	for _, pattern := range []string{"user:*", "*:cart", "*:100*", "user:[0-9]*:c?rt"} {
		b.Run("pattern="+pattern, func(b *testing.B) {
			glob := CompileGlob(pattern)
			for b.Loop() {
				glob.Match(name)
			}
		})
	}
}
