package cli

import (
	"context"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/view"
)

func reportCommand() command {
	return command{
		name:     "report",
		operands: "INPUT...",
		summary:  "tell what is in a dump and what uses the memory (the default)",
		about: `Reports the totals, what needs attention, the families of keys, the largest keys, and
how keys spread over types, databases, TTLs and sizes. The word "report" may be left out.

` + aboutInputs + ` A report saved as JSON is an input too.`,
		examples: []example{
			{"See what uses the memory", "rdblens dump.rdb"},
			{"Save a report, and a page to share", "rdblens dump.rdb.zst -o report.json -o report.html"},
			{"See what never expires", "rdblens --no-ttl dump.rdb"},
			{"Add up a cluster", "rdblens backups/2027-01-15/"},
			{"See how full the server is, and how six shards would share its keys", "rdblens --maxmemory 8gb --cluster 6 dump.rdb"},
			{"See what the data would cost after an upgrade", "rdblens --server valkey-9.1 dump.rdb"},
		},
		define: func(groups *flagGroups) action { return newReportFlags(groups).run },
	}
}

type reportFlags struct {
	scan    *scanFlags
	where   output.Request
	rows    int
	tree    bool
	metrics formats.Metrics

	baselinePath string
}

func newReportFlags(groups *flagGroups) *reportFlags {
	f := &reportFlags{scan: newScanFlags(groups)}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, f.formats().list()...)
	countFlag(flags, &f.scan.Top, "top", "keep the first `N` keys of each ranking; if given, the table shows that many rows")
	flags.BoolVar(&f.tree, "tree", false, "in the table, show the prefix tree in place of the families")
	f.scan.defineHiding(flags)
	labelFlag(flags, &f.metrics)
	nameFlag(flags, &f.baselinePath, "baseline", "beside each family, show its change since the saved report, dump or folder `FILE`")
	f.scan.defineSelection(groups)
	f.scan.defineFamilies(groups)
	f.scan.definePolicy(groups, "sum memory by the owners of the policy in `FILE`, and make a group of each of its families")
	f.scan.defineMeasures(groups)
	f.scan.defineLimit(groups.group("Measures"))
	countFlag(groups.group("Measures"), &f.scan.Cluster, "cluster", "show how the keys would fall on a cluster of `N` shards")
	f.scan.defineShards(groups)
	f.scan.definePartial(groups, "a report, marked incomplete, on the keys")
	return f
}

func (f *reportFlags) formats() formatTable[writer[*report.Report]] {
	return formatTable[writer[*report.Report]]{
		{output.Table, asTable(func(r *report.Report) *view.Document { return view.ReportForTerminal(r, f.rows, f.tree) })},
		{output.JSON, plain(formats.SavedReport)},
		{output.HTML, asPage(view.ReportForPage)},
		{output.Markdown, asMarkdown(view.ReportForMarkdown)},
		{output.Prometheus, plain(f.metrics.Report)},
	}
}

func (f *reportFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if f.scan.Given("top") {
		f.rows = f.scan.Top
	}
	if f.scan.Given("cluster") && f.scan.Cluster == 0 {
		return console.Usagef("--cluster takes at least 1 shard")
	}
	data, err := f.scan.find(env, operands)
	if err != nil {
		return err
	}
	baseline, err := data.FindBaseline(f.baselinePath)
	if err != nil {
		return err
	}
	outs, err := f.where.Open(env, data.PathsWith(baseline)...)
	if err != nil {
		return err
	}
	return job[report.Report]{
		gather: func() (*report.Report, redact.DataSet, error) {
			r, damage := data.Gather(ctx)
			if r != nil && r.Eviction == nil && f.scan.MaxMemoryPolicy != "" {
				env.Warnf("--maxmemory-policy tells nothing here: it needs a limit, from --maxmemory or --server-config, and all keys, with no selection")
			}
			switch {
			case r == nil:
				return nil, redact.DataSet{}, damage
			case baseline == nil:
				return r, redact.Of(r), damage
			}
			r, both, err := baseline.AsBaseline(ctx, r, f.baselinePath)
			if err != nil {
				return nil, both, err
			}
			return r, both, damage
		},
		derive:   analyze.Derive,
		warnings: func(r *report.Report) []report.Warning { return r.Warnings },
		formats:  f.formats(),
	}.run(outs, f.scan)
}
