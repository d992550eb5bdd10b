package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// TrendTable writes the trend for a terminal, with at most rows rows in each list, or 10 if rows is 0.
func TrendTable(w io.Writer, trend *report.Trend, t Terminal, rows int) error {
	return t.screen(w).Document(view.TrendForText(trend, rows))
}

// TrendMarkdown writes the trend for a ticket or a wiki. rows is as for TrendTable.
func TrendMarkdown(w io.Writer, t *report.Trend, rows int) error {
	return writeMarkdown(w, view.TrendForText(t, rows))
}

// TrendHTML writes the trend as one page of under 3 MB that loads nothing, with a chart that needs no JavaScript.
func TrendHTML(w io.Writer, t *report.Trend) error {
	return writePage(w, func(rows int) *view.Document { return view.TrendForPage(t, rows) })
}

// TrendJSON writes the whole trend.
func TrendJSON(w io.Writer, t *report.Trend) error {
	return writeJSON(w, t)
}
