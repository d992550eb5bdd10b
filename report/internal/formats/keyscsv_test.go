package formats

import (
	"encoding/base64"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

func TestKeysCSV(t *testing.T) {
	const header = "db,key,key_base64,type,encoding,elements,value_bytes,dump_bytes,memory_bytes,memory_usage," +
		"largest_element_bytes,big,slot,source,expires_at_ms,idle_seconds,lfu_counter\n"
	const rows = "0,foo,,hash,listpack,1200,21474836480,30,2048,2000,9,false,12182,dump.rdb,,,\n" +
		"1,'={foo},,hash,listpack,1200,21474836480,30,2048,2000,9,true,12182,dump.rdb,1800014490000,0,5\n"
	if got := listKeys(t, "csv", listedKeys("foo", "={foo}")); got != header+rows {
		t.Errorf("got\n%swant\n%s", got, header+rows)
	}
	if got := listKeys(t, "csv", nil); got != header {
		t.Errorf("no keys give %q", got)
	}
	if got, want := listKeys(t, "csv", listedKeys("a", "b"), "ttl"), "ttl_seconds\n\"\"\n90\n"; got != want {
		t.Errorf("a lone empty cell gives %q, want %q", got, want)
	}
}

func TestKeysCSVWritesTheDefaultColumnsAsIfNamed(t *testing.T) {
	keys := listedKeys(append([]string{"a", "b", "c", "d"}, awkwardNames...)...)
	keys[1].Origin, keys[2].Type = &report.Origin{Name: "=a,b.rdb"}, "-module-1"
	if got, want := listKeys(t, "csv", keys), listKeys(t, "csv", keys, view.RowColumnNames()...); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// FuzzKeysCSV gets a name back as docs/keys.md says to.
func FuzzKeysCSV(f *testing.F) {
	for _, name := range awkwardNames {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		records, err := csv.NewReader(strings.NewReader(listKeys(t, "csv", listedKeys(name), "key", "key_base64"))).ReadAll()
		if err != nil || len(records) != 2 {
			t.Fatalf("%q gives %q, %v", name, records, err)
		}
		row := records[1]
		for _, cell := range row {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
		back := []byte(strings.TrimPrefix(row[0], "'"))
		if row[1] != "" {
			back, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(row[1], "'"))
		}
		if err != nil || string(back) != name {
			t.Errorf("%q is written %q, which reads as %q, %v", name, row, back, err)
		}
	})
}
