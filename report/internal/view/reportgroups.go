package view

import (
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

func (b *reportBuilder) consumerGroups() Section {
	t := &Table{NameTitle: "Group on stream", Code: true, Columns: BacklogColumns()}
	for _, g := range insight.First(b.StreamGroups, b.few) {
		row := t.Add(string(g.Group)+" on "+text.KeyName(g.KeyRow()), BacklogCells(&g.Backlog)...)
		row.Command = b.commands.Show(g.KeyRow())
		if g.IsStuck() {
			row.Tone = Warn
		}
	}
	return t.Section("Consumer groups", BacklogAside)
}
