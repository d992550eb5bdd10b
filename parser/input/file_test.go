package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const dumpPath = "../../testdata/reported/function.rdb"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixtures(t testing.TB, folder string) map[string][]byte {
	t.Helper()
	files := make(map[string][]byte)
	for _, entry := range must(os.ReadDir(folder)) {
		files[entry.Name()] = must(os.ReadFile(filepath.Join(folder, entry.Name())))
	}
	return files
}

func packed[W io.WriteCloser](newWriter func(io.Writer) W, content []byte) []byte {
	var stored bytes.Buffer
	w := newWriter(&stored)
	must(w.Write(content))
	must(0, w.Close())
	return stored.Bytes()
}

// compressedDumps holds the dump at dumpPath in every format.
func compressedDumps(t testing.TB) map[string][]byte {
	t.Helper()
	dump, dumps := must(os.ReadFile(dumpPath)), fixtures(t, "testdata/read")
	dumps["s2"] = packed(func(w io.Writer) *s2.Writer { return s2.NewWriter(w) }, dump)
	dumps["s2-snappy"] = packed(func(w io.Writer) *s2.Writer { return s2.NewWriter(w, s2.WriterSnappyCompat()) }, dump)
	dumps["xz-padded"] = append(bytes.Clone(dumps["xz"]), 0, 0, 0, 0)
	dumps["zstd-valkey"] = append([]byte(valkeyZstdEnvelope), dumps["zstd"]...)
	dumps["lz4-valkey"] = append([]byte(valkeyEnvelope), dumps["lz4"]...)
	return dumps
}

func readPiped(stored io.Reader) ([]byte, error) {
	f, err := Source{Path: Stdin}.Open(stored)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func TestCompressionIsToldByContent(t *testing.T) {
	for name, stored := range compressedDumps(t) {
		f, err := Source{Path: Stdin}.Open(iotest.OneByteReader(bytes.NewReader(stored)))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got, err := io.ReadAll(f); err != nil || !bytes.Equal(got, must(os.ReadFile(dumpPath))) {
			t.Errorf("%s: error %v, content %q", name, err, got)
		}
		if f.Kind() != Dump || f.Position() != int64(len(stored)) {
			t.Errorf("%s: %v, at %d of %d", name, f.Kind(), f.Position(), len(stored))
		}
		check(t, f.Close())
	}
}

func TestWhatSurroundsTheCompressedData(t *testing.T) {
	const skippable, endMark = "\x5a\x2a\x4d\x18\x03\x00\x00\x00abc", "0123456789012345678901234567890123456789"
	dump, dumps, padding := string(must(os.ReadFile(dumpPath))), compressedDumps(t), strings.Repeat("\x00", 100_000)
	lz4, valkey := string(dumps["lz4"]), string(dumps["lz4-valkey"])
	for name, stored := range map[string]string{
		"gzip, one zero": gzipped(dump) + "\x00", "gzip, padded": gzipped(dump) + padding, "gzip twice": gzipped(dump[:9]) + padding + gzipped(dump[9:]),
		"zstd, padded": string(dumps["zstd"]) + padding, "lz4, padded": lz4 + padding, "bzip2, padded": string(dumps["bzip2"]) + padding,
		"notes, lz4": skippable + skippable + lz4, "notes, zstd": skippable + string(dumps["zstd"]),
		"valkey, a newline": valkey + "\n", "valkey, an end mark": valkey + endMark,
	} {
		if got, err := readPiped(strings.NewReader(stored)); err != nil || string(got) != dump {
			t.Errorf("%s: error %v, content %q", name, err, got)
		}
	}
	for _, stored := range []string{gzipped(dump) + padding + endMark, lz4 + endMark, skippable + endMark} {
		if _, err := readPiped(strings.NewReader(stored)); !errors.Is(err, ErrCompression) {
			t.Errorf("%.8q and then other data: %v", stored, err)
		}
	}
}

func TestLargeWindowsDoNotPileUp(t *testing.T) {
	const window = 32 << 20
	content := append([]byte(aDump), make([]byte, 1<<20)...)
	newZstd := func(w io.Writer) *zstd.Encoder {
		return must(zstd.NewWriter(w, zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1)))
	}
	newXZ := func(w io.Writer) *xz.Writer {
		return must(xz.WriterConfig{DictCap: window, BlockSize: 600_000}.NewWriter(w))
	}
	folder := folderOf(t, tree{"1.rdb": string(packed(newZstd, content)), "2.rdb": string(packed(newXZ, content)), "3.rdb": gzipped(aDump)})
	sources, _, err := findDumps(folder)
	check(t, err)
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, source := range slices.Concat(sources, sources) {
		f := must(source.Open(nil))
		must(io.Copy(io.Discard, f))
		check(t, f.Close())
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		if isLarge := filepath.Base(source.Path) != "3.rdb"; memory.HeapAlloc > window*3/2 || source.NeedsSerialRead() != isLarge {
			t.Errorf("%s: %d bytes in use, serial %t", source.Path, memory.HeapAlloc, source.NeedsSerialRead())
		}
	}
}

func TestContentLongerThanTheReadAhead(t *testing.T) {
	content := make([]byte, 3*chunksAhead*chunkBytes+1)
	must(rand.NewChaCha8([32]byte{}).Read(content))
	copy(content, "REDIS0011")
	if got, err := readPiped(bytes.NewReader(packed(gzip.NewWriter, content))); err != nil || !bytes.Equal(got, content) {
		t.Errorf("error %v after %d of %d bytes", err, len(got), len(content))
	}
}

func TestWhatAStalledPipeHasSentIsRead(t *testing.T) {
	content := make([]byte, 4*headBytes)
	must(rand.NewChaCha8([32]byte{}).Read(content))
	copy(content, aDump)
	stalled, writer := io.Pipe()
	defer writer.Close()
	f := must(Source{Path: Stdin, Size: -1}.Open(io.MultiReader(bytes.NewReader(packed(gzip.NewWriter, content)), stalled)))
	defer f.Close()
	got := make([]byte, len(content))
	if _, err := io.ReadFull(f, got); err != nil || !bytes.Equal(got, content) {
		t.Errorf("read %q, error %v", got, err)
	}
}

// Some formats cannot tell a cut from an end. The content is then short, which the parser notices.
func TestACutStreamNeverReadsAsWhole(t *testing.T) {
	dump := must(os.ReadFile(dumpPath))
	for name, stored := range compressedDumps(t) {
		for n := range stored {
			got, err := readPiped(bytes.NewReader(stored[:n]))
			if err == nil && bytes.Equal(got, dump) && name != "xz-padded" {
				t.Errorf("%s: the first %d of %d bytes read as whole", name, n, len(stored))
			} else if n > 16 && err != nil && !errors.Is(err, ErrCompression) && !errors.As(err, new(*KindError)) {
				t.Errorf("%s cut at %d: %v has no class", name, n, err)
			}
		}
	}
}

func FuzzDecompression(f *testing.F) {
	for _, stored := range compressedDumps(f) {
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		file, err := Source{Path: Stdin}.Open(bytes.NewReader(stored))
		if err == nil {
			defer file.Close()
			_, err = io.Copy(io.Discard, io.LimitReader(file, 1<<20))
		}
		if err != nil && !errors.Is(err, ErrCompression) && !errors.Is(err, ErrWindow) && !errors.As(err, new(*KindError)) {
			t.Errorf("%v has no class", err)
		}
	})
}

func TestAHugeWindowIsRefusedBeforeItIsAllocated(t *testing.T) {
	for name, stored := range fixtures(t, "testdata/window") {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readPiped(bytes.NewReader(stored))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrWindow) || allocated > 16<<20 {
			t.Errorf("%s: allocated %d bytes, error %v", name, allocated, err)
		}
	}
}

func TestAFailedReadIsNotCalledDamage(t *testing.T) {
	failing := iotest.ErrReader(&fs.PathError{Op: "read", Path: "disk", Err: syscall.EIO})
	for name, stored := range compressedDumps(t) {
		_, err := readPiped(io.MultiReader(bytes.NewReader(stored[:len(stored)/2]), failing))
		if !errors.Is(err, syscall.EIO) || errors.Is(err, ErrCompression) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOtherContentIsNamed(t *testing.T) {
	var tarred, zipped bytes.Buffer
	check(t, tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "dump.rdb"}))
	archive := zip.NewWriter(&zipped)
	must(archive.Create("dump.rdb"))
	check(t, archive.Close())
	for content, want := range map[string]Kind{
		"":                                    Empty,
		tarred.String():                       Tar,
		zipped.String():                       Zip,
		"version https://git-lfs.github.com/": LFSPointer,
		"age-encryption.org/v1\n":             Encrypted,
		"<?xml version='1.0'?><Error>":        Markup,
		"\xff\xfeR\x00E\x00D\x00I\x00S\x00":   UTF16,
		"sending REPLCONF capa eof\n":         CLIOutput,
	} {
		for _, stored := range [][]byte{[]byte(content), packed(gzip.NewWriter, []byte(content))} {
			_, err := readPiped(bytes.NewReader(stored))
			if wrong, ok := errors.AsType[*KindError](err); !ok || wrong.Kind != want || !strings.HasPrefix(err.Error(), "stdin: ") {
				t.Errorf("%.20q: got %v, want %v", stored, err, want)
			}
		}
	}
	_, _, err := readFound(folderOf(t, tree{"dump-0000.dfs": aDump, "dump-summary.dfs": aDump}))
	if wrong, ok := errors.AsType[*KindError](err); !ok || wrong.Kind != DragonflySnapshot {
		t.Errorf("Dragonfly's files: %v", err)
	}
	_, err = readPiped(bytes.NewReader(packed(gzip.NewWriter, compressedDumps(t)["zstd"])))
	if wrong, ok := errors.AsType[*KindError](err); !ok || wrong.Kind != Compressed {
		t.Errorf("zstd in gzip: %v", err)
	}
}

func TestChangesUnderAnOpenFile(t *testing.T) {
	for name, c := range map[string]struct {
		change             func(path string) error
		modified, replaced bool
	}{
		"none":    {func(string) error { return nil }, false, false},
		"cut":     {func(path string) error { return os.Truncate(path, 10) }, true, false},
		"renamed": {func(path string) error { return os.Rename(filepath.Join(filepath.Dir(path), "next"), path) }, false, true},
	} {
		path := filepath.Join(folderOf(t, tree{"dump.rdb": aDump, "next": aDump}), "dump.rdb")
		f := must(Source{Path: path}.Open(nil))
		check(t, c.change(path))
		if f.Modified() != c.modified || f.Replaced() != c.replaced {
			t.Errorf("%s: modified %t, replaced %t", name, f.Modified(), f.Replaced())
		}
		check(t, f.Close())
	}
}
