package scan

import (
	"testing"

	"github.com/rdblens/rdblens/parser"
)

func TestIndexOfALongStream(t *testing.T) {
	idOf := func(i int64) parser.StreamID { return parser.StreamID{Ms: 1000 + uint64(i/7), Seq: uint64(i % 7)} }
	for _, entries := range []int64{1, 500, maxRuns, 10 * maxRuns} {
		var x entryIndex
		for i := range entries {
			x.add(idOf(i), 1)
		}
		for i := int64(0); i < entries; i += 1 + entries/997 {
			want := entries - 1 - i
			got, exact := x.after(idOf(i), idOf(entries-1))
			if off := max(got-want, want-got); exact && off > 0 || !exact && entries <= maxRuns || off > 2*entries/maxRuns {
				t.Fatalf("after entry %d of %d: got %d, exact %t", i, entries, got, exact)
			}
		}
		if len(x.runs) > maxRuns {
			t.Errorf("%d entries took %d runs", entries, len(x.runs))
		}
	}
}
