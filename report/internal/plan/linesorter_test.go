package plan

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/spool"
)

func TestLineSorterSortsEachWindowAndLosesNothing(t *testing.T) {
	var spools spool.Set
	s := &lineSorter{out: spools.New(1 << 20)}
	var want []string
	for i := range 3000 {
		db, slot, padding := i/2000, i*7919%100, 3000
		if i == 2500 {
			padding = sortWindow
		}
		want = append(want, fmt.Sprintf("%d %02d %04d %s\n", db, slot, i, strings.Repeat("x", padding)))
		s.add(db, []line{{uint32(slot), uint32(len(want[i]))}}, []byte(want[i]))
	}
	s.flush()
	text, err := io.ReadAll(s.out.Reader())
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Collect(strings.Lines(string(text)))
	if !slices.IsSorted(got[:sortWindow/len(want[0])]) {
		t.Error("the first window is not in the order of slots")
	}
	slices.Sort(want)
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("got %d lines that differ from the %d added", len(got), len(want))
	}
	if err := spools.Close(); err != nil {
		t.Error(err)
	}
}
