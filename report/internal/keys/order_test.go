package keys_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

func TestLimitKeepsTheFirstKeys(t *testing.T) {
	dump := sampleDump(t)
	all := slices.Collect(strings.Lines(rdblens(t, "keys", dump)))
	for _, limit := range []int{0, 1, 9999, len(all) - 1, len(all), len(all) + 1} {
		want := all[:min(limit, len(all))]
		if got := rdblens(t, "keys", "--limit", strconv.Itoa(limit), dump); got != strings.Join(want, "") {
			t.Errorf("--limit %d lists %d keys, or not the first", limit, strings.Count(got, "\n"))
		}
		if got := rdblens(t, "keys", "--count", "--limit", strconv.Itoa(limit), dump); got != strconv.Itoa(len(want))+"\n" {
			t.Errorf("--limit %d counts %s", limit, got)
		}
	}
}

func TestSortAgreesWithAFullSort(t *testing.T) {
	dump := sampleDump(t)
	all := decode[report.Key](t, rdblens(t, "keys", "-f", "jsonl", dump))
	// expiry ranks a key that has none last.
	expiry := func(k report.Key, sign int64) int64 {
		if k.ExpiresAtMs == nil {
			return math.MaxInt64
		}
		return sign * *k.ExpiresAtMs
	}
	for flags, order := range map[string]func(a, b report.Key) int{
		"memory":             func(a, b report.Key) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) },
		"elements --reverse": func(a, b report.Key) int { return cmp.Compare(a.Elements, b.Elements) },
		"key":                func(a, b report.Key) int { return bytes.Compare(a.Name(), b.Name()) },
		"type":               func(a, b report.Key) int { return cmp.Compare(a.Type, b.Type) },
		"expires":            func(a, b report.Key) int { return cmp.Compare(expiry(a, 1), expiry(b, 1)) },
		"expires --reverse":  func(a, b report.Key) int { return cmp.Compare(expiry(a, -1), expiry(b, -1)) },
	} {
		slices.SortFunc(all, func(a, b report.Key) int {
			return cmp.Or(order(a, b), cmp.Compare(a.DB, b.DB), bytes.Compare(a.Name(), b.Name()))
		})
		for _, limit := range []int{0, 1, 300, len(all) + 1} {
			args := append([]string{"keys", dump, "-f", "jsonl", "--columns", "db,key", "--limit", strconv.Itoa(limit), "--sort"}, strings.Fields(flags)...)
			got := decode[report.Key](t, rdblens(t, args...))
			if !slices.EqualFunc(got, all[:min(limit, len(all))], func(a, b report.Key) bool { return a.DB == b.DB && a.Key == b.Key }) {
				t.Errorf("--sort %s --limit %d differs from a full sort", flags, limit)
			}
		}
	}
}

// Long names stream to the output in the middle of a batch, where other rows wait for its end.
func TestLongNamesKeepTheirPlace(t *testing.T) {
	var names []string
	dump := []byte("REDIS0009\xfe\x00")
	for i := range 6000 {
		name := "short:" + strconv.Itoa(i)
		if i%2500 < 2 {
			name += strings.Repeat("x", 600_000)
		}
		names = append(names, name)
		dump = append(append(binary.BigEndian.AppendUint32(append(dump, 0, 0x80), uint32(len(name))), name...), 1, 'v')
	}
	path := filepath.Join(t.TempDir(), "dump.rdb")
	check(t, os.WriteFile(path, append(dump, "\xff\x00\x00\x00\x00\x00\x00\x00\x00"...), 0o666))

	type row struct {
		Key string `parquet:"key"`
	}
	for _, limit := range []int{1, 2000, 2501, len(names)} {
		table := filepath.Join(t.TempDir(), "keys.parquet")
		listed := strings.Fields(rdblens(t, "keys", path, "--limit", strconv.Itoa(limit), "-f", "names", "-o", table))
		rows, err := parquet.ReadFile[row](table)
		check(t, err)
		if !slices.Equal(listed, names[:limit]) || !slices.EqualFunc(rows, listed, func(r row, name string) bool { return r.Key == name }) {
			t.Errorf("--limit %d lists %d names and %d rows, or not the first", limit, len(listed), len(rows))
		}
	}
}

func TestParquetIsTheSameOnAnyNumberOfCores(t *testing.T) {
	dump := sampleDump(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := rdblens(t, "keys", dump, "-f", "parquet", "--limit", "15000")
	runtime.GOMAXPROCS(8)
	if rdblens(t, "keys", dump, "-f", "parquet", "--limit", "15000") != one {
		t.Error("the files differ")
	}
}
