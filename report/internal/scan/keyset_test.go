package scan

import (
	"strconv"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

func TestKeySetHasOnlyItsKeys(t *testing.T) {
	for _, size := range []int{0, 1, 16, 17, keySetMemory/hashBytes + 5000} {
		set := NewKeySet()
		for i := range size {
			set.Add([]int{0, 3, AnyDB}[i%3], strconv.AppendInt(nil, int64(i), 10))
			set.Add(0, []byte("0"))
		}
		if err := set.Finish(); err != nil {
			t.Fatal(err)
		}
		for i := range size + 1000 {
			k := &Key{Entry: &parser.Entry{DB: i % 2 * 3, Key: strconv.AppendInt(nil, int64(i), 10)}}
			if want := i < size && (i%3 == 2 || i%3 == i%2); set.Has(k) != want {
				t.Fatalf("among %d keys, %s of database %d: want %t", size, k.Key, k.DB, want)
			}
		}
	}
}
