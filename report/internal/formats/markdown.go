package formats

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A markdownText is paragraphs whose content is already inert.
type markdownText []string

// add appends a paragraph of lines, unless it is empty.
func (t *markdownText) add(lines ...string) {
	if paragraph := strings.Join(lines, "\n"); paragraph != "" {
		*t = append(*t, paragraph)
	}
}

func (t markdownText) String() string { return strings.Join(t, "\n\n") + "\n" }

// Markdown writes a document for a ticket, a wiki or a pull request.
func Markdown(w io.Writer, d *view.Document) error {
	var t markdownText
	if d.Kind == "" {
		t.add("# " + sentence(d.Title))
	} else {
		t.add("# " + d.Kind + ": " + sentence(d.Title))
	}
	t.add(prose(strings.Join(d.Origin, " · ")))
	opening := factLines(d.Facts)
	for _, warning := range d.Warnings {
		opening = append(opening, "- **Warning:** "+sentence(warning))
	}
	t.add(opening...)
	for _, notice := range d.Notices {
		t.add("> " + note(notice))
		if notice.Command != "" {
			t.add(codeBlock(view.Commands{notice.Command}))
		}
	}
	if s := d.Summary; len(s.Details) > 0 {
		t.add("**" + prose(s.Headline) + "**, with " + prose(strings.Join(s.Details, " and ")) + ".")
	} else if s.Headline != "" {
		t.add("**" + prose(s.Headline) + ".**")
	}
	t.add(sentence(d.Summary.Lead))
	t.block(d.Findings)
	for _, section := range d.Sections {
		t.add("## " + prose(section.Title))
		if section.Aside != "" {
			t.add(prose(text.Capitalized(section.Aside)) + ".")
		}
		for _, block := range section.Blocks {
			t.block(block)
		}
	}
	t.about(d)
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *markdownText) about(d *view.Document) {
	var lines []string
	for _, about := range d.About {
		lines = append(lines, "- "+prose(about))
	}
	for _, caveat := range d.Caveats {
		lines = append(lines, "- "+sentence(caveat))
	}
	if len(lines) > 0 {
		t.add("## About these figures")
		t.add(lines...)
	}
}

func (t *markdownText) block(block view.Block) {
	switch block := block.(type) {
	case *view.Table:
		t.table(block)
	case view.Paragraph:
		if block.Lead == "" {
			t.add(sentence(block.Text))
		} else {
			t.add("**" + prose(block.Lead) + ":** " + sentence(block.Text))
		}
	case view.Notes:
		var lines []string
		for _, n := range block {
			lines = append(lines, "- "+note(n))
		}
		t.add(lines...)
	case view.Facts:
		t.add(factLines(block)...)
	case view.Commands:
		t.add(codeBlock(block))
	}
}

func note(n view.Note) string {
	if n.Headline == "" {
		return sentence(n.Detail)
	}
	return "**" + prose(n.Headline) + ".** " + sentence(n.Detail)
}

func factLines(facts view.Facts) (lines []string) {
	for _, fact := range facts {
		lines = append(lines, "- "+prose(fact.Label)+": "+sentence(fact.Text))
	}
	return lines
}

// codeBlock fences commands with more backticks than any of them has in a row.
func codeBlock(commands view.Commands) string {
	fence, body := "```", commands.String()
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return fence + "\n" + body + "\n" + fence
}

// table writes the figures and then the name, as on a terminal. The rows' notes follow as a list.
func (t *markdownText) table(table *view.Table) {
	var rows [][]string
	var notes []string
	for _, row := range table.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, prose(text.Clip(cell.Text, view.LongestCell)))
		}
		name := prose(text.Clip(row.Name, longestName))
		if table.Code && !row.Remainder {
			name = code(row.Name)
		}
		if row.Note != "" {
			notes = append(notes, "- "+name+": "+prose(row.Note))
		}
		if row.Big {
			name += " **big**"
		}
		rows = append(rows, append(cells, name))
	}
	t.grid(append(slices.Clip(table.Columns), view.Column{Title: table.NameTitle, Words: true}), rows)
	t.add(notes...)
}

// grid writes cells that are inert already, but for a column in which all are empty.
func (t *markdownText) grid(columns []view.Column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := slices.Repeat([]string{"|"}, 2+len(rows))
	for i, c := range columns {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		rule := " --: |"
		if c.Words {
			rule = " :-- |"
		}
		lines[0] += " " + prose(c.Title) + " |"
		lines[1] += rule
		for at, row := range rows {
			lines[2+at] += " " + row[i] + " |"
		}
	}
	t.add(lines...)
}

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
