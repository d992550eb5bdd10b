package formats

import (
	"bytes"
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A Terminal describes where text for people is shown.
type Terminal struct {
	Width int  // in columns; with 0, as for a pipe, no name is cut
	Color bool // use ANSI styles
}

func (t Terminal) screen(w io.Writer) *screen {
	return newScreen(w, t.Width, t.Color)
}

// TableOptions choose how much Table shows.
type TableOptions struct {
	Rows int  // of each list; with 0, the whole report fits about two screens
	Tree bool // show the prefix tree in place of the list of families
}

// Table writes the report for a terminal, with what matters most at the top.
func Table(w io.Writer, r *report.Report, t Terminal, o TableOptions) error {
	return t.screen(w).Document(view.ReportForTerminal(r, o.Rows, o.Tree))
}

// JSON writes the report in its stored form, which report.Decode reads back.
// It writes nothing if that would be over [report.MaxSavedBytes].
func JSON(w io.Writer, r *report.Report) error {
	var document bytes.Buffer
	if err := writeJSON(&document, r); err != nil {
		return err
	}
	if document.Len() > report.MaxSavedBytes {
		return report.ErrTooLarge
	}
	_, err := document.WriteTo(w)
	return err
}

// Markdown writes the report for a ticket, a wiki or a pull request.
func Markdown(w io.Writer, r *report.Report) error {
	return writeMarkdown(w, view.ReportForMarkdown(r))
}

// HTML writes the report as one page of under 3 MB that loads nothing.
// All but the treemap can be read without JavaScript.
func HTML(w io.Writer, r *report.Report) error {
	return writePage(w, func(rows int) *view.Document { return view.ReportForPage(r, rows) })
}

// Prometheus writes the report as gauges in Prometheus's text format.
//
// No series is named after a top key: those change from night to night.
func Prometheus(w io.Writer, r *report.Report) error {
	return Metrics{}.Report(w, r)
}
