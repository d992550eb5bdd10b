//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// soughtText is in one key of the mixed dump.
const soughtText = "user10000042@example.com"

// targets measures the work that must keep within some multiple of other work.
func (b *bench) targets(dumps []dump) (string, error) {
	few, fewErr := b.writePolicy(2)
	many, manyErr := b.writePolicy(2000)
	if err := errors.Join(fewErr, manyErr); err != nil {
		return "", err
	}
	t := newTable("Targets beside our own work", "Work", "Dump", "Time", "Peak memory", "Beside", "Ratio", "At most")
	for _, name := range []string{"mixed", "tiny"} {
		path := named(dumps, name).path
		run := func(words ...string) contestant {
			return program(slices.Concat([]string{b.rdblens}, words, []string{path})...)
		}
		report := b.report(path)
		bothReports := func() (int64, error) {
			_, first := report()
			_, second := report()
			return 0, errors.Join(first, second)
		}
		for _, c := range []struct {
			work, dumps, beside, most string
			measured, yardstick       contestant
		}{
			{"the report with no assembly", "mixed", "with it", "1.3×", program(b.portable, "report", "-f", "json", path), report},
			{"`advise`", "mixed", "the report", "2.5×", run("advise", "-f", "json"), report},
			{"`keys --contains`", "mixed", "the report", "3×", run("keys", "--contains", soughtText), report},
			{"`diff --keys`", "mixed", "both reports", "4×", run("diff", "--keys", path), bothReports},
			{"`plan expire`", "tiny", "the report", "3×", run("plan", "expire", "--ttl", "1d", "--no-ttl"), report},
			{"`check` with 2,000 families", "mixed tiny", "with 2", "2×", run("check", "--policy", many), run("check", "--policy", few)},
		} {
			if !strings.Contains(c.dumps, name) {
				continue
			}
			r, err := b.race(c.measured, c.yardstick)
			if err != nil {
				return "", err
			}
			t.row(c.work, name, r[0].time(), r[0].memory(), c.beside, times(r[0].over(r[1])), c.most)
		}
	}
	return t.String(), nil
}

// writePolicy writes families that start as the dumps' names do, or with a wildcard. Only the last takes keys.
func (b *bench) writePolicy(families int) (path string, err error) {
	forms := []string{"user:*:part%d", "*:*:part%d", "user%d:**", "session:%d-*"}
	var text strings.Builder
	text.WriteString("families:\n")
	for i := range families - 1 {
		fmt.Fprintf(&text, "  - {pattern: '%s', owner: team%d, max_memory: 1gb}\n", fmt.Sprintf(forms[i%len(forms)], i), i%50)
	}
	text.WriteString("  - {pattern: 'user:*:*'}\n")
	path = filepath.Join(b.scratch, fmt.Sprint("policy-", families, ".yaml"))
	return path, os.WriteFile(path, []byte(text.String()), 0o666)
}
