package cli

import (
	"context"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/view"
)

func diffCommand() command {
	return command{
		name:     "diff",
		operands: "OLD NEW",
		summary:  "tell what grew and what shrank, or which keys differ",
		about: `Compares the sizes in two states of a data set: the totals, each family, and the top keys, the largest
change in memory first. Each side is a dump, a report saved as JSON, or a folder of shards.

A dump is analysed with the settings of a saved report on the other side, unless flags say
otherwise. A selection is not carried over: give the same flags again.

With --keys it compares what every key holds instead, in any encoding and from any server, and exits 1 if
any differs. That needs the dumps themselves. If one key is selected, it names the elements that differ.`,
		examples: []example{
			{"See what grew overnight", "rdblens diff monday.rdb.zst tuesday.rdb.zst"},
			{"Compare with a saved report, for a ticket", "rdblens diff monday.json dump.rdb -f markdown"},
			{"Prove that a migration has lost nothing", "rdblens diff --keys monday.rdb.zst tuesday.rdb.zst"},
			{"Compare two backups of a cluster", "rdblens diff backups/2027-01-14/ backups/2027-01-15/"},
		},
		define: defineDiff,
	}
}

type diffFlags struct {
	scan  *scanFlags
	where output.Request
	rows  int

	keys     bool
	contents compare.KeyOptions
}

func defineDiff(groups *flagGroups) action {
	f := &diffFlags{scan: newScanFlags(groups)}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, append(f.formats().list(), output.JSONLines)...)
	countFlag(flags, &f.rows, "rows", "in the table and Markdown, show `N` rows of each list (default 15)")
	countFlag(flags, &f.scan.Top, "top", "compare the first `N` keys of each ranking")
	f.scan.defineHiding(flags)
	f.defineContents(groups)
	f.scan.defineSelection(groups)
	f.scan.defineFamilies(groups)
	f.scan.defineMeasures(groups)
	f.scan.defineShards(groups)
	return f.run
}

func (f *diffFlags) formats() formatTable[writer[*report.Diff]] {
	layout := func(d *report.Diff) *view.Document { return view.Diff(d, f.rows) }
	return formatTable[writer[*report.Diff]]{
		{output.Table, asTable(layout)},
		{output.JSON, asJSON[*report.Diff]},
		{output.Markdown, asMarkdown(layout)},
	}
}

func (f *diffFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if len(operands) != 2 || operands[0] == "" {
		return console.Advise(console.Usagef("diff takes two inputs, the old and the new"), "For a cluster, name the two folders that hold its shards.")
	}
	later, err := f.scan.find(env, operands[1:])
	if err != nil {
		return err
	}
	if err := f.checkContents(); err != nil {
		return err
	}
	earlier, err := later.FindBaseline(operands[0])
	if err != nil {
		return err
	}
	outs, err := f.where.Open(env, later.PathsWith(earlier)...)
	if err != nil {
		return err
	}
	if f.keys {
		return f.diffKeys(ctx, earlier, later, outs)
	}
	return job[report.Diff]{
		gather:   func() (*report.Diff, redact.DataSet, error) { return dataset.Diff(ctx, earlier, later) },
		derive:   compare.Derive,
		warnings: func(d *report.Diff) []report.Warning { return d.Warnings },
		formats:  f.formats(),
	}.run(outs, f.scan)
}
