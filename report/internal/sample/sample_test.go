package sample

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hdt3213/rdb/core"
	"github.com/hdt3213/rdb/model"

	"github.com/rdblens/rdblens/parser"
)

var noon = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

func written(t *testing.T, o Options) []byte {
	t.Helper()
	var dump bytes.Buffer
	if err := Write(t.Context(), &dump, o); err != nil {
		t.Fatal(err)
	}
	return dump.Bytes()
}

// entries reads a dump to its checksum, and fails if a name comes twice.
func entries(t *testing.T, dump []byte) map[string]parser.Entry {
	t.Helper()
	r, err := parser.NewReader(bytes.NewReader(dump), nil)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]parser.Entry{}
	for {
		e, err := r.Next()
		if err == io.EOF && r.Info().Verified {
			return byName
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, twice := byName[string(e.Key)]; twice {
			t.Fatalf("%q comes twice", e.Key)
		}
		byName[string(e.Key)] = *e
	}
}

func TestHasExactlyTheKeysAskedFor(t *testing.T) {
	for _, keys := range []int{1, 2, len(singles), len(singles) + 1, 37, 5001} {
		if got := len(entries(t, written(t, Options{Keys: keys, SavedAt: noon}))); got != keys {
			t.Errorf("asked for %d keys, got %d", keys, got)
		}
	}
}

func TestSeedDecidesNamesAndValues(t *testing.T) {

	decode := func(seed uint64, savedAt time.Time) map[string]model.RedisObject {
		objects := map[string]model.RedisObject{}
		err := core.NewDecoder(bytes.NewReader(written(t, Options{Keys: 1000, Seed: seed, SavedAt: savedAt}))).Parse(func(o model.RedisObject) bool {
			objects[o.GetKey()] = o
			reflect.ValueOf(o).Elem().FieldByName("BaseObject").SetZero() // it holds the expiry
			return true
		})
		if err != nil || len(objects) != 1000 {
			t.Fatalf("decoded %d keys: %v", len(objects), err)
		}
		delete(objects, "queue:invoices") // these two hold times that count from the save
		delete(objects, "events:payments")
		return objects
	}
	first := decode(7, noon)
	if !reflect.DeepEqual(first, decode(7, noon.AddDate(1, 0, 0))) {
		t.Error("one seed gave other keys a year later")
	}
	if reflect.DeepEqual(first, decode(8, noon)) {
		t.Error("two seeds gave the same keys")
	}
}

func TestProblemsArePlanted(t *testing.T) {
	big := map[parser.Type]int{}
	sessions := map[bool]int{} // by whether they expire
	for name, e := range entries(t, written(t, Options{Keys: 1000, SavedAt: noon})) {
		if e.Elements > 5000 || e.Type == parser.String && e.ValueBytes > 10<<10 {
			big[e.Type]++
		}
		if strings.HasPrefix(name, "session:") {
			sessions[e.Expires]++
		}
		if e.Idle < 0 || e.Expires && e.ExpiresAt < noon.Add(30*time.Minute).UnixMilli() {
			t.Errorf("%q is idle for %d s and expires at %d", name, e.Idle, e.ExpiresAt)
		}
	}
	want := map[parser.Type]int{parser.String: 1, parser.List: 1, parser.Set: 1, parser.ZSet: 1, parser.Hash: 1, parser.Stream: 1}
	if !maps.Equal(big, want) {
		t.Errorf("big keys by type: %v, want %v", big, want)
	}
	if sessions[false] == 0 || sessions[false] > sessions[true] {
		t.Errorf("%d sessions have no TTL and %d have one; want some, but fewer", sessions[false], sessions[true])
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestStopsWithTheCause(t *testing.T) {
	huge := Options{Keys: maxKeys, SavedAt: noon}
	full := errors.New("disk full")
	if err := Write(t.Context(), failingWriter{full}, huge); !errors.Is(err, full) {
		t.Errorf("after a failed write: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ctx, io.Discard, huge); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}
