package view

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// backlogColumns returns the columns that backlogCells fill, and then others.
func backlogColumns(others ...Column) []Column {
	return append([]Column{{Title: "Pending"}, {Title: "Lag"}, {Title: "Pending for", Drop: 1}, {Title: "Consumers", Drop: 3}, {Title: "Silent", Drop: 2}}, others...)
}

// backlogAside says what those columns mean.
const backlogAside = "pending is delivered but not acknowledged; lag is not yet delivered"

// backlogCells returns how far a consumer group is behind, and then other cells.
func backlogCells(b *report.Backlog, others ...Cell) []Cell {
	lag := Count(b.Lag)
	if b.LagEstimated {
		lag.Text = "~" + lag.Text
	}
	return append([]Cell{Count(b.Pending), lag, span(b.OldestPendingSeconds), Count(b.ConsumerCount), span(b.SilentSeconds)}, others...)
}

// span is a cell with a length of time, which may not be known.
func span(seconds *int64) Cell {
	if seconds == nil {
		return Text("-")
	}
	return Cell{Text: text.Seconds(*seconds), Value: *seconds}
}

func (b *reportBuilder) consumerGroups() Section {
	t := &Table{NameTitle: "Group on stream", Code: true, Columns: backlogColumns()}
	for _, g := range insight.First(b.StreamGroups, b.few) {
		row := t.Add(string(g.Group)+" on "+text.KeyName(g.KeyRow()), backlogCells(&g.Backlog)...)
		row.Command = b.commands.Show(g.KeyRow())
		if g.IsStuck() {
			row.Tone = Warn
		}
	}
	return t.Section("Consumer groups", backlogAside)
}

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
