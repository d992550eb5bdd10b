package keys

import (
	"cmp"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A textHead keeps the start of a text that arrives in pieces: far more than an excerpt, since it may be compressed.
type textHead struct {
	head   []byte
	length int64
}

func (t *textHead) reset() {
	t.head, t.length = t.head[:0], 0
}

func (t *textHead) add(piece []byte) {
	t.head = append(t.head, piece[:min(len(piece), values.MaxHeldBytes-len(t.head))]...)
	t.length += int64(len(piece))
}

func (t *textHead) excerpt() report.Excerpt {
	head := shown(t.head)
	e := report.Excerpt{Length: t.length, Truncated: t.length > int64(len(head))}
	if e.Text = textOf(head, e.Truncated); e.Text == "" {
		e.Text, e.Base64 = scan.Spell(head)
	}
	switch format := values.Format(head, t.length); format {
	case report.FormatText, report.FormatInteger:
	case report.FormatJSON:
		e.Format = format
	default:
		compression, inside := values.Uncompress(t.head, report.MaxExcerptBytes+1)
		e.Format, e.Uncompressed = cmp.Or(compression, format), textOf(shown(inside), len(inside) > report.MaxExcerptBytes)
		e.UncompressedTruncated = e.Uncompressed != "" && len(inside) > report.MaxExcerptBytes
	}
	return e
}

func shown(text []byte) []byte { return text[:min(len(text), report.MaxExcerptBytes)] }

// textOf returns head if it is UTF-8, and else "". A cut inside a character must not make text look binary.
func textOf(head []byte, isCut bool) string {
	for spare := 0; spare == 0 || isCut && spare < utf8.UTFMax; spare++ {
		if text := head[:len(head)-spare]; utf8.Valid(text) {
			return string(text)
		}
	}
	return ""
}

func excerptOf(text []byte) report.Excerpt {
	return (&textHead{text, int64(len(text))}).excerpt()
}
