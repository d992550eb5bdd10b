package formats

import (
	"slices"
	"strings"
	"testing"
)

func TestKeysTable(t *testing.T) {
	keys := listedKeys("user:1", "用户:2", "a\tb", "gone")
	keys[3].ExpiresAtMs, keys[3].Type, keys[3].Elements = 1, "string", 1
	for columns, want := range map[string]string{
		"": `
  MEMORY     VALUE  ELEMENTS  TYPE    ENCODING      TTL  DB  KEY
2.00 KiB  20.0 GiB     1,200  hash    listpack        -   0  user:1
2.00 KiB  20.0 GiB     1,200  hash    listpack   1m 30s   1  用户:2
2.00 KiB  20.0 GiB     1,200  hash    listpack        -   2  "a\tb"
2.00 KiB  20.0 GiB         1  string  listpack  expired   0  gone
`,
		"key big expires": `
KEY     BIG               EXPIRES
user:1    -                     -
用户:2  big  2027-01-15T12:01:30Z
"a\tb"    -                     -
gone    big  1970-01-01T00:00:00Z
`,
	} {
		if got := listKeys(t, "table", keys, strings.Fields(columns)...); got != want[1:] {
			t.Errorf("got\n%swant%s", got, want)
		}
	}
}

func TestKeysTableAddsColumnsBeforeTheName(t *testing.T) {
	var out strings.Builder
	table, err := KeysTable(&out, Terminal{}, nil, "memory", "idle", "source")
	if err != nil || table.Close() != nil {
		t.Fatal(err)
	}
	if want := "MEMORY  VALUE  ELEMENTS  TYPE  ENCODING  TTL  DB  IDLE  SOURCE  KEY\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestKeysTableStreams(t *testing.T) {
	var out strings.Builder
	table, _ := KeysTable(&out, Terminal{Width: 40}, []string{"db", "key"})
	long := strings.Repeat("k", 1000)
	key := &listedKeys(long)[0]
	batch := table.NewBatch()
	for range 1000 {
		batch.Add(key)
		if err := batch.Write(1); err != nil {
			t.Fatal(err)
		}
	}
	want := append([]string{"DB  KEY\n"}, slices.Repeat([]string{" 0  " + long + "\n"}, 1000)...)
	if got := slices.Collect(strings.Lines(out.String())); !slices.Equal(got, want) {
		t.Errorf("%d lines are out before Close, want %d whole ones", len(got), len(want))
	}
}
