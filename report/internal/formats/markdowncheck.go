package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// CheckMarkdown writes findings in at most 30,000 bytes.
func CheckMarkdown(w io.Writer, f *report.Findings) error {
	const mostBytes, mostRows = 30_000, 25
	const longestScope = 120 // keeps a long selection from crowding out the findings
	groups := view.GroupFindings(f)
	_, err := io.WriteString(w, view.WithinBytes(mostBytes, mostRows, func(rows int) string {
		var t markdownText
		t.add("## rdblens check " + view.Verdict(f))
		t.add(code(view.CheckSubject(f)) + ": " + prose(text.Clip(view.CheckScope(f), longestScope)) + ".")
		for _, warning := range insight.First(f.Warnings, rows) {
			t.add("> " + prose(warning.Message))
		}
		for _, group := range groups {
			t.findingGroup(group, rows)
		}
		return t.String()
	}))
	return err
}

func (t *markdownText) findingGroup(group view.FindingGroup, limit int) {
	t.add("### " + group.Title())
	advice := prose(group.Advice())
	if extent := group.Extent(); extent != "" {
		advice = extent + ". " + advice
	}
	t.add(advice)
	shown, rest := group.Head(limit)
	var rows [][]string
	for i := range shown {
		finding := &shown[i]
		rows = append(rows, []string{
			code(view.Place(finding)), prose(finding.Owner), prose(finding.Library),
			prose(finding.Problem), view.Examples(finding, 2, code),
		})
	}
	t.grid([]view.Column{
		{Title: "Family", Words: true}, {Title: "Owner", Words: true}, {Title: "Library", Words: true},
		{Title: "Problem", Words: true}, {Title: "Examples", Words: true},
	}, rows)
	if rest != "" {
		t.add(rest + ".")
	}
}
