package parser

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// damageWindow is cheap to allocate, and makes the fixtures both frame and stream.
const damageWindow = 4096

// drain reads to the first error, which is io.EOF for a sound dump.
func drain(src io.Reader, visitor Visitor) error {
	r, err := newReader(src, visitor, damageWindow)
	for err == nil {
		_, err = r.Next()
	}
	return err
}

// forChecksummed runs test on fixtures that end with their checksum, among them one with every current type.
func forChecksummed(t *testing.T, test func(t *testing.T, dump []byte)) {
	t.Helper()
	for name, dump := range fixtures(t) {
		small := len(dump) < 1000 && !strings.HasSuffix(name, "-nocrc") && !strings.HasSuffix(name, "-cli-stdout")
		if small || !testing.Short() && name == "servers/redis-8.8.0-all" {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, dump)
			})
		}
	}
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	forChecksummed(t, func(t *testing.T, dump []byte) {
		for size := range dump {
			err := drain(bytes.NewReader(dump[:size]), nil)
			if failure, ok := errors.AsType[*Error](err); !ok || !errors.Is(err, ErrTruncated) || failure.Offset > int64(size) {
				t.Fatalf("the first %d bytes: %v", size, err)
			}
		}
	})
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	forChecksummed(t, func(t *testing.T, dump []byte) {
		for bit := range 8 * len(dump) {
			dump[bit/8] ^= 1 << (bit % 8)
			if _, ok := errors.AsType[*Error](drain(bytes.NewReader(dump), nil)); !ok {
				t.Fatalf("bit %d of byte %d went unnoticed", bit%8, bit/8)
			}
			dump[bit/8] ^= 1 << (bit % 8)
		}
	})
}

func TestErrorsNameTheirCause(t *testing.T) {
	k, huge := strOf("cart:7"), lenOf(1<<60)
	badChecksum := sealed("REDIS0011")
	badChecksum[10]++
	wrongCount := listpackOf("a", "b")
	wrongCount[4] = 3
	for _, c := range []struct {
		dump []byte
		err  error
		text string
	}{
		{[]byte("hello, world"), ErrNotRDB, `starts with "hello, wo"`},
		{[]byte("REDISabcd"), ErrCorrupt, "no version number"},
		{badChecksum, ErrChecksum, "offset 10, reading the checksum"},
		{sealed("REDIS0099", record(99, k)), ErrNewer, "offset 9, reading the next record: unsupported format: a record of a newer server: type or opcode 99"},
		{sealed("REDIS0012", record(99, k)), ErrUnsupported, "unknown type or opcode 99: the dump is newer than rdblens, or else damaged"},
		{sealed("VALKEY080", record(24, k)), ErrUnsupported, "opcode 24"},
		{sealed("REDIS0008", record(6, k)), ErrUnsupported, "only by its module"},
		{sealed("REDIS0011", record(4, k, huge)), ErrCorrupt, `key "cart:7", reading a hash: the dump is damaged: a length of 1152921504606846976`},
		{sealed("REDIS0011", record(0, k, huge)), ErrCorrupt, "more than any server holds"},
		{sealed("REDIS0011", record(0, k, lenOf(1<<39))), ErrTruncated, "reading a string"},
		{sealed("REDIS0011", record(2, k, lenOf(1<<39), strOf("a"))), ErrCorrupt, "starts no length"},
		{sealed("REDIS0011", record(0, lenOf(1<<30))), ErrLimit, "a name of 1073741824 bytes"},
		{sealed("REDIS0011", record(20, k, lzfStrOf([]byte{0, 'a'}, 1<<30))), ErrCorrupt, "2 bytes of LZF cannot expand"},
		{sealed("REDIS0011", record(20, k, lzfStrOf([]byte{0xE0, 0, 5}, 9))), ErrCorrupt, "does not expand to its stated length"},
		{sealed("REDIS0011", record(20, k, strOf(wrongCount))), ErrCorrupt, "entries in a listpack should be 3, but is 2"},
		{sealed("REDIS0011", record(16, k, strOf(listpackOf("lone field")))), ErrCorrupt, "ends in the middle of an element"},
		{sealed("REDIS0011", record(11, k, strOf(append(le32(3), le32(0)...)))), ErrCorrupt, "integers of 3 bytes"},
		{sealed("REDIS0015", record(32, k, lenOf(1))), ErrCorrupt, "no hash template 1"},
		{sealed("REDIS0011", record(opSelectDB, huge)), ErrCorrupt, "no server has a database"},
	} {
		var err error
		if used := allocated(func() { err = drain(bytes.NewReader(c.dump), &sink{detail: Contents}) }); used > 1<<20 {
			t.Errorf("%q: allocated %d bytes", c.dump, used)
		}
		if !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%q: got %v, want %v with %q", c.dump, err, c.err, c.text)
		}
	}
}

func TestReadErrorsSurfaceAndStick(t *testing.T) {
	dump, broken := fixture(t, "servers/redis-8.8.0-all.rdb"), errors.New("the disk is on fire")
	for size := 200; size <= len(dump); size += (len(dump) - 200) / 4 {
		r, err := NewReader(io.MultiReader(bytes.NewReader(dump[:size]), iotest.ErrReader(broken)), nil)
		for err == nil {
			_, err = r.Next()
		}
		if _, again := r.Next(); !errors.Is(err, broken) || again.Error() != err.Error() {
			t.Errorf("after %d bytes: got %v, then %v", size, err, again)
		}
	}
}

// The checksum would turn nearly every input away, so the fuzzer's dumps have none.
func FuzzReader(f *testing.F) {
	for name, dump := range fixtures(f) {
		entries, _ := mustRead(f, dump, nil)
		for _, e := range entries {
			if e.DumpBytes < 400 && (strings.HasSuffix(name, ".0-all") || strings.HasSuffix(name, "6.2.6-all")) {
				f.Add(dump[0] == 'V', dump[e.Offset:e.Offset+e.DumpBytes])
			}
		}
	}
	f.Add(false, append(record(opHashTemplate, lenOf(7), lenOf(1), strOf("f")), record(30, strOf("k"), strOf(listpackOf(7, "v")))...))
	f.Add(false, record(9, strOf("k"), strOf("\x01\x01f\x01\x02v..\xff")))
	f.Fuzz(func(t *testing.T, valkey bool, records []byte) {
		header := "REDIS0014"
		if valkey {
			header = "VALKEY080"
		}
		dump := slices.Concat([]byte(header), records, []byte{opEnd}, le64(0))
		fast, _, fastErr := readAll(bytes.NewReader(dump), nil, damageWindow)
		full, _, fullErr := readAll(bytes.NewReader(dump), &sink{detail: Contents}, smallestWindow)
		// Looking closer finds more damage, never less.
		if fullErr == nil && (fastErr != nil || !reflect.DeepEqual(fast, full)) {
			t.Errorf("skipping gives %+v and %v, but reading gives %+v", fast, fastErr, full)
		}
	})
}
