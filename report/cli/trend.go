package cli

import (
	"context"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/view"
)

func trendCommand() command {
	return command{
		name:     "trend",
		operands: "INPUT...",
		summary:  "tell how fast the data grows, and when the server is full",
		about: `Takes each dump or saved report as one point in time. Tells how fast the data grows, which
families drive it, what appeared, vanished, jumped or dropped, and on what day a server
reaches --maxmemory. Failed backups and one-time jumps do not count as growth.

A folder stands for the points in it, and a subfolder of shards for one point. Dumps are
analysed with the settings of the newest saved report, unless flags say otherwise.`,
		examples: []example{
			{"See when the server will be full", "rdblens trend backups/ --maxmemory 8gb"},
			{"Chart a year of nightly reports", "rdblens trend reports/ -o trend.html"},
			{"Fail a job when less than a month is left", "rdblens trend reports/ --maxmemory 8gb --fail-within 30d"},
		},
		define: defineTrend,
	}
}

type trendFlags struct {
	scan       *scanFlags
	where      output.Request
	metrics    formats.Metrics
	rows       int
	failWithin time.Duration
	partial    bool
}

func defineTrend(groups *flagGroups) action {
	f := &trendFlags{scan: newScanFlags(groups)}
	flags := groups.group("Forecast")
	f.scan.defineLimit(flags)
	durationFlag(flags, &f.failWithin, "fail-within", "exit 1 if at the worst a server is full within `DURATION` of the newest point, such as 30d; 3 if there is no outlook")
	flags = groups.group("Output")
	outputFlags(flags, &f.where, f.formats().list()...)
	countFlag(flags, &f.rows, "rows", "in the table and Markdown, show `N` rows of each list (default 10)")
	labelFlag(flags, &f.metrics)
	f.scan.defineHiding(flags)
	f.scan.defineSelection(groups)
	f.scan.defineFamilies(groups)
	f.scan.defineMeasures(groups)
	flags = groups.group("Input")
	flags.BoolVar(&f.scan.Shards, "shards", false, "take each subfolder as one point, even if its dumps were saved over 12 hours apart")
	f.scan.defineStop(groups)
	flags.BoolVar(&f.partial, "partial", false, "leave out the points that cannot be read; still exits 3")
	return f.run
}

func (f *trendFlags) formats() formatTable[writer[*report.Trend]] {
	layout := func(t *report.Trend) *view.Document { return view.TrendForText(t, f.rows) }
	return formatTable[writer[*report.Trend]]{
		{output.Table, asTable(layout)},
		{output.JSON, asJSON[*report.Trend]},
		{output.HTML, asPage(view.TrendForPage)},
		{output.Markdown, asMarkdown(layout)},
		{output.Prometheus, plain(f.metrics.Trend)},
	}
}

func (f *trendFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if err := f.scan.resolve(); err != nil {
		return err
	}
	history, err := dataset.FindHistory(env, operands, f.scan.Request)
	if err != nil {
		return err
	}
	outs, err := f.where.Open(env, history.Paths()...)
	if err != nil {
		return err
	}
	return job[report.Trend]{
		gather: func() (*report.Trend, redact.DataSet, error) {
			t, about, err := history.Trend(ctx, f.partial)
			if t != nil && f.failWithin > 0 && t.Capacity == nil {
				return nil, about, console.Advise(console.Usagef("--fail-within needs a limit"), "Give it with --maxmemory or --server-config.")
			}
			return t, about, err
		},
		derive:   forecast.Rank,
		warnings: func(t *report.Trend) []report.Warning { return t.Warnings },
		formats:  f.formats(),
		verdict:  func(t *report.Trend) error { return f.verdict(t, env.Now()) },
	}.run(outs, f.scan)
}

func (f *trendFlags) verdict(t *report.Trend, now time.Time) error {
	switch {
	case f.failWithin == 0:
		return nil
	case forecast.MayFillWithin(t, f.failWithin, now):
		return console.ErrNegative
	}
	return forecast.CheckOutlook(t)
}
