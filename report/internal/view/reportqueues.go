package view

import (
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

func (b *reportBuilder) queues() Section {
	t := &Table{NameTitle: "Key", Code: true, Columns: []Column{{Title: "Waiting"}, {Title: "Oldest"}, {Title: "Memory", Drop: 1}}}
	for _, q := range insight.First(b.Queues, b.families) {
		row := t.Add(text.KeyName(q.KeyRow()), Count(q.Waiting), span(q.OldestSeconds), Bytes(q.MemoryBytes))
		row.Command = b.commands.Show(q.KeyRow())
		if insight.IsBehind(&q) {
			row.Tone = Warn
		}
	}
	return t.Section("Queues", "jobs that have yet to run, judged by what the elements look like")
}
