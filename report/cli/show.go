package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/keys"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/internal/view"
)

func showCommand() command {
	return command{
		name:     "show",
		operands: "KEY INPUT...",
		summary:  "look inside one key",
		about: `Describes a key of any size: its row, the spread of its element sizes, and its largest and first
elements. A stream adds its groups and their pending entries, a hash its field TTLs, and a big key
what to do about it. Exits 1 if there is no such key, or if no element matches a search.

KEY is the name itself, or the name as rdblens prints it. Put -- before one that starts with a dash.

` + aboutInputs,
		examples: []example{
			{"See what is in a key", "rdblens show events:orders dump.rdb"},
			{"Name a key that is not text", `rdblens show '"\xac\xed\x00\x05t\x00\x10points:000100001"' dump.rdb`},
			{"Export a whole value", "rdblens show --all inventory:stock dump.rdb -o stock.jsonl"},
		},
		define: defineShow,
	}
}

var showFormats = formatTable[writer[*report.Lookup]]{
	{output.Table, asTable(view.Lookup)},
	{output.JSON, asJSON[*report.Lookup]},
	{output.JSONLines, writtenDuringRead[*report.Lookup]},
}

type showFlags struct {
	scan    *scanFlags
	where   output.Request
	inspect keys.InspectOptions
	all     bool
}

func defineShow(groups *flagGroups) action {
	f := &showFlags{scan: newScanFlags(groups), where: output.Request{Private: true}, inspect: keys.InspectOptions{Rows: keys.DefaultRows}}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, showFormats.list()...)
	flags.BoolVar(&f.all, "all", false, "write the whole value, one JSON object for each element: the format jsonl")
	countFlag(flags, &f.inspect.Rows, "rows", "list `N` of the largest elements, and as many of the first")
	listFlag(groups.group("Selection"), &f.inspect.DBs, parseDatabase, "db", "look in database `N` (default: all)")
	f.scan.defineSearch(groups.group("Selection"), "only each element that")
	f.scan.defineSeparator(groups)
	f.scan.defineMeasures(groups)
	f.scan.defineShards(groups)
	f.scan.definePartial(groups, "the key, if it is among those")
	return f.run
}

func (f *showFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if len(operands) < 2 {
		return console.Advise(console.Usagef("show needs a key and an input"), "For example: rdblens show user:42 dump.rdb")
	}
	if f.all {
		if f.where.Format == output.Table {
			return console.Usagef("--all writes JSON lines, not a table; for a longer table, use --rows")
		}
		f.where.Formats, f.where.Format = []*output.Format{output.JSONLines}, output.JSONLines
	}
	data, err := f.scan.find(env, operands[1:])
	if err != nil {
		if _, notFile := os.Stat(operands[0]); notFile == nil && errors.Is(err, fs.ErrNotExist) {
			return console.Advise(err, "The key comes first: rdblens show KEY INPUT")
		}
		return err
	}
	outs, err := f.where.Open(env, data.Paths()...)
	if err != nil {
		return err
	}
	f.inspect.Name, f.inspect.Salvage = operands[0], data.Partial
	if f.inspect.Search, err = values.NewSearch(f.scan.Filter.Contains, f.scan.Filter.ContainsRegexps, f.scan.Filter.IgnoreCase); err != nil {
		return console.Usagef("%w", err)
	}
	f.inspect.NameSources = data.MayBeSeveral()
	f.inspect.Lines, data.HideProgress = jsonLinesOf(outs)
	if data.HideProgress { // elements go out as they are read
		if err := data.RefuseRepeats(ctx); err != nil {
			return err
		}
	}
	inspector, err := keys.NewInspector(f.inspect, f.scan.Big, f.scan.Separator)
	if err != nil {
		return console.Usagef("%w", err)
	}
	data.ChooseAllocator(ctx)
	err = data.ScanEach(ctx, inspector.Read)
	if errors.Is(err, keys.ErrAmbiguous) {
		return console.Usagef("%w", err)
	} else if err != nil {
		return err
	}
	found := inspector.Result()
	if len(found.Keys) == 0 {
		return cmp.Or(data.Damage(), f.noSuchKey(inspector.Name())) // after damage, it may exist
	}
	if err := writeAll(outs, showFormats, found); err != nil || f.inspect.Search == nil || data.Damage() != nil {
		return cmp.Or(err, data.Damage())
	}
	return searchVerdict(env, found)
}

// searchVerdict warns of what could not be searched, and says no if nothing matches.
func searchVerdict(env *console.Env, found *report.Lookup) (verdict error) {
	verdict = console.ErrNegative
	for _, k := range found.Keys {
		if k.Matches.Unsearched != "" {
			env.Warnf("some of the value could not be looked into, and may hold a match: %s", k.Matches.Unsearched)
		}
		if k.Matches.Elements > 0 {
			verdict = nil
		}
	}
	return verdict
}

// writtenDuringRead is the writer of a format that has nothing left to write at the end.
func writtenDuringRead[Result any](*output.Output, Result) error { return nil }

// jsonLinesOf joins the outputs of the format jsonl. It returns nil if there are none.
func jsonLinesOf(outs *output.Set) (_ io.Writer, hasStream bool) {
	var all []io.Writer
	for _, out := range outs.All {
		if out.Format == output.JSONLines {
			all, hasStream = append(all, out.Writer), hasStream || !out.IsFile()
		}
	}
	if all == nil {
		return nil, false
	}
	return io.MultiWriter(all...), hasStream
}

func (f *showFlags) noSuchKey(name []byte) error {
	place := ""
	if len(f.inspect.DBs) > 0 {
		place = " in the chosen databases"
	}
	err := &console.ExitError{Code: console.ExitNegative, Err: fmt.Errorf("there is no key %s%s", text.Quote(name), place)}
	if slices.Contains(name, '*') {
		return console.Advise(err, "To search by a pattern, use: rdblens keys --match %s", text.ShellWord(f.inspect.Name))
	}
	return err
}
