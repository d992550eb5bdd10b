package dataset

import (
	"context"
	"errors"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/redact"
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
	request.Partial = false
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
	d.Stop = aof.Stop{} // which is for the later state
	saved, err := d.survey(false)
	if err != nil {
		return nil, err
	}
	if saved != nil && !slices.ContainsFunc(d.shards, func(s *shard) bool { return s.settings == nil }) {
		d.takeSettings(saved)
	}
	d.Given, d.MayLackRows = func(string) bool { return true }, true
	return d.Gather(ctx)
}

// takeSettings drops what the flags chose, for a set of saved reports that is to be shown as it was saved.
func (d *Set) takeSettings(saved *report.Settings) {
	d.Options = analyze.DefaultOptions()
	d.Adopt(saved, noFlagGiven)
}

func noFlagGiven(string) bool { return false }

// AsBaseline returns r with what each figure was in d, and the data set of both.
func (d *Set) AsBaseline(ctx context.Context, r *report.Report, name string) (*report.Report, redact.DataSet, error) {
	d.Adopt(&r.Settings, noFlagGiven)
	d.Advise = false
	before, err := d.GatherBaseline(ctx)
	if err != nil {
		return nil, redact.DataSet{}, err
	}
	if lost := redact.LevelOf(before.Settings); lost > max(d.Hide, redact.LevelOf(r.Settings)) {
		return nil, redact.DataSet{}, console.Advise(console.Usagef("%s hides its names, so a report beside it must hide them too", name),
			"Add %s, or give a baseline that has its names.", [...]string{redact.Mask: "--mask", redact.Redact: "--redact"}[lost])
	}
	before, r = redact.Alike(before, r)
	return r, redact.Of(before, r), explainComparison(compare.SetBaseline(r, before, name))
}

// Diff compares two states, and returns the data set of both. A side of dumps is analysed with the settings of a saved report on the other.
func Diff(ctx context.Context, earlier, later *Set) (*report.Diff, redact.DataSet, error) {
	shareStop(earlier, later)
	sides := [...]*Set{earlier, later}
	var saved [len(sides)]*report.Settings
	for i, side := range sides {
		var err error
		saved[i], err = side.survey(false)
		if err != nil {
			return nil, redact.DataSet{}, err
		}
	}
	later.ChooseAllocator(ctx)
	var reports [len(sides)]*report.Report
	for i, side := range sides {
		if other := saved[1-i]; saved[i] == nil && other != nil {
			side.Adopt(other, side.Given)
		}
		side.MayLackRows = true
		var err error
		reports[i], err = side.Gather(ctx)
		if err != nil {
			return nil, redact.DataSet{}, err
		}
	}
	if earlier.missingRow != nil && later.missingRow != nil {
		return nil, redact.DataSet{}, later.missingRow
	}
	d, err := compare.Diff(reports[0], reports[1])
	return d, redact.Of(reports[:]...), explainComparison(err)
}

// explainComparison makes a refusal to compare two reports a matter of usage.
func explainComparison(err error) error {
	if errors.Is(err, report.ErrIncompatible) {
		return console.Advise(console.Usagef("%w", err), "Give both sides the same flags, or compare the dumps themselves.")
	}
	return err
}
