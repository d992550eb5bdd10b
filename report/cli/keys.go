package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/keys"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

func keysCommand() command {
	return command{
		name:     "keys",
		operands: "INPUT...",
		summary:  "list keys: KEYS and SCAN with no server",
		about: `Lists the selected keys in the dump's order. By default it prints one name a line, quoted as
redis-cli reads it where that is needed. The other formats add each key's type, size and TTL.

The columns are ` + strings.Join(view.KeyColumnNames(), ", ") + `.

` + aboutInputs,
		examples: []example{
			{"Find keys by name", "rdblens keys --match 'user:*:cart' dump.rdb"},
			{"Count the sessions that never expire", "rdblens keys --row 'session:*' --no-ttl --count dump.rdb"},
			{"See the 20 largest hashes", "rdblens keys --type hash --sort memory --limit 20 -f table dump.rdb"},
			{"Export every key for DuckDB or Spark", "rdblens keys dump.rdb -o keys.parquet"},
		},
		define: defineKeys,
	}
}

type keysFlags struct {
	scan       *scanFlags
	where      output.Request
	list       keys.ListOptions
	columns    []string
	raw, count bool
}

func defineKeys(groups *flagGroups) action {
	f := &keysFlags{scan: newScanFlags(groups)}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, f.formats().list()...)
	flags.BoolVarP(&f.raw, "null", "0", false, "write each name's own bytes and a NUL, for xargs -0")
	flags.BoolVar(&f.count, "count", false, "write only the number of keys")
	listFlag(flags, &f.columns, anyWord, "columns", "write these `COLUMNS`, with commas between; in a table, unless another format is chosen")
	countFlag(flags, &f.list.Limit, "limit", "list at most `N` keys (default: all)")
	flags.StringVar(&f.list.Sort, "sort", "", "order by `COLUMN`, sizes and counts from the largest; needs --limit")
	flags.BoolVar(&f.list.Reverse, "reverse", false, "sort the other way")
	completeWith(flags, "columns", view.KeyColumnNames()...)
	completeWith(flags, "sort", view.KeyColumnNames()...)
	f.scan.defineKeyByKey(groups)
	f.scan.definePartial(groups, "the keys")
	return f.run
}

// defineKeyByKey defines the flags of every command that passes on the selected keys one by one.
func (f *scanFlags) defineKeyByKey(groups *flagGroups) {
	f.defineSelection(groups)
	f.defineFamilies(groups)
	f.definePolicy(groups, rowsOfPolicy)
	f.defineMeasures(groups)
	f.defineShards(groups)
}

// open finds the inputs, and opens outputs that are none of them.
func (f *scanFlags) open(env *console.Env, operands []string, where *output.Request) (*dataset.Set, *output.Set, error) {
	data, err := f.find(env, operands)
	if err != nil {
		return nil, nil, err
	}
	outs, err := where.Open(env, data.Paths()...)
	return data, outs, err
}

var (
	namesFormat   = &output.Format{Name: "names"}
	csvFormat     = &output.Format{Name: "csv", Extensions: []string{".csv"}}
	parquetFormat = &output.Format{Name: "parquet", Extensions: []string{".parquet"}, Binary: true}
)

// A keyWriterMaker starts a listing on an output.
type keyWriterMaker func(*output.Output, *dataset.Set) (report.KeyWriter, error)

func (f *keysFlags) formats() formatTable[keyWriterMaker] {
	withColumns := func(start func(io.Writer, []string) (report.KeyWriter, error)) keyWriterMaker {
		return func(out *output.Output, _ *dataset.Set) (report.KeyWriter, error) {
			return start(flushing{out}, f.columns)
		}
	}
	return formatTable[keyWriterMaker]{
		{namesFormat, func(out *output.Output, _ *dataset.Set) (report.KeyWriter, error) {
			if f.raw {
				return formats.RawKeyNames(flushing{out}), nil
			}
			return formats.KeyNames(flushing{out}), nil
		}},
		{output.Table, func(out *output.Output, data *dataset.Set) (report.KeyWriter, error) {
			return formats.KeysTable(flushing{out}, out.Terminal, f.columns, f.extraColumns(data)...)
		}},
		{output.JSONLines, withColumns(formats.KeysJSONL)},
		{csvFormat, withColumns(formats.KeysCSV)},
		{parquetFormat, withColumns(formats.KeysParquet)},
	}
}

// resolve settles what the flags leave open, and refuses those that contradict each other.
func (f *keysFlags) resolve() error {
	if !f.scan.Given("limit") {
		f.list.Limit = keys.NoLimit
	}
	if len(f.columns) > 0 { // a list of names has none
		f.where.Formats = f.where.Formats[1:]
	}
	targets, err := f.where.Targets()
	if err != nil {
		return err
	}
	hasColumns := func(t output.Target) bool { return t.Format != namesFormat }
	switch {
	case f.count && (f.raw || f.list.Sort != "" || slices.ContainsFunc(targets, hasColumns)):
		return console.Usagef("--count writes one number, so it takes no -0, --sort, --columns or format")
	case f.raw && slices.ContainsFunc(targets, hasColumns):
		return console.Usagef("-0 writes only names, so it takes no --columns or other format")
	case len(f.columns) > 0 && f.where.Format == namesFormat:
		return console.Usagef("--columns needs the format %s", text.Alternatives(formatNames(f.where.Formats)))
	}
	if err := f.list.Validate(); err != nil {
		return console.Usagef("%w", err)
	}
	return nil
}

func (f *keysFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if err := f.resolve(); err != nil {
		return err
	}
	data, outs, err := f.scan.open(env, operands, &f.where)
	if err != nil {
		return err
	}
	var writers []report.KeyWriter
	if !f.count {
		data.HideProgress = f.list.Sort == "" && slices.ContainsFunc(outs.All, func(out *output.Output) bool { return !out.IsFile() })
		for _, out := range outs.All {
			writer, err := f.formats().of(out)(out, data)
			if err != nil {
				return console.Usagef("--columns: %w", err)
			}
			writers = append(writers, writer)
		}
	}
	if data.HideProgress { // rows go out as they are read
		if err := data.RefuseRepeats(ctx); err != nil {
			return err
		}
	}
	listing := keys.NewListing(f.list, writers...)
	data.ChooseAllocator(ctx)
	if err := data.ScanEach(ctx, func(ctx context.Context, s *scan.Scan) error { return s.Run(ctx, scan.Lanes, listing.NewWorker) }); err != nil {
		return err
	}
	if err := listing.Close(); err != nil {
		return err
	}
	if hint := f.scan.patternHint(); hint != "" && listing.Count() == 0 {
		env.Notef("no key is selected%s", hint)
	}
	if !f.count {
		return cmp.Or(outs.Commit(), data.Damage())
	}
	return cmp.Or(outs.Write(func(out *output.Output) error {
		_, err := fmt.Fprintln(out.Writer, listing.Count())
		return err
	}), data.Damage())
}

// extraColumns are those that this run needs in a table, beside the usual ones.
func (f *keysFlags) extraColumns(data *dataset.Set) []string {
	var columns []string
	if f.list.Sort != "" {
		columns = append(columns, f.list.Sort)
	}
	if f.scan.Filter.IdleOver > 0 {
		columns = append(columns, "idle_seconds")
	}
	if data.MayBeSeveral() {
		columns = append(columns, "source")
	}
	return columns
}

// flushing leaves no row in the output's buffer, so a reader sees rare matches as they are found.
type flushing struct{ out *output.Output }

func (f flushing) Write(rows []byte) (int, error) {
	n, err := f.out.Write(rows)
	if err != nil {
		return n, err
	}
	return n, f.out.Flush()
}
