package dataset

import (
	"context"
	"errors"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
)

// FindBaseline lists the inputs of an earlier state of d. The result is nil if path is empty.
func (d *Set) FindBaseline(path string) (*Set, error) {
	if path == "" {
		return nil, nil
	}
	if path == input.Stdin && slices.Contains(d.Paths(), input.Stdin) {
		return nil, console.Usagef("standard input can be only one side of a comparison")
	}
	request := d.Request
	request.Cluster = 0 // a comparison has no use for it
	return Find(d.env, []string{path}, request)
}

// PathsWith lists the files that d and its baseline read. The baseline may be nil.
func (d *Set) PathsWith(baseline *Set) []string {
	if baseline == nil {
		return d.Paths()
	}
	return slices.Concat(d.Paths(), baseline.Paths())
}

// GatherBaseline returns the report on an earlier state. Dumps are analysed with
// d's options. Saved reports keep their own settings, which the comparison then checks.
func (d *Set) GatherBaseline(ctx context.Context) (*report.Report, error) {
	saved, err := d.survey(false)
	if err != nil {
		return nil, err
	}
	if saved != nil && !slices.ContainsFunc(d.shards, func(s *shard) bool { return s.settings == nil }) {
		d.Options = analyze.OptionsOf(*saved)
	}
	d.Given, d.MayLackRows = func(string) bool { return true }, true
	return d.Gather(ctx, false)
}

// SetBaseline notes in r what each figure was in d.
func (d *Set) SetBaseline(ctx context.Context, r *report.Report, name string) error {
	adoptSettings(&d.Options, &r.Settings, func(string) bool { return false })
	d.Advise = false
	before, err := d.GatherBaseline(ctx)
	if err != nil {
		return err
	}
	return explainComparison(analyze.SetBaseline(r, before, name))
}

// Diff compares two states. A side of dumps is analysed with the settings of a saved report on the other.
func Diff(ctx context.Context, earlier, later *Set) (*report.Diff, error) {
	sides := [...]*Set{earlier, later}
	var saved [len(sides)]*report.Settings
	for i, side := range sides {
		var err error
		saved[i], err = side.survey(false)
		if err != nil {
			return nil, err
		}
	}
	compare := analyze.Diff
	switch {
	case later.Redact:
		compare = analyze.RedactedDiff
	case later.Mask:
		compare = analyze.MaskedDiff
	}
	var reports [len(sides)]*report.Report
	for i, side := range sides {
		// Names are hidden after the comparison, unless a saved report has lost them already.
		side.Mask = side.Mask && slices.ContainsFunc(saved[:], func(s *report.Settings) bool { return s != nil && s.Masked })
		side.Redact = side.Redact && slices.ContainsFunc(saved[:], func(s *report.Settings) bool { return s != nil && s.Redacted })
		if other := saved[1-i]; saved[i] == nil && other != nil {
			adoptSettings(&side.Options, other, side.Given)
		}
		side.MayLackRows = true
		var err error
		reports[i], err = side.Gather(ctx, false)
		if err != nil {
			return nil, err
		}
	}
	if earlier.missingRow != nil && later.missingRow != nil {
		return nil, later.missingRow
	}
	d, err := compare(reports[0], reports[1])
	return d, explainComparison(err)
}

// explainComparison makes a refusal to compare two reports a matter of usage.
func explainComparison(err error) error {
	if errors.Is(err, analyze.ErrIncompatible) {
		return console.Advise(console.Usagef("%w", err), "Give both sides the same flags, or compare the dumps themselves.")
	}
	return err
}
