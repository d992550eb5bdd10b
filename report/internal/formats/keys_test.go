package formats

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

var listedOrigin = &report.Origin{
	Name:    "dump.rdb",
	SavedAt: time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC),
	Clock:   time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC),
}

// awkwardNames each need care in at least one format.
var awkwardNames = []string{
	"user:1", "", " ", "a b", "用户:1", `"quoted"`, `back\slash`, "a,b", "a;b", "two\nlines", "cr\r\nlf", "tab\t",
	"nul\x00", "\x1b[2J", "\x7f", "\u009b", "\u2028", "\ufffd", "\xff\xfe", "\xfb\xef\xbe", "=\xff", `\xff`,
	"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", "'", "'=1+1", `=HYPERLINK("a","b")`,
}

// listedKeys returns a key for each name. Every other one has a TTL, an idle time and a counter.
func listedKeys(names ...string) []report.KeyView {
	keys := make([]report.KeyView, len(names))
	for i, name := range names {
		keys[i] = report.KeyView{
			Origin: listedOrigin, DB: i % 3, Name: []byte(name), Type: "hash", Encoding: "listpack",
			Elements: 1200, ValueBytes: 5 << 32, DumpBytes: 30, MemoryBytes: 2048, MemoryUsage: 2000, LargestElementBytes: 9,
			IdleSeconds: -1, LFUCounter: -1,
		}
		if k := &keys[i]; i%2 == 1 {
			k.Big, k.Expires, k.ExpiresAtMs, k.IdleSeconds, k.LFUCounter = true, true, listedOrigin.Clock.UnixMilli()+90_000, 0, 5
		}
	}
	return keys
}

type keyFormat func(w io.Writer, columns []string) (report.KeyWriter, error)

var keyFormats = map[string]keyFormat{
	"names": func(w io.Writer, _ []string) (report.KeyWriter, error) { return KeyNames(w), nil },
	"raw":   func(w io.Writer, _ []string) (report.KeyWriter, error) { return RawKeyNames(w), nil },
	"table": func(w io.Writer, columns []string) (report.KeyWriter, error) {
		return KeysTable(w, Terminal{}, columns)
	},
	"jsonl":   KeysJSONL,
	"csv":     KeysCSV,
	"parquet": KeysParquet,
}

func listKeysTo(w io.Writer, format string, keys []report.KeyView, columns ...string) error {
	writer, err := keyFormats[format](w, columns)
	if err != nil {
		return err
	}
	batch := writer.NewBatch()
	for run := range slices.Chunk(keys, 64) {
		for i := range run {
			batch.Add(&run[i])
		}
		if err := batch.Write(len(run)); err != nil {
			return err
		}
	}
	return writer.Close()
}

func listKeys(t *testing.T, format string, keys []report.KeyView, columns ...string) string {
	t.Helper()
	var out bytes.Buffer
	if err := listKeysTo(&out, format, keys, columns...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestKeyNames(t *testing.T) {
	keys := listedKeys("user:1", "", "two\nlines", "\xff")
	for format, want := range map[string]string{
		"names": "user:1\n" + `""` + "\n" + `"two\nlines"` + "\n" + `"\xff"` + "\n",
		"raw":   "user:1\x00\x00two\nlines\x00\xff\x00",
	} {
		if got := listKeys(t, format, keys); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestKeyListsCannotSteerATerminal(t *testing.T) {
	keys := listedKeys(awkwardNames...)
	keys[0].Origin = &report.Origin{Name: "\x1b[2J\xff.rdb"}
	for _, format := range []string{"names", "table", "jsonl", "csv"} {
		if got := listKeys(t, format, keys, "source", "key"); strings.ContainsAny(got, "\x00\x1b\r\x7f\u009b") {
			t.Errorf("%s has a control character: %q", format, got)
		}
	}
}

// longNames span several pieces, and each has a character across the first cut.
func longNames() []string {
	var names []string
	for _, unit := range []string{"plain", "用户", "a, \"b\"\n", "\xfb\x00\"用", "\x80", "=😀"} {
		for shift := range 3 {
			names = append(names, unit[:1]+strings.Repeat("x", shift)+strings.Repeat(unit, 60_000/len(unit)))
		}
	}
	return names
}

func streamKeysTo(t *testing.T, w io.Writer, format string, keys []report.KeyView, columns ...string) {
	t.Helper()
	writer, err := keyFormats[format](w, columns)
	for i := range keys {
		err = errors.Join(err, writer.WriteLong(&keys[i]))
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
}

func streamKeys(t *testing.T, format string, keys []report.KeyView, columns ...string) string {
	t.Helper()
	var out strings.Builder
	streamKeysTo(t, &out, format, keys, columns...)
	return out.String()
}

func TestStreamedRowsEqualHeldOnes(t *testing.T) {
	keys := listedKeys(append(longNames(), awkwardNames...)...)
	for _, format := range []string{"names", "raw", "table", "jsonl", "csv"} {
		for _, columns := range [][]string{nil, {"key_base64"}, {"key", "db", "key_base64"}} {
			streamed, held := streamKeys(t, format, keys, columns...), listKeys(t, format, keys, columns...)
			if format == "table" { // which can measure only the rows that it holds
				streamed, held = strings.Join(strings.Fields(streamed), " "), strings.Join(strings.Fields(held), " ")
			}
			if streamed != held {
				t.Errorf("%s with %q: the streamed rows differ", format, columns)
			}
		}
	}
}

func TestLongNamesAreNeverHeldEscaped(t *testing.T) {
	const nameBytes, escapedBytes = 4 << 20, 16 << 20
	keys := listedKeys(strings.Repeat("\xff", nameBytes))
	for format := range keyFormats {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		streamKeysTo(t, io.Discard, format, keys)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated >= escapedBytes {
			t.Errorf("%s allocated %d bytes", format, allocated)
		}
	}
}

var errDiskFull = errors.New("the disk is full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errDiskFull }

func TestKeyListsReportAFailedWrite(t *testing.T) {
	for format := range keyFormats {
		if err := listKeysTo(fullDisk{}, format, listedKeys("a")); !errors.Is(err, errDiskFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestKeyRowsAllocateNothing(t *testing.T) {
	keys := listedKeys(awkwardNames...)
	for _, format := range []string{"names", "raw", "jsonl", "csv"} {
		writer, _ := keyFormats[format](io.Discard, nil)
		batch := writer.NewBatch()
		allocations := testing.AllocsPerRun(10, func() {
			for i := range keys {
				batch.Add(&keys[i])
			}
			_ = batch.Write(len(keys))
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", format, allocations)
		}
	}
}

func BenchmarkKeyRow(b *testing.B) {
	key := &listedKeys("user:10086:cart")[0]
	for _, format := range []string{"names", "table", "jsonl", "csv", "parquet"} {
		b.Run("format="+format, func(b *testing.B) {
			writer, _ := keyFormats[format](io.Discard, nil)
			batch := writer.NewBatch()
			for b.Loop() {
				batch.Add(key)
				if err := batch.Write(1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
