//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rdblens/rdblens/report"
)

const nightsInAYear = 365

// trends measures a year of nightly reports, of ordinary data and of names that make many families.
func (b *bench) trends(dumps []dump) (string, error) {
	t := newTable("`trend -f html` on a year of reports", "Reports of", "Families in each", "Size of all", "Time", "Peak memory, of 96 MiB")
	for _, name := range []string{"mixed", "wild"} {
		text, err := exec.Command(b.rdblens, "report", "-f", "json", named(dumps, name).path).Output()
		if err != nil {
			return "", err
		}
		saved, err := report.Decode(bytes.NewReader(text))
		if err != nil {
			return "", err
		}
		folder := filepath.Join(b.scratch, "year-"+name)
		if err := writeYear(folder, saved); err != nil {
			return "", err
		}
		r, err := b.race(program(b.rdblens, "trend", "-f", "html", folder))
		if err != nil {
			return "", err
		}
		t.row(name, fmt.Sprint(len(saved.Families)), fmt.Sprintf("%d MB", nightsInAYear*len(text)/1e6), r[0].time(), r[0].memory())
	}
	return t.String(), nil
}

// writeYear gives the smallest family a new name each night, so that no two nights can be aligned by their names alone.
func writeYear(folder string, saved *report.Report) error {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for night := range nightsInAYear {
		saved.Sources[0].SavedAt = new(saved.Sources[0].SavedAt.AddDate(0, 0, 1))
		saved.Families[len(saved.Families)-1].Pattern = report.Pattern(fmt.Sprintf("night:%d:lock", night))
		text, err := json.MarshalIndent(saved, "", "  ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.json", night)), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
