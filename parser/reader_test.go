package parser

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

// smallestWindow holds the longest thing that must be seen whole: a score as text.
const smallestWindow = 256

func TestWindowAndReadSizeChangeNothing(t *testing.T) {
	for name, dump := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			want := newTranscript()
			wantEntries, wantInfo := mustRead(t, dump, want)
			for _, window := range []int{smallestWindow, 333, 4096, 20000} {
				got := newTranscript()
				entries, info, err := readAll(iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(dump))), got, window)
				if err != nil || !reflect.DeepEqual(entries, wantEntries) || !reflect.DeepEqual(info, wantInfo) {
					t.Fatalf("window %d: entries or info differ; error %v", window, err)
				}
				if !reflect.DeepEqual(got.keys, want.keys) {
					t.Fatalf("window %d: the visitor saw other things", window)
				}
			}
		})
	}
}

// The fast paths, which skip what no visitor wants, must measure what the contents add up to.
func TestEveryDetailGivesTheSameMeasures(t *testing.T) {
	for name, dump := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			seen := newTranscript()
			want, _ := mustRead(t, dump, seen)
			for _, detail := range []Detail{Skip, Outline, Lengths} {
				for _, window := range []int{smallestWindow, windowSize} {
					if got, _, err := readAll(bytes.NewReader(dump), &sink{detail: detail}, window); err != nil || !reflect.DeepEqual(got, want) {
						t.Fatalf("detail %d, window %d: entries differ; error %v", detail, window, err)
					}
				}
			}
			for _, e := range want {
				var total int64
				for _, element := range seen.keys[keyID{e.DB, string(e.Key)}].elements {
					if int64(len(element.name)) != element.Name.Len || int64(len(element.value)) != element.Value.Len {
						t.Errorf("%q: the bytes of %+v do not have its lengths", e.Key, element.Element)
					}
					total += int64(len(element.name) + len(element.value))
					if e.Type == ZSet {
						total += 8
					}
				}
				if e.Type != Module && total != e.ValueBytes {
					t.Errorf("%q: the contents take %d bytes, but ValueBytes is %d", e.Key, total, e.ValueBytes)
				}
			}
		})
	}
}

func TestEveryByteIsAccountedFor(t *testing.T) {
	aux, selectDB := record(opAux, strOf("a"), strOf("b")), record(opSelectDB, lenOf(3))
	first := slices.Concat(record(opExpiryMs, le64(5)), record(opIdle, lenOf(70)), record(0, strOf("k"), strOf("v")))
	second := record(2, strOf("set"), lenOf(1), strOf("member"))
	dump := sealed("REDIS0011", aux, selectDB, first, second)
	entries, info := mustRead(t, dump, nil)
	start := int64(9 + len(aux) + len(selectDB))
	if e := entries[0]; e.Offset != start || e.DumpBytes != int64(len(first)) {
		t.Errorf("first key: %d bytes at %d, want %d at %d", e.DumpBytes, e.Offset, len(first), start)
	}
	if e := entries[1]; e.Offset != start+int64(len(first)) || e.DumpBytes != int64(len(second)) || e.Expires || e.Idle != -1 || e.DB != 3 {
		t.Errorf("second key: %+v", e)
	}
	if info.Bytes != int64(len(dump)) {
		t.Errorf("Bytes is %d, want %d", info.Bytes, len(dump))
	}
}

func TestInfo(t *testing.T) {
	aux := func(name, value string) []byte { return record(opAux, strOf(name), strOf(value)) }
	_, got := mustRead(t, sealed("REDIS0011",
		aux("redis-ver", "7.2.4"), aux("valkey-ver", "8.0.1"), aux("redis-bits", "64"), aux("ctime", "1700000000"),
		aux("used-mem", "123456789012"), aux("repl-id", "abc"), aux("aof-base", "1"), aux("slot-info", "1,2,3"),
		aux("lua", strings.Repeat("x", 1<<20))), nil)
	want := Info{
		Version: 11, Server: "valkey", ServerVersion: "8.0.1", Bits: 64, SavedAt: time.Unix(1700000000, 0).UTC(),
		UsedMemory: 123456789012, ReplicationID: "abc", AOFBase: true, Cluster: true, Verified: true, Bytes: got.Bytes,
		Scripts: 1, ScriptBytes: 1 << 20,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

// The framer reads past the last key of a batch, so it meets some records twice.
func TestScriptsAndLibrariesCountOnce(t *testing.T) {
	unit := slices.Concat(record(0, strOf("k"), strOf("v")), record(opAux, strOf("lua"), strOf("return 1")), record(opFunction, strOf("#!lua")))
	for _, window := range []int{smallestWindow, 333, windowSize} {
		_, info, err := readAll(bytes.NewReader(sealed("REDIS0011", bytes.Repeat(unit, 100))), nil, window)
		if err != nil || info.Scripts != 100 || info.ScriptBytes != 800 || info.Libraries != 100 || info.LibraryBytes != 500 {
			t.Errorf("window %d: got %+v, error %v", window, info, err)
		}
	}
}

func TestKeyDBIsKnownBeforeTheFirstKey(t *testing.T) {
	dump := sealed("REDIS0009", record(opExpiryMs, le64(5)), record(opAux, strOf("mvcc-tstamp"), strOf("1")), record(0, strOf("k"), strOf("v")))
	r, err := NewReader(bytes.NewReader(dump), nil)
	if err != nil || r.Info().Server != "keydb" {
		t.Fatalf("got %+v, error %v", r, err)
	}
}

// An appender is a Visitor that appends to all that it borrows.
type appender struct {
	*transcript
}

var junk = bytes.Repeat([]byte{0xEE}, 40)

func (a appender) Begin(e *Entry) Detail {
	_ = append(e.Key, junk...)
	return a.transcript.Begin(e)
}

func (a appender) Bytes(part Part, piece []byte) {
	_ = append(piece, junk...)
	a.transcript.Bytes(part, piece)
}

func TestAppendingToBorrowedBytesIsHarmless(t *testing.T) {
	dump, want, got := manyKeys(t, 2), newTranscript(), newTranscript()
	wantEntries, _ := mustRead(t, dump, want)
	entries, _ := mustRead(t, dump, appender{got})
	if !reflect.DeepEqual(entries, wantEntries) || !reflect.DeepEqual(got.keys, want.keys) {
		t.Error("the appends changed what was read")
	}
}

func TestOneBatchServesTwoReaders(t *testing.T) {
	var readers []*Reader
	for _, times := range []int{100, 150} {
		r, err := NewReader(bytes.NewReader(manyKeys(t, times)), nil)
		if err != nil {
			t.Fatal(err)
		}
		readers = append(readers, r)
	}
	b := NewBatch(nil)
	for len(readers) > 0 {
		r := readers[0]
		readers = readers[1:]
		switch err := r.ReadBatch(b); {
		case err == nil:
			readers = append(readers, r)
		case err != io.EOF || !r.Info().Verified:
			t.Fatal(err)
		}
	}
}

func TestEveryTypeHasAName(t *testing.T) {
	for typ := range Type(TypeCount) {
		if typ.String() == "" {
			t.Errorf("type %d has no name", typ)
		}
	}
}

func TestWhatMayFollowADump(t *testing.T) {
	key := record(0, strOf("k"), strOf("v"))
	checked, old := string(sealed("REDIS0011", key)), "REDIS0004"+string(key)+"\xff"
	unchecked, mark := checked[:len(checked)-8]+string(make([]byte, 8)), strings.Repeat("0f", 20)
	const commands = "*1\r\n$4\r\nPING\r\n"
	for name, c := range map[string]struct {
		dump         string
		verified     bool
		commandBytes int
		warning      string
		err          error
	}{
		"nothing":                   {dump: checked, verified: true},
		"redis-cli's mark":          {dump: checked + mark, verified: true},
		"a mark, with no checksum":  {dump: unchecked + mark},
		"commands":                  {dump: checked + commands, verified: true, commandBytes: len(commands)},
		"junk":                      {dump: checked + "junk", verified: true, warning: "4 bytes follow"},
		"junk, with no checksum":    {dump: unchecked + "junk", err: ErrCorrupt},
		"nothing, in RDB 4":         {dump: old},
		"a would-be checksum, in 4": {dump: old + "*2345678", err: ErrCorrupt},
		"nothing, in a newer RDB":   {dump: string(sealed("REDIS0099", key)), verified: true, warning: "newer than rdblens"},
		"nothing, in a newer one":   {dump: string(sealed("VALKEY082", key)), verified: true, warning: "newer than rdblens"},
	} {
		t.Run(name, func(t *testing.T) {
			entries, info, err := readAll(strings.NewReader(c.dump), nil, windowSize)
			if !errors.Is(err, c.err) || len(entries) != 1 {
				t.Fatalf("%d keys and error %v, want 1 and %v", len(entries), err, c.err)
			}
			warnings := strings.Join(info.Warnings, "\n")
			if info.Verified != c.verified || info.CommandBytes != int64(c.commandBytes) ||
				!strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
				t.Errorf("got %+v", info)
			}
		})
	}
}

// manyKeys repeats a fixture's keys, to fill several batches.
func manyKeys(tb testing.TB, times int) []byte {
	tb.Helper()
	dump := fixture(tb, "servers/redis-8.8.0-all.rdb")
	entries, _ := mustRead(tb, dump, nil)
	var keys []byte
	for _, e := range entries {
		keys = append(keys, dump[e.Offset:e.Offset+e.DumpBytes]...)
	}
	return sealed("REDIS0014", bytes.Repeat(keys, times))
}

func TestBatchesDecodeInAnyOrder(t *testing.T) {
	dump := manyKeys(t, 100)
	want, _ := mustRead(t, dump, nil)
	r, err := NewReader(bytes.NewReader(dump), nil)
	if err != nil {
		t.Fatal(err)
	}
	var batches []*Batch
	for b := NewBatch(nil); r.ReadBatch(b) == nil; b = NewBatch(nil) {
		batches = append(batches, b)
	}
	var got []Entry
	for _, b := range slices.Backward(batches) {
		var entries []Entry
		for e, err := b.Next(); err == nil; e, err = b.Next() {
			entries = append(entries, *e)
			entries[len(entries)-1].Key = bytes.Clone(e.Key)
		}
		got = append(entries, got...)
	}
	if len(batches) < 3 || !reflect.DeepEqual(got, want) || !r.Info().Verified {
		t.Errorf("%d batches gave %d keys, which differ from the %d of Next", len(batches), len(got), len(want))
	}
}

func TestNoAllocationPerKey(t *testing.T) {
	dump := manyKeys(t, 100)
	for _, detail := range []Detail{Skip, Contents} {
		r, err := NewReader(bytes.NewReader(dump), &sink{detail: detail})
		if err != nil {
			t.Fatal(err)
		}
		// The first run, which is not counted, grows the buffers. The end of a batch may cost an error value.
		if allocs := testing.AllocsPerRun(1, func() {
			for range 1000 {
				if _, err := r.Next(); err != nil {
					t.Fatal(err)
				}
			}
		}); allocs > 4 {
			t.Errorf("detail %d: 1000 keys made %v allocations", detail, allocs)
		}
	}
}

// allocated returns the bytes that f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeValuesStream(t *testing.T) {
	const items, item = 5_000_000, "twenty bytes of text"
	entry := listpackOf(item)[6 : 6+len(item)+2]
	size := 7 + items*len(entry)
	listpack := lzfStrOf(repeatLZF(append(le32(uint32(size)), 0xFF, 0xFF), entry, items, []byte{0xFF}), size)
	const units = 500 << 20 / 32
	text := lzfStrOf(repeatLZF([]byte("<"), bytes.Repeat([]byte("x"), 32), units, []byte(">")), units*32+2)
	for name, c := range map[string]struct {
		record          []byte
		elements, bytes int64
	}{
		"a listpack of 110 MB": {record(20, strOf("k"), listpack), items, int64(items * len(item))},
		"a string of 500 MB":   {record(0, strOf("k"), text), 1, units*32 + 2},
		"a million fields":     {record(4, strOf("k"), lenOf(1e6), bytes.Repeat(strOf("abc"), 2e6)), 1e6, 6e6},
	} {
		t.Run(name, func(t *testing.T) {
			dump, seen := sealed("REDIS0011", c.record), &sink{detail: Contents}
			var entries []Entry
			if used := allocated(func() { entries, _ = mustRead(t, dump, seen) }); used > 2<<20 {
				t.Errorf("allocated %d bytes", used)
			}
			if e := entries[0]; e.Elements != c.elements || e.ValueBytes != c.bytes || seen.elements != c.elements || seen.bytes != c.bytes {
				t.Errorf("got %+v and saw %+v", e, seen)
			}
		})
	}
}

func TestNamesOfEveryForm(t *testing.T) {
	long := strings.Repeat("a", 2+32*40000)
	compressed := lzfStrOf(repeatLZF([]byte("a"), []byte(long[:32]), 40000, []byte("a")), len(long))
	var records [][]byte
	for _, name := range [][]byte{strOf(""), {strInt8, 0xFF}, compressed, {0xC3, 6, 0x15, 1, 'a', 'a', 0xE0, 0x0A, 0}, strOf(long[:64]), strOf(long)} {
		records = append(records, record(0, name, strOf("v")))
	}
	entries, _ := mustRead(t, sealed("REDIS0011", records...), nil)
	for i, want := range []string{"", "-1", long, long[:21], long[:64], long} {
		if got := string(entries[i].Key); got != want {
			t.Errorf("name %d: got %.30q of %d bytes", i, got, len(got))
		}
	}
}

func BenchmarkReader(b *testing.B) {
	var tiny []byte
	for i := range 100_000 {
		tiny = append(tiny, record(0, strOf("counter:"+strconv.Itoa(i)), strOf("value"))...)
	}
	for name, dump := range map[string][]byte{"tiny": sealed("REDIS0011", tiny), "every-type": manyKeys(b, 200)} {
		b.Run("dump="+name, func(b *testing.B) {
			b.SetBytes(int64(len(dump)))
			for b.Loop() {
				r, err := NewReader(bytes.NewReader(dump), nil)
				for err == nil {
					_, err = r.Next()
				}
				if err != io.EOF {
					b.Fatal(err)
				}
			}
		})
	}
}
