package formats

import (
	"io"

	"github.com/rdblens/rdblens/report"
)

// CheckTable writes the findings for a terminal, with the verdict first. It shows
// up to rows findings of each rule; with 0, more of errors than of warnings.
func CheckTable(w io.Writer, f *report.Findings, t Terminal, rows int) error {
	return t.screen(w).Check(f, rows)
}

// CheckJSON writes every finding.
func CheckJSON(w io.Writer, f *report.Findings) error {
	return writeJSON(w, f)
}

// CheckSlack writes the body of a request to a Slack incoming webhook.
func CheckSlack(w io.Writer, f *report.Findings) error {
	return writeJSON(w, slack(f))
}

// CheckWeCom writes the body of a request to a WeCom group robot.
func CheckWeCom(w io.Writer, f *report.Findings) error {
	return writeJSON(w, weCom(f))
}

// CheckPrometheus writes the findings as gauges. The policy bounds their number, whatever the keys are.
func CheckPrometheus(w io.Writer, f *report.Findings) error {
	return Metrics{}.Check(w, f)
}
