package view

import (
	"os"
	"slices"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
)

func shopReport(t *testing.T) *report.Report {
	t.Helper()
	dump, err := os.Open("../../../testdata/shop.rdb")
	if err != nil {
		t.Fatal(err)
	}
	defer dump.Close()
	options := analyze.DefaultOptions()
	options.Cluster = 40
	analysis, err := analyze.New(options)
	if err != nil {
		t.Fatal(err)
	}
	scan, err := analyze.Open(analyze.Dump{Name: dump.Name(), Src: dump}, &options)
	if err == nil {
		err = analysis.Read(t.Context(), scan)
	}
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Report()
}

func TestRowsAndTheirRemainderHoldAllTheMemory(t *testing.T) {
	r := shopReport(t)
	whole := []string{"On 40 shards", "Families", "Largest keys", "Types", "Encodings", "Time to live", "Key sizes"}
	for _, d := range []*Document{ReportForTerminal(r, 2, false), ReportForMarkdown(r), ReportForPage(r, 5)} {
		for _, title := range whole {
			var memory int64
			for _, row := range d.Sections[slices.IndexFunc(d.Sections, func(s Section) bool { return s.Title == title })].Table().Rows {
				memory += row.Cells[0].Value
			}
			if memory != r.Totals.MemoryBytes {
				t.Errorf("%s adds up to %d bytes, not %d", title, memory, r.Totals.MemoryBytes)
			}
		}
	}
}

func TestEachNodeOfAPrunedMapIsTheSumOfItsChildren(t *testing.T) {
	var visit func(node *Treemap)
	visit = func(node *Treemap) {
		var memory, keys int64
		for _, child := range node.Children {
			memory, keys = memory+child.Sums.Memory, keys+child.Sums.Keys
			visit(child)
		}
		if len(node.Children) > 0 && (memory != node.Sums.Memory || keys != node.Sums.Keys) {
			t.Errorf("%s has %+v, and its children %d bytes in %d keys", node.Name, node.Sums, memory, keys)
		}
	}
	r := shopReport(t)
	for _, rows := range []int{1, 4, 100} {
		d := ReportForPage(r, rows)
		visit(d.Sections[slices.IndexFunc(d.Sections, func(s Section) bool { return s.Link == "Map" })].Blocks[0].(*Treemap))
	}
}
