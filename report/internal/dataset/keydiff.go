package dataset

import (
	"context"
	"errors"
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// DiffKeys compares what each key holds in two states, and returns the data set of both.
func DiffKeys(ctx context.Context, earlier, later *Set, o compare.KeyOptions) (*report.KeyDiff, redact.DataSet, error) {
	keys := compare.NewKeys(o)
	defer keys.Close()
	if err := readSides(ctx, keys, [...]*Set{compare.Old: earlier, compare.New: later}); err != nil {
		return nil, redact.DataSet{}, err
	}
	d, families, err := keys.Result(ctx)
	if repeat, ok := errors.AsType[*compare.RepeatError](err); ok {
		if later.Hide == redact.Show {
			err = fmt.Errorf("%w: %s in database %d", err, text.Quote(repeat.Name[:min(len(repeat.Name), report.MaxExcerptBytes)]), repeat.DB)
		}
		err = console.Advise(err, "Each side must be one data set. Leave out replicas, and compare separate servers one by one.")
	}
	if err != nil {
		return nil, redact.DataSet{}, err
	}
	d.Settings = later.Resolved()
	return d, redact.DataSet{Families: families, Separator: later.Separator}, nil
}

func readSides(ctx context.Context, keys *compare.Keys, sides [2]*Set) error {
	shareStop(sides[0], sides[1])
	for _, side := range sides { // so that a wrong input is noticed before the long read
		side.MayLackRows = true
		if err := side.prepareScans(ctx); err != nil {
			return err
		}
	}
	if sides[0].missingRow != nil && sides[1].missingRow != nil {
		return sides[1].missingRow
	}
	for i, side := range sides {
		if err := side.ScanEach(ctx, func(ctx context.Context, s *scan.Scan) error { return keys.Read(ctx, compare.KeySide(i), s) }); err != nil {
			return err
		}
	}
	return nil
}
