package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// DiffTable writes the diff for a terminal, with at most rows names in each list, or 15 if rows is 0.
func DiffTable(w io.Writer, d *report.Diff, t Terminal, rows int) error {
	return t.screen(w).Document(view.Diff(d, rows))
}

// DiffMarkdown writes the diff for a ticket or a pull request. rows is as for DiffTable.
func DiffMarkdown(w io.Writer, d *report.Diff, rows int) error {
	return writeMarkdown(w, view.Diff(d, rows))
}

// DiffJSON writes the whole diff, with its unchanged rows.
func DiffJSON(w io.Writer, d *report.Diff) error {
	return writeJSON(w, d)
}
