package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

// LookupTable writes what was found under a name for a terminal.
func LookupTable(w io.Writer, l *report.Lookup, t Terminal) error {
	return t.screen(w).Document(view.Lookup(l))
}

// LookupJSON writes what was found under a name as one JSON document.
func LookupJSON(w io.Writer, l *report.Lookup) error {
	return writeJSON(w, l)
}
