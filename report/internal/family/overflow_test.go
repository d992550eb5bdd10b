package family

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// smallTable overflows at about a thousand shapes.
func smallTable(t interface{ Fatal(...any) }) testTable {
	table := newTable(t, plain)
	table.shapes.budget /= 16
	return table
}

// addRandomFamilies adds families whose segments are words or values of any kind, so that their patterns overlap.
func (k *keyspace) addRandomFamilies(vocabulary int) {
	words := k.words(vocabulary)
	varying := []func() string{
		func() string { return k.oneOf(words...) },
		func() string { return k.oneOf(words[:5]...) },
		func() string { return fmt.Sprint(k.oneOf(words[:3]...), k.IntN(50)) },
		func() string { return k.oneOf(words[:2]...) + k.draw(alphanumerics, 12) },
		func() string { return kinds["n"](k) },
		func() string { return kinds["base64"](k) },
		func() string { return kinds["ip"](k) },
	}
	for family := range 12 {
		segments := make([]func() string, 1+k.IntN(4))
		for i := range segments {
			word := k.oneOf(words[:8]...)
			segments[i] = func() string { return word }
			if k.IntN(5) < 3 {
				segments[i] = varying[k.IntN(len(varying))]
			}
		}
		k.add("", 2<<family, func(int) string {
			var name []string
			for _, segment := range segments {
				name = append(name, segment())
			}
			return strings.Join(name, ":")
		})
	}
}

func TestARowMeansItsKeysInAnyOrder(t *testing.T) {
	for seed := range uint64(12) {
		k := newKeyspaceOf(seed)
		k.addRandomFamilies([]int{40, 400, 30_000}[seed%3])
		want := smallTable(t).fill(k.keys).result()
		requireRowsKnown(t, want, k.keys)
		shards := smallTable(t)
		for shard := range slices.Chunk(k.shuffled(), len(k.keys)/3+1) {
			shards.Merge(smallTable(t).fill(shard).Table)
		}
		for way, table := range map[string]testTable{"shuffled": smallTable(t).fill(k.shuffled()), "as shards": shards} {
			if got := table.result(); !reflect.DeepEqual(got.Families, want.Families) || !slices.Equal(got.Payloads, want.Payloads) {
				t.Fatalf("seed %d, %s: got %v, want %v", seed, way, counts(got.Families), counts(want.Families))
			}
		}
	}
}

func TestWhatASampleMissesKeepsItsRow(t *testing.T) {
	k := newKeyspace()
	k.add("user:*", 40_000, func(int) string { return "user:" + k.word() })
	k.add("*", 20_000, func(int) string { return k.draw(alphanumerics, 22) })
	k.add("order*", 900, numbered("order1000%d"))
	k.addOne("user:whale", 5<<20)
	k.addOne("queues", 80)
	k.want["user:index"] = 1
	table := smallTable(t).fill(k.shuffled())
	buffer := table.NewBuffer()
	buffer.Add([]byte("user:index"), parser.Set, &report.Stats{Keys: 1, MemoryBytes: 80})
	if err := table.Commit(buffer); err != nil {
		t.Fatal(err)
	}
	requireCounts(t, table.families(), k.want)
}

func TestOverflowGivesBackItsRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sums := newTable(t, plain).shapes
		o, want := newOverflow[int64](&sums.files), map[string]sum[int64]{}
		for i, n := range rapid.SliceOf(rapid.Int64()).Draw(t, "numbers") {
			shape, keys := fmt.Sprint(i, strings.Repeat("x", int(uint16(n)))), sum[int64]{payload: n}
			keys.Keys, keys.topShare, keys.approximate = n%3, float64(n%2), n%5 == 0
			o.add([]byte(shape), 0, &keys)
			want[shape] = keys
		}
		got := map[string]sum[int64]{}
		o.each([]func([]byte, *sum[int64]){func(shape []byte, keys *sum[int64]) { got[string(shape)] = *keys }})
		if !reflect.DeepEqual(got, want) {
			t.Fatal("the records differ")
		}
	})
}

func TestAFailedFileIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("TMPDIR has no effect")
	}
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	k, table := newKeyspace(), smallTable(t)
	buffer := table.NewBuffer()
	for range 40_000 {
		buffer.Add([]byte(k.draw(alphanumerics, 60)), parser.String, &report.Stats{Keys: 1})
	}
	if err := table.Commit(buffer); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v, want an error that names TMPDIR", err)
	}
	if table.Result(true); table.Err() == nil {
		t.Error("the result forgot the error")
	}
}

func TestSavedReportsMarkWhatOneOfThemMayHide(t *testing.T) {
	one, other := newKeyspace(), newKeyspace()
	for _, k := range []*keyspace{one, other} {
		k.add("", 500, func(i int) string { return fmt.Sprintf("t:%s:%d", k.word(), i) })
		k.add("", 900, numbered("t:inboth:%d"))
	}
	one.add("", 900, numbered("t:large:%d"))
	other.add("", 1, numbered("t:large:%d"))
	one.add("", 50, numbered("elsewhere:%d"))
	table := newTable(t, plain)
	for _, k := range []*keyspace{one, other} {
		if err := table.AddFamilies(newTable(t, plain).fill(k.keys).families(), nil); err != nil {
			t.Fatal(err)
		}
	}
	got := map[string]bool{}
	for _, f := range table.families() {
		got[string(f.Pattern)] = f.Approximate
	}
	if want := map[string]bool{"t:*:*": false, "t:inboth:*": false, "t:large:*": true, "elsewhere:*": false}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
