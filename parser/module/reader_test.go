package module

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// The fixtures of report/memory hold the measured types against real servers. These tests are for the rest.

// exactHeap hands out just what is asked for.
type exactHeap struct{}

func (exactHeap) Allocation(n int64) int64 { return n }
func (exactHeap) String(n int64) int64     { return n }
func (exactHeap) DictKey([]byte)           {}
func (exactHeap) EndDict() (_, _ int64)    { return 0, 0 }

func redis(major, minor int) *Reader {
	return NewReader(Server{Major: major, Minor: minor, Heap: exactHeap{}})
}

func read(r *Reader, name string, version uint16, items ...item) (Value, bool) {
	r.Begin(&parser.Entry{Module: name, ModuleVersion: version})
	feed(r, 3, items...)
	return r.End()
}

// The sizes are worked out by hand from ijson's layouts, with the 8 bytes of the root.
func TestRedisJSON(t *testing.T) {
	for text, want := range map[string][3]int64{ // in Redis 7.4, 8.2 and 8.4
		`true`:             {8, 8, 8},
		`100000`:           {8 + 4, 8, 8},
		`1.5`:              {8 + 16, 8 + 8, 8 + 8},
		`"foo"`:            {8 + 24, 8 + 24, 8},
		`"a\u00e9\n45678"`: {8 + 32, 8 + 32, 8 + 24},
		`[]`:               {8, 8, 8},
		`[1,2,3,4,5]`:      {8 + 16 + 64, 8 + 16 + 64, 8 + 8 + 8},
		`[200,-1]`:         {8 + 16 + 32, 8 + 16 + 32, 8 + 8 + 8},
		`[0.1,0.5]`:        {8 + 48 + 32, 8 + 48 + 16, 8 + 8 + 32},
		`[0.1,1]`:          {8 + 48 + 16, 8 + 48 + 8, 8 + 8 + 32 + 8},
		`{"a":null}`:       {8 + 120 + 24, 8 + 120 + 24, 8 + 120},
	} {
		for i, r := range []*Reader{redis(7, 4), redis(8, 2), redis(8, 4)} {
			if got, ok := read(r, documentType, 3, str(text)); !ok || got.Usage != want[i] || got.Measured {
				t.Errorf("%s in release %d: got %+v, want %d", text, i, got, want[i])
			}
		}
	}
	if got, _ := read(redis(8, 8), documentType, cborVersion, cbor("a16161f6")); got.Usage != 8+16+16+8 {
		t.Errorf("an object from CBOR has spare room: %+v", got)
	}
}

func TestPaths(t *testing.T) {
	r := NewReader(Server{Valkey: true, Heap: exactHeap{}})
	r.KeepPaths()
	long := `"` + strings.Repeat("x", 99) + `"`
	got, ok := read(r, documentType, 3, str(`{"items":[{"a b":`+long+`},{"a b":1},{}],"by":{"user:104233":0}}`))
	want := []Path{
		{"$", 1, 24 + 48 + 196 + 49, 2},
		{"$.items", 1, 48 + 148, 3},
		{"$.items[*]", 3, 2*24 + 100, 1},
		{`$.items[*]["a b"]`, 2, 100, 0},
		{"$.by", 1, 24 + 25, 1},
		{"$.by.*", 1, 0, 0},
	}
	if !ok || got.Elements != 3 || got.Bytes != want[0].Bytes || !reflect.DeepEqual(r.Paths(), want) {
		t.Errorf("got %+v with %v", got, r.Paths())
	}
}

func TestBrokenJSONIsNotUnderstood(t *testing.T) {
	for _, text := range []string{``, `[`, `]`, `"a`, `1 2`, `{"a":1}}`, strings.Repeat("[", 5000) + strings.Repeat("]", 5000)} {
		if got, ok := read(redis(8, 0), documentType, 3, str(text)); ok {
			t.Errorf("%.20s: got %+v", text, got)
		}
	}
}

func TestFacts(t *testing.T) {
	n, r := whole64, redis(8, 0)
	for _, c := range []struct {
		name    string
		version uint16
		items   []item
		want    string
	}{
		{
			"bloomfltr", 1, []item{n(2), n(2), double(0.01), double(0.5), n(1), n(100), str("bits"), n(200), n(50), str("bitsbits")},
			"[{items 150} {capacity 300} {full 50.0%} {sub-filters 2} {error rate 0.01}]",
		},
		{parser.PathHashName, 0, []item{n(2), str("/a"), n(1), str("f"), str("v"), str("/b"), n(1), str("f"), str("v")}, "[{fields 2} {paths 2}]"},
		{
			// A series of Redis 8.6 and later, with one rule.
			SeriesType, 9, []item{
				str("k"), n(0), n(48), n(1), n(5), double(1), n(1), n(0), n(0), n(0), double(0), n(0),
				n(1), str("to"), n(60), n(0), n(3), n(0), n(1), double(1), n(1), n(5), n(1), n(48), str(strings.Repeat("x", 48)),
			},
			"[{samples 1} {chunk size 48} {labels 0} {rules 1} {chunks 1}]",
		},
	} {
		if _, ok := read(r, c.name, c.version, c.items...); !ok || fmt.Sprint(r.Facts()) != c.want {
			t.Errorf("%s: got %v (understood: %t)", c.name, r.Facts(), ok)
		}
		for cut := range c.items {
			if _, ok := read(r, c.name, c.version, c.items[:cut]...); ok {
				t.Errorf("%s is understood from %d items", c.name, cut)
			}
		}
		if _, ok := read(r, c.name, c.version, append(c.items, n(0))...); ok {
			t.Errorf("%s is understood with an item too many", c.name)
		}
		if _, ok := read(r, c.name, c.version+1, c.items...); ok {
			t.Errorf("%s is understood in a later version", c.name)
		}
	}
}

// The items have the kinds that the reader expects, and any values.
func TestAnyNumbersGiveASizeOrNone(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 3)), redis(8, 10)
	for range 20000 {
		typ := types[random.IntN(len(types))]
		r.Begin(&parser.Entry{Module: typ.Name, ModuleVersion: uint16(random.IntN(int(typ.newest) + 1))})
		for i := 0; i < 200 && r.step.layout != "" && !r.misfit; i++ {
			number := []int64{0, 1, 1, 2, 3, int64(random.Uint64() >> random.IntN(64))}[random.IntN(6)]
			feed(r, 3, map[byte]item{'n': whole64(number), 'f': double(1), 's': str("text")}[r.step.layout[len(r.fields)]])
		}
		if got, ok := r.End(); ok && min(got.Bytes, got.Usage, got.Elements, got.Capacity) < 0 || got.Elements > 1<<40 {
			t.Fatalf("%s: got %+v", typ.Name, got)
		}
	}
}
