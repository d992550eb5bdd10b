package formats

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

// markupName tries every way there is to mention, link or break out.
const markupName = "`<!channel> <@all> @here [x](https://a.example) <b>|*_~&\n\n# \x1b[2J]]>"

// manyFindings breaks every rule at both levels, perGroup times, with name in every place that can hold one.
func manyFindings(perGroup int, name string) *report.Findings {
	f := &report.Findings{Keys: 20_000_000, Sources: []report.CheckedSource{{Name: name}}, Filters: []string{name}, Owner: name}
	for _, level := range []report.Level{report.LevelError, report.LevelWarning} {
		for rule := range 12 {
			for i := range perGroup {
				f.Findings = append(f.Findings, report.Finding{
					Rule: fmt.Sprint("big-collection", rule), Level: level, Owner: name, Pattern: report.Pattern(fmt.Sprint(name, i)), Keys: 20_000_000,
					Examples: []report.Key{{KeyName: report.KeyName{Key: name}, Type: "hash"}, {KeyName: report.KeyName{Key: name}, Type: "string"}},
					Problem:  "20,000,000 collections are too big.", Advice: strings.Repeat("Split it. ", 11),
				})
			}
		}
	}
	return f
}

func renderFindings(t *testing.T, write func(io.Writer, *report.Findings) error, f *report.Findings) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text, f); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// chatTexts returns the sections of the Slack message, and the content of the WeCom one.
func chatTexts(t *testing.T, f *report.Findings) (slack []string, weCom string) {
	t.Helper()
	var payload struct {
		Blocks   []struct{ Text struct{ Text string } }
		Markdown struct{ Content string }
	}
	for _, write := range []func(io.Writer, *report.Findings) error{CheckSlack, CheckWeCom} {
		if err := json.Unmarshal([]byte(renderFindings(t, write, f)), &payload); err != nil {
			t.Fatal(err)
		}
	}
	for _, block := range payload.Blocks {
		slack = append(slack, block.Text.Text)
	}
	return slack, payload.Markdown.Content
}

func TestMessagesFitTheirServices(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("𠮷", 200), strings.Repeat("<@", 100)} {
		f := manyFindings(11, name)
		slack, weCom := chatTexts(t, f)
		if len(slack) > 50 || len(weCom) > 4096 || !strings.Contains(weCom, "132 errors") {
			t.Errorf("%d Slack blocks, and %d bytes for WeCom", len(slack), len(weCom))
		}
		for _, section := range slack {
			if section == "" || len(section) > 3000 {
				t.Errorf("a Slack section has %d bytes", len(section))
			}
		}
		if n := len(renderFindings(t, CheckMarkdown, f)); n > 30_000 {
			t.Errorf("the Markdown has %d bytes", n)
		}
	}
}

func TestNamesCannotMentionOrLinkInChat(t *testing.T) {
	f := manyFindings(1, markupName)
	f.Findings = f.Findings[:1]
	slack, weCom := chatTexts(t, f)
	live := regexp.MustCompile(`[<>@&\x1b]|\]\(|(?m)^#`)
	for _, text := range append(slack, weCom) {
		if live.MatchString(text) || !strings.Contains(text, "!channel") {
			t.Errorf("got %q", text)
		}
		for line := range strings.Lines(text) {
			if strings.Count(line, "`")%2 != 0 {
				t.Errorf("a code span is left open in %q", line)
			}
		}
	}
}

func TestNamesStayTextInMarkdownFindings(t *testing.T) {
	text := renderFindings(t, CheckMarkdown, manyFindings(1, markupName))
	prose := regexp.MustCompile("\\\\.|`[^`\n]*`").ReplaceAllString(text, "")
	if live := regexp.MustCompile("[<`\x1b]|@\\w|://|\\]\\(|(?m)^# ").FindString(prose); live != "" {
		t.Errorf("%q is live in %s", live, text)
	}
}

func TestJUnitFailsWhatTheCheckFails(t *testing.T) {
	f := manyFindings(1, markupName+"\uffff")
	f.Rules = []string{"big-collection0", "min-keys"}
	for strict, want := range map[bool]int{false: 12, true: 24} {
		f.Strict = strict
		var suites struct {
			Tests    int        `xml:"tests,attr"`
			Failures int        `xml:"failures,attr"`
			Failed   []struct{} `xml:"testsuite>testcase>failure"`
		}
		err := xml.Unmarshal([]byte(renderFindings(t, CheckJUnit, f)), &suites)
		if err != nil || suites.Tests != 25 || suites.Failures != want || len(suites.Failed) != want {
			t.Errorf("strict %v: got %+v, %v", strict, suites, err)
		}
	}
}

func TestCheckSeriesDoNotGrowWithTheKeys(t *testing.T) {
	series := func(perGroup int) int {
		return strings.Count(renderFindings(t, Metrics{}.Check, manyFindings(perGroup, "a")), "\n")
	}
	if some, many := series(20), series(200); some != many {
		t.Errorf("%d lines became %d", some, many)
	}
}
