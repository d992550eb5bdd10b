package export

import (
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

func TestIDTableFindsOnlyItsRows(t *testing.T) {
	const rows = 100_000 // more than it holds in memory
	var set spool.Set
	t.Cleanup(func() { _ = set.Close() })
	table := newIDTable(&set, 1)
	for i := range uint64(rows) {
		table.add(parser.StreamID{Ms: 1 + i/3, Seq: i % 3 * 2}, int64(i))
	}
	for ms := range uint64(rows/3 + 3) {
		for seq := range uint64(6) {
			want := int64((ms-1)*3 + seq/2)
			row, found := table.find(parser.StreamID{Ms: ms, Seq: seq})
			if found != (ms > 0 && seq%2 == 0 && want < rows) || found && row.number(0) != want {
				t.Fatalf("%d-%d: found is %v", ms, seq, found)
			}
		}
	}
}
