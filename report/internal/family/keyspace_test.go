package family

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A keyspace is keys made up for a test, and the family that each was made for.
type keyspace struct {
	*rand.Rand
	keys []testKey
	want map[string]int64
}

type testKey struct {
	name   string
	memory int64
}

func newKeyspace() *keyspace { return newKeyspaceOf(1) }

func newKeyspaceOf(seed uint64) *keyspace {
	return &keyspace{Rand: rand.New(rand.NewPCG(seed, 2)), want: map[string]int64{}}
}

// add makes count keys of the family pattern. An empty pattern is for keys that may land anywhere.
func (k *keyspace) add(pattern string, count int, name func(i int) string) {
	for i := range count {
		k.keys = append(k.keys, testKey{name(i), 60 + k.Int64N(40)})
	}
	if pattern != "" {
		k.want[pattern] += int64(count)
	}
}

func (k *keyspace) addOne(name string, memory int64) {
	k.keys, k.want[name] = append(k.keys, testKey{name, memory}), 1
}

func (k *keyspace) draw(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[k.IntN(len(alphabet))]
	}
	return string(text)
}

const (
	lowerAlphanumerics = "abcdefghijklmnopqrstuvwxyz0123456789"
	alphanumerics      = lowerAlphanumerics + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func (k *keyspace) word() string {
	return k.draw("ghijklmnopqrstuvwxyz", 6+k.IntN(4))
}

func (k *keyspace) words(count int) []string {
	words := make([]string, count)
	for i := range words {
		words[i] = k.word()
	}
	return words
}

func numbered(format string) func(int) string {
	return func(i int) string { return fmt.Sprintf(format, i) }
}

func (k *keyspace) shuffled() []testKey {
	keys := slices.Clone(k.keys)
	k.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys
}

func (k *keyspace) reversed() []testKey {
	keys := slices.Clone(k.keys)
	slices.Reverse(keys)
	return keys
}

var plain = Options{Separator: ":"}

// A testTable carries the lengths of its keys' names.
type testTable struct {
	*Table[int64]
	test interface{ Fatal(...any) }
}

func newTable(t interface{ Fatal(...any) }, o Options) testTable {
	table, err := NewTable(o, func(into, from *int64) { *into += *from })
	if err != nil {
		t.Fatal(err)
	}
	return testTable{table, t}
}

func (t testTable) fill(keys []testKey) testTable {
	buffer, name := t.NewBuffer(), make([]byte, 0, 64)
	for chunk := range slices.Chunk(keys, 4096) {
		for _, key := range chunk {
			name = append(name[:0], key.name...)
			*buffer.Add(name, parser.String, &report.Stats{Keys: 1, MemoryBytes: key.memory}) += int64(len(name))
		}
		buffer.Prepare()
		if err := t.Commit(buffer); err != nil {
			t.test.Fatal(err)
		}
	}
	return t
}

func (t testTable) result() *Result[int64] {
	r := t.Result(true)
	if err := t.Err(); err != nil {
		t.test.Fatal(err)
	}
	return r
}

func (t testTable) families() []report.Family { return t.result().Families }

// requireRowsKnown checks that RowOf gives each row the keys that it counted, and that those made its payload.
func requireRowsKnown(t interface{ Fatalf(string, ...any) }, r *Result[int64], keys []testKey) {
	found, lengths := make([]int64, len(r.Families)), make([]int64, len(r.Families))
	for _, key := range keys {
		row := r.RowOf([]byte(key.name))
		if row < 0 {
			t.Fatalf("%q has no row", key.name)
		}
		found[row], lengths[row] = found[row]+1, lengths[row]+int64(len(key.name))
	}
	for i, f := range r.Families {
		if found[i] != f.Keys || lengths[i] != r.Payloads[i] {
			t.Fatalf("%s has %d keys and a payload of %d, but RowOf gives it %d and %d", f.Pattern, f.Keys, r.Payloads[i], found[i], lengths[i])
		}
	}
}

func counts(families []report.Family) map[string]int64 {
	keys := map[string]int64{}
	for _, f := range families {
		keys[string(f.Pattern)] += f.Keys
	}
	return keys
}

func requireCounts(t *testing.T, families []report.Family, want map[string]int64) {
	t.Helper()
	got := counts(families)
	for pattern, keys := range want {
		if got[pattern] != keys {
			t.Fatalf("%s has %d keys, want %d; the first of %d rows: %v", pattern, got[pattern], keys, len(families), counts(families[:min(len(families), 30)]))
		}
	}
}
