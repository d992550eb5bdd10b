package view

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// BacklogColumns returns the columns that BacklogCells fill, and then others.
func BacklogColumns(others ...Column) []Column {
	return append([]Column{{Title: "Pending"}, {Title: "Lag"}, {Title: "Pending for", Drop: 1}, {Title: "Consumers", Drop: 3}, {Title: "Silent", Drop: 2}}, others...)
}

// BacklogAside says what those columns mean.
const BacklogAside = "pending is delivered but not acknowledged; lag is not yet delivered"

// BacklogCells returns how far a consumer group is behind, and then other cells.
func BacklogCells(b *report.Backlog, others ...Cell) []Cell {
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
