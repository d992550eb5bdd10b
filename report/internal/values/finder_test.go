package values

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/snappy/xerial"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/rdblens/rdblens/parser"
)

const address = "ann.lee@example.com"

// letter holds the address only in pieces once it is compressed, since its parts come before it.
var letter = []byte("To ann.lee at example.com: " + strings.Repeat("your order has shipped. ", 20) + "Reply to " + address + ", thank you kindly.")

func newFinder(t testing.TB, texts, regexps []string, ignoreCase bool) *Finder {
	t.Helper()
	search, err := NewSearch(texts, regexps, ignoreCase)
	if err != nil {
		t.Fatal(err)
	}
	f := search.NewFinder()
	t.Cleanup(f.Close)
	return f
}

// visitString shows f a string value in pieces.
func visitString(f *Finder, value []byte, pieceBytes int) {
	f.Begin(&parser.Entry{})
	for piece := range slices.Chunk(value, pieceBytes) {
		f.Bytes(parser.Value, piece)
	}
	f.Element(nil)
}

type packer func([]byte) []byte

func through[W io.WriteCloser](open func(io.Writer) W) packer {
	return func(text []byte) []byte {
		var packed bytes.Buffer
		w := open(&packed)
		_, _ = w.Write(text) // a Buffer never fails
		_ = w.Close()
		return packed.Bytes()
	}
}

func packZlibAt(level int) packer {
	return through(func(w io.Writer) *zlib.Writer {
		z, _ := zlib.NewWriterLevel(w, level)
		return z
	})
}

var (
	packGzip = through(gzip.NewWriter)
	packZstd = through(func(w io.Writer) *zstd.Encoder {
		z, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		return z
	})
	streamPackers = map[string]packer{
		"gzip": packGzip, "zstd": packZstd, "zlib 1": packZlibAt(1), "zlib 4": packZlibAt(4), "zlib 6": packZlibAt(6), "zlib 9": packZlibAt(9),
		"lz4 frame":    through(lz4.NewWriter),
		"snappy frame": through(snappy.NewBufferedWriter),
		"s2 frame":     through(func(w io.Writer) *s2.Writer { return s2.NewWriter(w) }),
		"after a header": func(text []byte) []byte {
			return slices.Concat([]byte("\x00\x11\x82head"), packGzip(text), []byte("and a trailer"))
		},
		"gzip in zstd":            func(text []byte) []byte { return packZstd(packGzip(text)) },
		"gzip in base64":          func(text []byte) []byte { return base64.StdEncoding.AppendEncode(nil, packGzip(text)) },
		"zlib in base64 for URLs": func(text []byte) []byte { return base64.RawURLEncoding.AppendEncode(nil, packZlibAt(6)(text)) },
		"base64":                  func(text []byte) []byte { return base64.StdEncoding.AppendEncode(nil, text) },
		"escaped":                 func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("@"), []byte(`\u0040`)) },
	}
	blockPackers = map[string]packer{
		"snappy": func(text []byte) []byte { return snappy.Encode(nil, text) },
		"xerial": func(text []byte) []byte { return xerial.Encode(nil, text) },
		"lz4":    packLZ4Block,
		"short deflate, PHP": func(text []byte) []byte {
			packed := packZlibAt(6)(text)
			return packed[2 : len(packed)-4] // less zlib's header and checksum
		},
		"lz4, Python": func(text []byte) []byte {
			return append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), packLZ4Block(text)...)
		},
		"lz4, Java": func(text []byte) []byte {
			return append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), packLZ4Block(text)...)
		},
		"lz4, PHP": func(text []byte) []byte {
			return append(binary.LittleEndian.AppendUint32([]byte{7}, uint32(len(text))), packLZ4Block(text)...)
		},
		"Celery": func(text []byte) []byte {
			return []byte(`{"body": "` + base64.StdEncoding.EncodeToString(text) + `", "headers": {}}`)
		},
		"Django's session": func(text []byte) []byte {
			return []byte("." + base64.RawURLEncoding.EncodeToString(packZlibAt(6)(text)) + ":1tXk2a:sig")
		},
		"a JWT": func(text []byte) []byte {
			return []byte("eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString(text) + ".dBjftJeZ4CVP")
		},
		"a member of PHP's JSON": func(text []byte) []byte {
			return []byte(`{"id":1,"data":"` + strings.ReplaceAll(base64.StdEncoding.EncodeToString(packGzip(text)), "/", `\/`) + `"}`)
		},
		"JSON in JSON": func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("@"), []byte(`\\u0040`)) },
	}
)

func packLZ4Block(text []byte) []byte {
	packed := make([]byte, lz4.CompressBlockBound(len(text)))
	n, _ := lz4.CompressBlockHC(text, packed, lz4.Level9, nil, nil)
	return packed[:n]
}

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestFinderLooksInsidePackedTexts(t *testing.T) {
	finds, misses := newFinder(t, []string{address}, nil, false), newFinder(t, []string{"bo@example.com"}, nil, false)
	try := func(name string, packed []byte) {
		if bytes.Contains(packed, []byte(address)) {
			t.Errorf("%s: the address shows without unpacking", name)
		}
		visitString(finds, packed, 50_001)
		visitString(misses, packed, 50_001)
		if !finds.Found() || finds.Obstacle() != NoObstacle || misses.Found() || misses.Obstacle() != NoObstacle {
			t.Errorf("%s, %d bytes: found %v; of another text, found %v with obstacle %d", name, len(packed), finds.Found(), misses.Found(), misses.Obstacle())
		}
	}
	// Its packed form is too long to hold as well.
	long := append(hex.AppendEncode([]byte(" "), randomBytes(MaxHeldBytes*5/4)), bytes.Repeat([]byte{' '}, 100_000)...)
	for name, pack := range streamPackers {
		try(name, pack(letter))
		try(name, pack(slices.Concat(long, letter)))
	}
	try("a match that ends the unpacking", packGzip(slices.Concat(letter, long, long)))
	for name, pack := range blockPackers {
		try(name, pack(letter))
	}
}

func TestFinderTellsWhatItCannotLookInto(t *testing.T) {
	floats, random := []byte{}, rand.New(rand.NewPCG(1, 2))
	for range 384 {
		floats = binary.LittleEndian.AppendUint32(floats, math.Float32bits(float32(random.NormFloat64())))
	}
	packed := packGzip(letter)
	f := newFinder(t, []string{address}, nil, false)
	for name, c := range map[string]struct {
		value []byte
		want  Obstacle
	}{
		"cut gzip":              {packed[:len(packed)/2], Damaged},
		"bomb":                  {packZstd(make([]byte, 2*baseExpansion)), TooLarge},
		"big block":             {snappy.Encode(nil, make([]byte, maxBlockBytes+1)), TooLarge},
		"encrypted":             {randomBytes(100), UnknownPacking},
		"long encrypted":        {randomBytes(2 * MaxHeldBytes), UnknownPacking},
		"encrypted, in base64":  {[]byte(`{"value":"` + base64.StdEncoding.EncodeToString(randomBytes(100)) + `"}`), UnknownPacking},
		"base64 in a long text": {base64.StdEncoding.AppendEncode(bytes.Repeat([]byte("a "), MaxHeldBytes), packed), TooLarge},
		"a session's token":     {[]byte(`{"csrf":"` + base64.StdEncoding.EncodeToString(randomBytes(32)) + `"}`), NoObstacle},
		"xz":                    {[]byte("\xfd7zXZ\x00\x00\x04\xe6\xd6\xb4F"), UnknownPacking},
		"floats":                {floats, NoObstacle},
		"text like zlib":        {[]byte("x^2 + y^2 = z^2"), NoObstacle},
		"text like gzip":        {[]byte("H4sI is how it starts"), NoObstacle},
		"long other text":       {bytes.Repeat([]byte("中a "), MaxHeldBytes/2), NoObstacle},
	} {
		if visitString(f, c.value, 50_001); f.Found() || f.Obstacle() != c.want {
			t.Errorf("%s: found %v, obstacle %d, want %d", name, f.Found(), f.Obstacle(), c.want)
		}
	}
}

func TestFinderMatchesAcrossWindows(t *testing.T) {
	literal, folded := newFinder(t, []string{address}, nil, false), newFinder(t, []string{strings.ToUpper(address)}, nil, true)
	for at := MaxHeldBytes - len(address); at <= MaxHeldBytes; at++ {
		value := bytes.Repeat([]byte{'.'}, MaxHeldBytes+100)
		copy(value[at:], address)
		visitString(literal, value, 4096)
		if visitString(folded, value, 4096); !literal.Found() || !folded.Found() || literal.Obstacle() != NoObstacle {
			t.Errorf("at %d: found %v, and ignoring case %v", at, literal.Found(), folded.Found())
		}
	}
	value := slices.Concat([]byte("BEGIN"), bytes.Repeat([]byte{'.'}, MaxHeldBytes), []byte("END"))
	for expr, want := range map[string]bool{`^BEGIN\.*END$`: true, `^\.`: false} {
		f := newFinder(t, nil, []string{expr}, false)
		if visitString(f, value, 4096); f.Found() != want {
			t.Errorf("%s: found %v", expr, f.Found())
		}
	}
}

func TestFinderAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	join := func(most int, words ...string) (text string) {
		for range 1 + random.IntN(most) {
			text += words[random.IntN(len(words))]
		}
		return text
	}
	for range 2000 {
		ignoreCase, prefix := random.IntN(2) == 0, ""
		if ignoreCase {
			prefix = "(?i)"
		}
		word := join(3, "a", "Z", "é", "É", "@", "[", "`", "{")
		expr := join(4, "a", "Z", "k", "é", "b+", "a?", "(aZ|k)", "(?i:zk)", "(ab)+", "^", "$", ".", `\x{fffd}`)
		byText, byRegexp := newFinder(t, []string{word}, nil, ignoreCase), newFinder(t, nil, []string{expr}, ignoreCase)
		wantText, wantRegexp := regexp.MustCompile(prefix+regexp.QuoteMeta(word)), regexp.MustCompile(prefix+expr)
		for range 5 {
			value := []byte(join(16, "a", "A", "z", "Z", "b", "k", "\u212a", "é", "É", "@", "[", "`", "{", "\xff"))
			visitString(byText, value, 3)
			visitString(byRegexp, value, 3)
			if byText.Found() != wantText.Match(value) || byRegexp.Found() != wantRegexp.Match(value) {
				t.Fatalf("in %q: %s found %v, and %s found %v", value, wantText, byText.Found(), wantRegexp, byRegexp.Found())
			}
		}
	}
}

func TestFinderKeepsTextsApart(t *testing.T) {
	for _, c := range []struct {
		texts, regexps []string
		want           bool
	}{
		{[]string{"name"}, nil, true},
		{[]string{"nameAnn"}, nil, false},
		{[]string{"Anncity"}, nil, false},
		{[]string{"Bo", "São 🙂"}, []string{"^Ann$"}, true},
		{[]string{"Ann"}, []string{"Bo"}, false},
	} {
		f := newFinder(t, c.texts, c.regexps, false)
		f.Begin(&parser.Entry{Type: parser.Hash})
		for _, field := range [][2]string{{"name", "Ann"}, {"city", `"S\u00e3o \ud83d\ude42"`}} {
			f.Bytes(parser.Name, []byte(field[0]))
			f.Bytes(parser.Value, []byte(field[1]))
			f.Element(nil)
		}
		if f.Found() != c.want {
			t.Errorf("%q and %q: found %v", c.texts, c.regexps, f.Found())
		}
	}
}

func FuzzFinder(f *testing.F) {
	for _, packers := range []map[string]packer{streamPackers, blockPackers} {
		for _, pack := range packers {
			f.Add(pack(letter))
		}
	}
	finder := newFinder(f, []string{address}, nil, false)
	f.Fuzz(func(t *testing.T, value []byte) {
		if visitString(finder, append(slices.Clip(value), address...), 1000); !finder.Found() {
			t.Error("the plain text is not found")
		}
		visitString(finder, value, 1000)
	})
}
