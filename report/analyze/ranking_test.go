package analyze

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A collector keeps the row of every key.
type collector struct {
	batch []report.Key
	all   *[]report.Key
}

func (c *collector) Add(k *scan.Key) { c.batch = append(c.batch, k.Row()) }

func (c *collector) Commit() error {
	*c.all, c.batch = append(*c.all, c.batch...), nil
	return nil
}

func rowsOf(t *testing.T, o Options, dump []byte) []report.Key {
	t.Helper()
	var rows []report.Key
	s, err := Open(Dump{Name: "0", Src: strings.NewReader(string(dump))}, &o)
	if err == nil {
		err = s.Run(t.Context(), scan.Lanes, func(*scan.Lane) scan.Worker { return &collector{all: &rows} })
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestRankingsAgreeWithSorting(t *testing.T) {
	dump := dumpOf(manyKeys())
	rows := rowsOf(t, DefaultOptions(), dump)
	sorted := func(typeName string, value func(report.Key) *int64) []report.Key {
		keys := slices.DeleteFunc(slices.Clone(rows), func(k report.Key) bool { return value(k) == nil || typeName != "" && k.Type != typeName })
		slices.SortFunc(keys, func(a, b report.Key) int {
			return cmp.Or(cmp.Compare(*value(b), *value(a)), cmp.Compare(a.DB, b.DB), cmp.Compare(a.Key, b.Key))
		})
		return keys
	}
	rankings := func(typeName string) [3][]report.Key {
		return [3][]report.Key{
			sorted(typeName, func(k report.Key) *int64 { return &k.MemoryBytes }),
			sorted(typeName, func(k report.Key) *int64 { return &k.ValueBytes }),
			sorted(typeName, func(k report.Key) *int64 { return &k.Elements }),
		}
	}
	all := map[string][3][]report.Key{"": rankings(""), "string": rankings("string"), "list": rankings("list")}
	idlest := sorted("", func(k report.Key) *int64 { return k.IdleSeconds })

	for _, size := range []int{0, 1, 2, 100, 3000} {
		top := reportOn(t, optionsWith(func(o *Options) { o.Top = size }), dump).Top
		for _, got := range append(top.ByType, report.TypeRankings{Rankings: top.Rankings}) {
			for i, keys := range [][]report.Key{got.Memory, got.ValueBytes, got.Elements} {
				if !reflect.DeepEqual(keys, all[got.Type][i][:size]) {
					t.Errorf("the top %d by measure %d of the type %q differ", size, i, got.Type)
				}
			}
		}
		if !reflect.DeepEqual(top.Idle, idlest[:size]) || len(top.Hot) > 0 {
			t.Errorf("the %d idlest or hottest keys differ", size)
		}
	}
}

func TestRowsCutAndEscapeNames(t *testing.T) {
	long := strings.Repeat("用", report.MaxKeyBytes)
	rows := rowsOf(t, DefaultOptions(), dumpOf([]madeKey{{name: long}, {name: "a\xff\n"}}))
	if k := rows[0]; k.Key != long[:report.MaxKeyBytes/3*3] || !k.KeyTruncated || k.KeyLength != int64(len(long)) || k.KeyBase64 != nil {
		t.Errorf("a long name has %d bytes, truncated %v and the length %d", len(k.Key), k.KeyTruncated, k.KeyLength)
	}
	if k := rows[1]; k.Key != `a\xff\n` || string(k.KeyBase64) != "a\xff\n" || k.KeyTruncated {
		t.Errorf("a binary name has the row %+v", k)
	}
}

func TestTiesAmongNamesThatStartAlike(t *testing.T) {
	var keys []madeKey
	for i := 40_000; i > 0; i-- {
		keys = append(keys, madeKey{name: fmt.Sprintf("k%d", i)}, madeKey{name: fmt.Sprintf("k%d\x00", i)})
	}
	var got []string
	for _, k := range reportOn(t, optionsWith(func(o *Options) { o.Top = 5 }), dumpOf(keys)).Top.Elements {
		got = append(got, k.Key)
	}
	if want := []string{"k1", "k1\x00", "k10", "k10\x00", "k100"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
