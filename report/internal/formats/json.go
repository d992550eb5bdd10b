package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"
)

// writeJSON writes one indented document and a newline.
func writeJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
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
