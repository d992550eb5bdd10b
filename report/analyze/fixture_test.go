package analyze

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
)

var fixtureSavedAt = time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)

// A madeKey is a string, or a list if it has several items.
type madeKey struct {
	db        int
	name      string
	itemBytes int
	items     int
	ttl       time.Duration // 0 for none
	idle      int           // seconds; 0 if unknown
}

// dumpOf writes keys as Redis 7.2 would, but with no checksum and with lists in their oldest form.
func dumpOf(keys []madeKey, aux ...string) []byte {
	length := func(b []byte, n int) []byte { return binary.BigEndian.AppendUint32(append(b, 0x80), uint32(n)) }
	text := func(b []byte, s string) []byte {
		if len(s) < 64 {
			return append(append(b, byte(len(s))), s...)
		}
		return append(length(b, len(s)), s...)
	}
	b, db := []byte("REDIS0011"), 0
	aux = append(aux, "redis-ver", "7.2.11", "ctime", fmt.Sprint(fixtureSavedAt.Unix()))
	for i := 0; i < len(aux); i += 2 {
		b = text(text(append(b, 0xFA), aux[i]), aux[i+1])
	}
	for _, k := range keys {
		if k.db != db {
			b, db = length(append(b, 0xFE), k.db), k.db
		}
		if k.ttl != 0 {
			b = binary.LittleEndian.AppendUint64(append(b, 0xFC), uint64(fixtureSavedAt.Add(k.ttl).UnixMilli()))
		}
		if k.idle != 0 {
			b = length(append(b, 0xF8), k.idle)
		}
		if k.items > 1 {
			b = length(text(append(b, 1), k.name), k.items)
		} else {
			b = text(append(b, 0), k.name)
		}
		for range max(k.items, 1) {
			b = text(b, string(bytes.Repeat([]byte("x"), k.itemBytes)))
		}
	}
	return append(b, 0xFF, 0, 0, 0, 0, 0, 0, 0, 0)
}

// manyKeys fill a dozen batches. Their sizes tie often.
func manyKeys() []madeKey {
	random := rand.New(rand.NewPCG(3, 4))
	keys := make([]madeKey, 30_000)
	for i, id := range random.Perm(len(keys)) {
		keys[i] = madeKey{
			db:        i / 20_000,
			name:      fmt.Sprintf([]string{"user:%d:cart", "session:%d", "{shop}:order:%d"}[id%3], id),
			itemBytes: random.IntN(100),
			items:     1 + id%2*random.IntN(4),
			ttl:       []time.Duration{0, 0, -time.Second, 30 * time.Second, 2 * time.Hour}[random.IntN(5)],
			idle:      random.IntN(5000),
		}
	}
	return keys
}

func newAnalysis(t testing.TB, o Options) *Analysis {
	t.Helper()
	a, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func readDump(t testing.TB, a *Analysis, name string, dump []byte) error {
	t.Helper()
	scan, err := Open(Dump{Name: name, Src: bytes.NewReader(dump)}, &a.options)
	if err != nil {
		t.Fatal(err)
	}
	return a.Read(t.Context(), scan)
}

// reportOn reads the dumps as shards, named by their numbers.
func reportOn(t testing.TB, o Options, dumps ...[]byte) *report.Report {
	t.Helper()
	a := newAnalysis(t, o)
	for i, dump := range dumps {
		if err := readDump(t, a, fmt.Sprint(i), dump); err != nil {
			t.Fatal(err)
		}
	}
	return derived(a)
}

func derived(a *Analysis) *report.Report {
	r := a.Report()
	Derive(r)
	return r
}

func optionsWith(change func(*Options)) Options {
	o := DefaultOptions()
	change(&o)
	return o
}

func warningCodes(r *report.Report) []string {
	var codes []string
	for _, w := range r.Warnings {
		codes = append(codes, w.Code)
	}
	return codes
}
