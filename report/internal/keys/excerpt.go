package keys

import (
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A textHead keeps the start of a text that arrives in pieces.
type textHead struct {
	head   []byte
	length int64
}

func (t *textHead) reset() {
	t.head, t.length = t.head[:0], 0
}

func (t *textHead) add(piece []byte) {
	t.head = append(t.head, piece[:min(len(piece), report.MaxExcerptBytes-len(t.head))]...)
	t.length += int64(len(piece))
}

func (t *textHead) excerpt() report.Excerpt {
	excerpt := report.Excerpt{Length: t.length, Truncated: t.length > int64(len(t.head))}
	if format := values.Format(t.head, t.length); format != report.FormatText && format != report.FormatInteger {
		excerpt.Format = format
	}
	// A cut inside a character must not make text look binary.
	for spare := range utf8.UTFMax {
		text := t.head[:len(t.head)-spare]
		if utf8.Valid(text) {
			excerpt.Text = string(text)
			return excerpt
		}
		if !excerpt.Truncated {
			break
		}
	}
	excerpt.Text, excerpt.Base64 = scan.Spell(t.head)
	return excerpt
}

func excerptOf(text []byte) report.Excerpt {
	var t textHead
	t.add(text)
	return t.excerpt()
}
