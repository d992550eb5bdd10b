package formats

import (
	"cmp"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// longestName keeps a table readable, and a document small enough for a comment.
const longestName = 120

// code shows a name as a code span, inside which no markup, link or
// mention is live. It is safe in a table cell and in a sentence.
func code(name string) string {
	return "`" + cmp.Or(codeEscaper.Replace(text.Clip(name, longestName)), text.EmptyName) + "`"
}

// Renderers disagree on \| inside a span in a table, so a pipe becomes a byte escape, as a backtick does.
var codeEscaper = strings.NewReplacer("`", `\x60`, "|", `\x7c`)

// prose makes words inert, for when they may quote a name or come from a saved report.
func prose(words string) string {
	return proseEscaper.Replace(text.Printable(words))
}

// A word joiner, which is invisible, breaks mentions, references and bare links.
var proseEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
	"@", "@&#8288;", "#", `\#&#8288;`, "://", ":&#8288;//", "www.", "www&#8288;.",
)

func sentence(p text.Phrase) string {
	var inert strings.Builder
	for _, f := range p {
		if f.Code {
			inert.WriteString(code(f.Text))
		} else {
			inert.WriteString(prose(f.Text))
		}
	}
	return inert.String()
}
