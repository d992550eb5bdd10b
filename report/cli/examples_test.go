//go:build unix

package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Every example whose only input is dump.rdb must find something in the sample.
func TestExamplesWorkOnTheSample(t *testing.T) {
	dump := filepath.Join(t.TempDir(), "dump.rdb")
	if _, stderr := runWith(t, nil, io.Discard, "sample", "--keys", "3000", "-o", dump); stderr != "" {
		t.Fatal(stderr)
	}
	examples := firstSteps
	for _, c := range commands() {
		examples = append(examples, c.examples...)
	}
	needsMore, foundNothing := regexp.MustCompile(`--policy|monday`), regexp.MustCompile(`(?im)^0$|no key\b|\b0 keys|nothing (worth|to)`)
	for _, e := range examples {
		line, _, _ := strings.Cut(e.line, " | ")
		if !strings.Contains(line+" ", " dump.rdb ") || needsMore.MatchString(line) {
			continue
		}
		t.Run(e.purpose, func(t *testing.T) {
			t.Parallel()
			shell := exec.CommandContext(t.Context(), "sh", "-c", line)
			shell.Dir = t.TempDir()
			if err := os.Symlink(dump, filepath.Join(shell.Dir, "dump.rdb")); err != nil {
				t.Fatal(err)
			}
			printed, err := shell.CombinedOutput()
			if err != nil && !strings.Contains(string(printed), "Check failed") {
				t.Fatalf("%s: %v: %.500s", line, err, printed)
			}
			if plan, err := os.ReadFile(filepath.Join(shell.Dir, "plan.sh")); err == nil {
				printed = append(printed, plan[:min(len(plan), 500)]...)
			}
			if len(printed) == 0 && !strings.Contains(line, " -o ") || foundNothing.Match(printed[:min(len(printed), 1000)]) {
				t.Errorf("%s printed %.500q", line, printed)
			}
		})
	}
}
