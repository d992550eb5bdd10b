package formats

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

type testSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suite testSuite `xml:"testsuite"`
}

type testSuite struct {
	counts
	Cases []testCase `xml:"testcase"`
}

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type testCase struct {
	Class   string    `xml:"classname,attr"`
	Name    string    `xml:"name,attr"`
	Failure *failure  `xml:"failure"`
	Skipped *struct{} `xml:"skipped"`
	Output  string    `xml:"system-out,omitempty"`
}

type failure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// CheckJUnit writes a test case for each finding, and one for each rule without
// any. A warning that does not fail the check is a case that passes, with its text as output.
func CheckJUnit(w io.Writer, f *report.Findings) error {
	suite := testSuite{counts: counts{Name: "rdblens check"}}
	if f.Keys == 0 {
		suite.Cases = append(suite.Cases, testCase{Class: "rdblens.keys", Name: view.NoKeys, Skipped: new(struct{})})
	}
	for i := range f.Findings {
		finding := &f.Findings[i]
		c := testCase{Class: "rdblens." + finding.Rule, Name: finding.Rule + " " + text.Printable(view.Place(finding))}
		if f.Fails(finding.Level) {
			c.Failure = &failure{string(finding.Level), text.Printable(finding.Problem), details(finding)}
			suite.Failures++
		} else {
			c.Output = details(finding)
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, rule := range f.Rules {
		if !slices.ContainsFunc(f.Findings, func(finding report.Finding) bool { return finding.Rule == rule }) {
			suite.Cases = append(suite.Cases, testCase{Class: "rdblens." + rule, Name: rule})
		}
	}
	suite.Tests = len(suite.Cases)

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(testSuites{counts: suite.counts, Suite: suite}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func details(finding *report.Finding) string {
	const mostExamples, longestExample = 10, 200
	lines := []string{string(finding.Level) + ": " + text.Printable(finding.Message)}
	if finding.Library != "" {
		lines = append(lines, "Library: "+finding.Library)
	}
	clip := func(name string) string { return text.Clip(name, longestExample) }
	if examples := view.Examples(finding, mostExamples, clip); examples != "" {
		lines = append(lines, "Examples: "+examples)
	}
	return strings.Join(lines, "\n")
}
