package formats

import (
	"cmp"
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// CheckTable writes findings for a terminal, with the verdict first. It shows
// up to rows findings of each rule; with 0, more of errors than of warnings.
func CheckTable(w io.Writer, f *report.Findings, t Terminal, rows int) error {
	s := t.screen(w)
	if f.Keys == 0 {
		s.wrap("", boldWarn, view.NoKeys)
	}
	tone := boldBad
	if f.Passed {
		tone = boldGood
	}
	s.wrap("", tone, "Check "+view.Verdict(f))
	s.heading(view.CheckSubject(f), view.CheckScope(f))
	for _, group := range view.GroupFindings(f) {
		tone, limit := boldWarn, 5
		if f.Fails(group[0].Level) {
			tone, limit = boldBad, 20
		}
		s.findingGroup(group, tone, cmp.Or(max(rows, 0), limit))
	}
	return s.out.Flush()
}

func (s *screen) findingGroup(group view.FindingGroup, tone view.Tone, limit int) {
	const longestExample = 60
	s.gap()
	s.bullet(tone, group.Title()+gutter, group.Extent())
	shown, rest := group.Head(limit)
	table := &view.Table{NameTitle: "Family", Columns: []view.Column{view.KeysColumn, {Title: "Owner", Words: true}, {Title: "Library", Words: true, Drop: 1}}}
	for i := range shown {
		finding := &shown[i]
		note := finding.Problem
		if examples := view.Examples(finding, 2, func(name string) string { return text.Fit(name, longestExample) }); examples != "" {
			note += " See " + examples
		}
		table.Add(view.Place(finding), view.Count(finding.Keys), view.Text(finding.Owner), view.Text(finding.Library)).Note = note
	}
	s.table(table)
	if rest != "" {
		s.wrap(gutter, view.Muted, rest+"; --rows shows more")
	}
	s.paragraph(view.Paragraph{Lead: "To do", Tone: view.Accent, Text: text.Say(group.Advice())})
}
