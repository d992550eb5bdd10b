package dataset

import (
	"context"
	"errors"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// ScanEach opens the dumps one after another, has run read each, and prints its warnings.
// An error that run got from the scan gains the file's name and a next step; any other is returned as it is.
func (d *Set) ScanEach(ctx context.Context, run func(context.Context, *scan.Scan) error) error {
	if err := d.prepareScans(ctx); err != nil {
		return err
	}
	var warnings []report.Warning
	progress := d.showProgress()
	defer func() {
		progress.stop()
		d.noteSkippedMembers()
		d.env.PrintWarnings(*redact.Hide(new(slices.Concat(d.Warnings, warnings)), d.Hide, redact.DataSet{Separator: d.Separator}))
	}()
	opened := false
	for s, isReplaced := range d.inOrder() {
		err := s.scan(ctx, &d.Request, allCores, func(scan *scan.Scan) error {
			err := run(ctx, scan)
			if opened = true; err == nil || d.Partial {
				warnings = append(warnings, scan.Warnings()...)
			}
			return err
		})
		warnings = append(warnings, s.warnings()...)
		if err := d.tolerate(ctx, err); err != nil {
			return err
		}
		if isReplaced() {
			return s.explain(&input.Error{Path: s.Name(), Err: errReplacedTooLate})
		}
	}
	if !opened {
		return d.Damage()
	}
	return d.checkShards()
}

// isTolerable reports whether err is the failure of an input, and the request is to go on after that.
func (d *Set) isTolerable(ctx context.Context, err error) bool {
	_, isOfInput := errors.AsType[*input.Error](err)
	return d.Partial && isOfInput && ctx.Err() == nil
}

// tolerate returns err, unless it is tolerable.
func (d *Set) tolerate(ctx context.Context, err error) error {
	if !d.isTolerable(ctx, err) {
		return err
	}
	d.damage = append(d.damage, err)
	return nil
}

// Damage returns the failures that [Set.ScanEach] or [Set.EachWrite] went on after, or nil.
func (d *Set) Damage() error { return errors.Join(d.damage...) }

// Verify is a pass ahead of [Set.ScanEach], for output that cannot be taken back. It has
// run read each dump that can be read twice, and warns of those that it cannot verify.
func (d *Set) Verify(ctx context.Context, run func(context.Context, *scan.Scan) error) error {
	if err := d.prepareScans(ctx); err != nil {
		return err
	}
	var warnings []report.Warning
	progress := d.showProgress()
	defer func() {
		progress.stop()
		d.env.PrintWarnings(warnings)
		d.rewindProgress()
	}()
	for _, s := range d.shards {
		if s.Size < 0 {
			warnings = append(warnings, report.Warning{Source: s.Name(),
				Message: "a pipe cannot be verified before the output starts, so damage would show only at the end; to be safe, write a file with -o first"})
			continue
		}
		if err := s.scan(ctx, &d.Request, allCores, func(scan *scan.Scan) error {
			err := run(ctx, scan)
			if err == nil && !scan.Info().Verified && !s.isLog {
				warnings = append(warnings, report.Warning{Source: s.Name(), Message: "the dump has no checksum, so only its structure could be verified"})
			}
			return err
		}); err != nil && !d.isTolerable(ctx, err) {
			return err
		}
	}
	return d.checkShards()
}

// prepareScans refuses saved reports, and finds the rows that are selected.
func (d *Set) prepareScans(ctx context.Context) error {
	if _, err := d.survey(d.Partial && d.MayBeSeveral()); err != nil {
		return err
	}
	for _, s := range d.knownShards() {
		if s.settings != nil {
			return s.notADump()
		}
	}
	return d.findRows(ctx)
}
