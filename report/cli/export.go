package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/export"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/text"
)

func exportCommand() command {
	return command{
		name:     "export",
		operands: "INPUT...",
		summary:  "get keys back out, as JSON, commands or a smaller dump",
		about: `Writes the selected keys with their whole values. The format jsonl has one object for each key.
The format resp is for 'redis-cli --pipe' into a running server, which may be an older release, and
either Redis or Valkey; a key appears there whole or not at all. The format rdb is a smaller dump for the same
server, into which several shards merge. A further .gz or .zst after -o compresses the file.

A file is verified before the first byte goes to standard output.

` + aboutInputs,
		examples: []example{
			{"Bring back a key that was deleted", "rdblens export --match user:100042:cart -f resp dump.rdb | redis-cli --pipe"},
			{"Read a family's values", "rdblens export --family 'session:*' dump.rdb | jq .value"},
			{"Make a small snapshot for CI", "rdblens export --sample 1% dump.rdb -o snapshot.rdb.zst"},
		},
		define: defineExport,
	}
}

type exportFlags struct {
	scan   *scanFlags
	where  output.Request
	export export.Options
	force  bool
}

func defineExport(groups *flagGroups) action {
	f := &exportFlags{scan: newScanFlags(groups), where: output.Request{Compress: true, Private: true}}
	flags := groups.group("Output")
	outputFlags(flags, &f.where, output.JSONLines, output.RESP, output.RDB)
	flags.BoolVar(&f.force, "force", false, "let -o replace a dump, unless it is an input")
	flags.Var(&value[float64]{p: &f.export.Sample, kind: "PERCENT", parse: parsePercent},
		"sample", "keep `PERCENT` of the selected keys, such as 1%: those whose names hash lowest")

	flags = groups.group("Restoring, with the format resp")
	flags.BoolVar(&f.export.Replace, "replace", false, "overwrite keys that the server has (default: leave them as they are)")
	nameFlag(flags, &f.export.Prefix, "add-prefix", "put `TEXT` before every name")
	flags.Var(&value[*int]{p: &f.export.ToDB, kind: "N", parse: parseTargetDatabase},
		"to-db", "put every key in database `N`")
	flags.BoolVar(&f.export.Persist, "persist", false, "drop every TTL, so that keys and fields which have expired come back too")
	listFlag(flags, &f.export.Slots, parseSlots, "slots", "keep the keys of a cluster's `SLOTS`, such as 0-5460")

	flags = groups.group("With the format rdb and a selection")
	flags.BoolVar(&f.export.Functions, "functions", false, "also keep function libraries and cached scripts")
	flags.BoolVar(&f.export.ModuleData, "module-data", false, "also keep modules' own data, such as search indexes, which may name any key")

	f.scan.defineKeyByKey(groups)
	f.scan.definePartial(groups, "the whole keys")
	return f.run
}

// parsePercent needs the sign, since 0.5 could mean a half, or half a percent.
func parsePercent(text string) (share float64, err error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := 0 < percent && percent <= 100; !isPercent || err != nil || !inRange {
		return 0, errors.New("write a percentage above 0 and up to 100, with its sign, such as 1% or 0.25%")
	}
	return percent / 100, nil
}

func parseTargetDatabase(text string) (*int, error) {
	db, err := parseDatabase(text)
	return &db, err
}

func parseSlots(text string) ([2]int, error) {
	firstText, lastText, isRange := strings.Cut(text, "-")
	if !isRange {
		lastText = firstText
	}
	first, firstErr := strconv.Atoi(firstText)
	last, lastErr := strconv.Atoi(lastText)
	if firstErr != nil || lastErr != nil || first > last || last >= keyname.Slots {
		return [2]int{}, errors.New("write a slot or a range of slots from 0 to 16383, such as 0-5460")
	}
	return [2]int{first, last}, nil
}

// resolve refuses flags that no output would obey.
func (f *exportFlags) resolve() error {
	f.where.Replace = output.ReplaceDumpsByForce
	if f.force {
		f.where.Replace = output.ReplaceDumps
	}
	targets, err := f.where.Targets()
	if err != nil {
		return err
	}
	for _, only := range []struct {
		format *output.Format
		flags  []string
	}{
		{output.RESP, []string{"replace", "add-prefix", "to-db", "persist", "slots"}},
		{output.RDB, []string{"functions", "module-data"}},
	} {
		i, name := slices.IndexFunc(only.flags, f.scan.Given), only.format.Name
		if i >= 0 && !slices.ContainsFunc(targets, func(t output.Target) bool { return t.Format == only.format }) {
			return console.Advise(console.Usagef("--%s applies only to the format %s", only.flags[i], name), "Add -f %s, or end the name after -o with .%s.", name, name)
		}
	}
	return nil
}

func (f *exportFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if err := f.resolve(); err != nil {
		return err
	}
	data, outs, err := f.scan.open(env, operands, &f.where)
	if err != nil {
		return err
	}
	f.export.Several, f.export.AllowRepeats, f.export.Now = data.MayBeSeveral(), data.Shards, env.Now()
	f.export.Selective = len(data.Filter.Flags()) > 0
	err = f.write(ctx, env, data, outs)
	if errors.Is(err, export.ErrCannotMerge) {
		return console.Advise(err, "Export each dump alone. To load them all into one server even so, use -f resp --shards.")
	}
	return err
}

func (f *exportFlags) write(ctx context.Context, env *console.Env, data *dataset.Set, outs *output.Set) error {
	streams := slices.DeleteFunc(slices.Clone(outs.All), (*output.Output).IsFile)
	if len(streams) > 0 {
		if err := f.verify(ctx, data, streams); err != nil {
			return err
		}
		data.HideProgress = console.IsTerminal(env.Stdout)
	}
	export := export.New(f.export)
	defer export.Close()
	for _, out := range outs.All {
		export.AddOutput(out, out.Format.Name)
	}
	data.Preamble = export.Preamble()
	if err := data.ScanEach(ctx, export.Read); err != nil {
		return err
	}
	if err := export.Finish(); err != nil {
		return err
	}
	if err := outs.Commit(); err != nil {
		return err
	}
	for _, warning := range export.Warnings() {
		env.Warnf("%s", warning)
	}
	if export.Keys() == 0 {
		env.Warnf("no key was exported%s", f.scan.patternHint())
	} else if console.IsTerminal(env.Stderr) || data.Damage() != nil {
		env.Notef("exported %s", text.Counted(export.Keys(), "key"))
	}
	return data.Damage()
}

// verify finds what would end the export half-way. That shards cannot be merged shows only by merging them.
func (f *exportFlags) verify(ctx context.Context, data *dataset.Set, streams []*output.Output) error {
	trial := export.New(f.export)
	defer trial.Close()
	for _, out := range streams {
		if f.export.Several && out.Format != output.JSONLines {
			trial.AddOutput(io.Discard, out.Format.Name)
		}
	}
	data.Preamble = trial.Preamble()
	if err := data.Verify(ctx, trial.Read); err != nil {
		return err
	}
	return trial.Finish()
}
