package plan

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

func TestTemporaryNameKeepsTheSlot(t *testing.T) {
	names := rapid.SliceOfN(rapid.SampledFrom([]byte("{}ab\x00")), 0, 8)
	for seed := range 2000 {
		name := names.Example(seed)
		if temporary := temporaryName(name); keyname.Slot(temporary) != keyname.Slot(name) {
			t.Fatalf("%q and %q are in different slots", name, temporary)
		}
	}
}
