//go:build integration

package formats

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestPromtoolAcceptsTheReport(t *testing.T) {
	for _, r := range []*report.Report{reportOn(), clusterReport(), hostileReport()} {
		check := exec.CommandContext(t.Context(), "promtool", "check", "metrics")
		check.Stdin = strings.NewReader(rendered(t, Metrics{}.Report, r))
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}
