package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/view"
)

func logCommand() command {
	return command{
		name:     "log",
		operands: "AOF...",
		summary:  "tell what an append-only file wrote, and when",
		about: `Sums the writes since the log was last rewritten, by command, by family and by key. The formats
jsonl and csv list them instead, without their values, and number them for --before-command.
A command with no key, such as FLUSHALL, passes any selection by name.

An AOF is a file, an appendonlydir or its manifest, perhaps compressed or in an archive.`,
		examples: []example{
			{"Find the hot keys", "rdblens log appendonlydir"},
			{"See what deleted a key", "rdblens log --match user:100042:cart -f jsonl appendonlydir"},
		},
		define: defineLog,
	}
}

type logFlags struct {
	scan     *scanFlags
	where    output.Request
	commands []string
}

func defineLog(groups *flagGroups) action {
	f := &logFlags{scan: newScanFlags(groups)}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, f.formats().list()...)
	countFlag(flags, &f.scan.Top, "top", "keep the `N` most written keys; if given, the table shows that many rows")
	f.scan.defineHiding(flags)
	listFlag(f.scan.defineNameSelection(groups), &f.commands, anyWord, "command", "writes by the command `NAME`, as the server logged it")
	f.scan.defineFamilies(groups)
	f.scan.defineShards(groups)
	f.scan.definePartial(groups, "the writes")
	return f.run
}

func (f *logFlags) formats() formatTable[writer[*report.WriteSummary]] {
	return formatTable[writer[*report.WriteSummary]]{
		{output.Table, asTable(func(s *report.WriteSummary) *view.Document {
			rows := 10
			if f.scan.Given("top") {
				rows = f.scan.Top
			}
			return view.Writes(s, rows)
		})},
		{output.JSON, asJSON[*report.WriteSummary]},
		{output.JSONLines, writtenDuringRead[*report.WriteSummary]},
		{csvFormat, writtenDuringRead[*report.WriteSummary]},
	}
}

func (f *logFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	f.scan.NeedsLogs = true
	data, outs, err := f.scan.open(env, operands, &f.where)
	if err != nil {
		return err
	}
	lists := slices.DeleteFunc(slices.Clone(outs.All), func(out *output.Output) bool { return out.Format == output.Table || out.Format == output.JSON })
	if len(lists) > 0 && f.scan.Hide > redact.Show {
		return console.Usagef("a list of writes shows names whole, so it does not go with --mask or --redact")
	}
	return job[report.WriteSummary]{
		gather: func() (*report.WriteSummary, redact.DataSet, error) {
			return f.gather(ctx, data, lists, len(lists) < len(outs.All))
		},
		derive:   aof.Derive,
		warnings: func(s *report.WriteSummary) []report.Warning { return s.Warnings },
		formats:  f.formats(),
	}.run(outs, f.scan)
}

// gather writes the lists as it goes.
func (f *logFlags) gather(ctx context.Context, data *dataset.Set, lists []*output.Output, sums bool) (*report.WriteSummary, redact.DataSet, error) {
	lines := make([]formats.WriteLines, len(lists))
	for i, out := range lists {
		lines[i] = formats.WriteLines{IsCSV: out.Format == csvFormat, NamesSources: data.MayBeSeveral()}
		_, _ = io.WriteString(out, lines[i].Header()) // it is buffered, and the error comes again
	}
	summary := aof.NewSummary()
	defer summary.Close()
	var line []byte
	names, warnings, err := data.EachWrite(ctx, f.commands, func(w *aof.SelectedWrite) (err error) {
		for i, out := range lists {
			line = lines[i].Append(line[:0], &w.Write)
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
		if sums {
			err = summary.Add(w)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		return nil, redact.DataSet{}, cmp.Or(err, data.Damage())
	}
	result, families, err := summary.Result(data.FamilyOptions(), data.Top)
	if err != nil {
		return nil, redact.DataSet{}, err
	}
	result.Sources, result.Warnings, result.Settings = names, append([]report.Warning{}, warnings...), data.Resolved()
	for _, name := range f.commands {
		result.Settings.Filters = append(result.Settings.Filters, "--command "+strings.ToUpper(name))
	}
	return result, redact.DataSet{Families: families, Separator: data.Separator}, data.Damage()
}
