package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/view"
)

var differenceStatuses = []string{string(report.StatusRemoved), string(report.StatusChanged), string(report.StatusAdded)}

func (f *diffFlags) defineContents(groups *flagGroups) {
	flags := groups.group("Contents")
	f.contents.TTLTolerance = 2 * time.Second
	flags.BoolVar(&f.keys, "keys", false, "compare every key's type, value and expiry, and exit 1 if any differs")
	durationFlag(flags, &f.contents.TTLTolerance, "ttl-tolerance", "take expiry times within `DURATION` of each other as the same")
	listFlag(flags, &f.contents.Statuses, func(word string) (report.Status, error) {
		status, err := choose(word, differenceStatuses)
		return report.Status(status), err
	}, "status", "list only the keys of `STATUS`: removed, changed or added; all are still counted")
	completeWith(flags, "status", differenceStatuses...)
}

// checkContents refuses flags that go only with --keys, or only without.
func (f *diffFlags) checkContents() error {
	targets, err := f.where.Targets()
	if err != nil {
		return err
	}
	lists := slices.ContainsFunc(targets, func(t output.Target) bool { return t.Format == output.JSONLines })
	switch {
	case !f.keys && (lists || f.scan.Given("ttl-tolerance") || f.scan.Given("status")):
		return console.Usagef("--ttl-tolerance, --status and the format jsonl need --keys")
	case f.keys && f.scan.Given("top"):
		return console.Usagef("--keys compares every key, so it takes no --top; for more examples, use --rows")
	case lists && f.scan.Hide != redact.Show:
		return console.Usagef("the format jsonl lists whole names, so it takes no --mask or --redact")
	}
	return nil
}

func (f *diffFlags) diffKeys(ctx context.Context, earlier, later *dataset.Set, outs *output.Set) error {
	const defaultRows, defaultExamples = 15, 10
	rows, options := cmp.Or(f.rows, defaultRows), f.contents
	options.Examples, options.Families = cmp.Or(f.rows, defaultExamples), later.FamilyOptions()
	if lines, _ := jsonLinesOf(outs); lines != nil {
		options.List = formats.KeyDifferenceLines(lines)
	}
	layout := func(d *report.KeyDiff) *view.Document { return view.KeyDiff(d, rows) }
	return job[report.KeyDiff]{
		gather:   func() (*report.KeyDiff, redact.DataSet, error) { return dataset.DiffKeys(ctx, earlier, later, options) },
		derive:   compare.RankKeys,
		warnings: func(*report.KeyDiff) []report.Warning { return nil }, // the scans have printed them
		formats: formatTable[writer[*report.KeyDiff]]{
			{output.Table, asTable(layout)},
			{output.JSON, asJSON[*report.KeyDiff]},
			{output.Markdown, asMarkdown(layout)},
			{output.JSONLines, writtenDuringRead[*report.KeyDiff]},
		},
		verdict: func(d *report.KeyDiff) error {
			if d.Totals.Differences() > 0 {
				return console.ErrNegative
			}
			if d.Totals.Same+d.ExpiredKeys == 0 && len(d.Settings.Filters) > 0 {
				return errors.New("no verdict: the selection takes no key of either side")
			}
			return nil
		},
	}.run(outs, f.scan)
}
