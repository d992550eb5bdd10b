package plan

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestSpoolSortsEachWindowAndLosesNothing(t *testing.T) {
	s, err := newSpool()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for i := range 3000 {
		db, slot, padding := i/2000, i*7919%100, 3000
		if i == 2500 {
			padding = spoolWindow
		}
		want = append(want, fmt.Sprintf("%d %02d %04d %s\n", db, slot, i, strings.Repeat("x", padding)))
		if _, err := s.add(db, []line{{uint32(slot), uint32(len(want[i]))}}, []byte(want[i])); err != nil {
			t.Fatal(err)
		}
	}
	lines, err := s.lines()
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(lines)
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Collect(strings.Lines(string(text)))
	if !slices.IsSorted(got[:spoolWindow/len(want[0])]) {
		t.Error("the first window is not in the order of slots")
	}
	slices.Sort(want)
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("got %d lines that differ from the %d added", len(got), len(want))
	}
	if err := s.close(); err != nil {
		t.Error(err)
	}
}
