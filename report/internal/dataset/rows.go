package dataset

import (
	"context"
	"errors"
	"slices"

	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// findRows reads the dumps ahead of a command's own pass, to learn which keys --row selects. It does so once.
func (d *Set) findRows(ctx context.Context) error {
	if len(d.Filter.Rows) == 0 || d.rowsFound {
		return nil
	}
	d.rowsFound = true
	dumps := *d
	dumps.shards = slices.DeleteFunc(slices.Clone(d.shards), func(s *shard) bool { return s.settings != nil })
	if len(dumps.shards) == 0 {
		return nil
	}
	if i := slices.IndexFunc(dumps.shards, func(s *shard) bool { return s.Size < 0 }); i >= 0 {
		return console.Advise(console.Usagef("--row reads its input twice, but %s is a pipe", dumps.shards[i].Name()),
			"Save the dump to a file first, or use --family, which takes every name that fits the pattern.")
	}
	err := d.FindRows(func(first analyze.Options) (*analyze.Analysis, error) {
		defer d.rewindProgress()
		whole, _, err := dumps.analyze(ctx, first)
		return whole, err
	})
	if _, missing := errors.AsType[*analyze.RowError](err); !missing {
		return err
	} else if d.Hide > redact.Show {
		err = errors.New("--row: the report has no such row") // the rows that are near it may be hidden ones
	}
	d.missingRow = console.Advise(console.Usagef("%w", err),
		"Rows are those of the report without a selection, and depend on its --separator, --depth, --group and --policy. --family takes any pattern.")
	if d.MayLackRows {
		return nil
	}
	return d.missingRow
}

// rewindProgress has the next pass start its progress bar from nothing.
func (d *Set) rewindProgress() {
	for _, s := range d.shards {
		s.done.Store(false)
	}
}
