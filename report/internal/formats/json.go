// Package formats writes results in each output format: a [view.Document] for a terminal,
// as Markdown or as a page, and the values of package report as JSON, metrics or rows of keys.
// The same value always gives the same bytes.
//
// Names are arbitrary bytes, and a saved report may come from anywhere. Every
// format keeps them as text: none can steer a terminal, run in a page, mention
// a user or start a new metric.
package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
)

// JSON writes one indented document and a newline.
func JSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// SavedReport writes the JSON that [report.Decode] reads back, or nothing if that would be over [report.MaxSavedBytes].
func SavedReport(w io.Writer, r *report.Report) error {
	var document bytes.Buffer
	if err := JSON(&document, r); err != nil {
		return err
	}
	if document.Len() > report.MaxSavedBytes {
		return report.ErrTooLarge
	}
	_, err := document.WriteTo(w)
	return err
}

// A controlEscaper passes on a whole JSON document. It escapes the control characters that JSON lets through and a terminal would obey.
type controlEscaper struct{ io.Writer }

func (w controlEscaper) Write(document []byte) (int, error) {
	for rest := document; ; {
		at := bytes.IndexFunc(rest, func(r rune) bool { return '\x7f' <= r && r <= '\u009f' })
		if at < 0 {
			_, err := w.Writer.Write(rest)
			return len(document), err
		}
		r, size := utf8.DecodeRune(rest[at:])
		if _, err := fmt.Fprintf(w.Writer, `%s\u%04x`, rest[:at], r); err != nil {
			return 0, err
		}
		rest = rest[at+size:]
	}
}
