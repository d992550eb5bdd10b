package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/plan"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

var planActions = []string{string(plan.Delete), string(plan.Expire), string(plan.Trim), string(plan.Index)}

func planCommand() command {
	return command{
		name:     "plan",
		operands: "ACTION INPUT...",
		summary:  "write a clean-up script: delete, expire, trim or index",
		about: `Writes a POSIX shell script for the selected keys. ACTION is delete, to UNLINK them; expire, to
give them a TTL; trim, to keep only the newest elements of streams, lists and sorted sets; or
index, to add their identifiers to a set.

Only the script touches a server. 'sh plan.sh' says what it would do, and
'REDIS_CLI="redis-cli -h HOST" sh plan.sh --apply' does it; add -c for a cluster. It first makes
sure that the server holds the dump's data, unless you add --any-server. A key that was chosen for
its TTL, type, size or idle time is checked again there, and skipped if that has changed. A delete
plan prints the export that undoes it.

` + aboutInputs,
		examples: []example{
			{"Delete the sessions that never expire", "rdblens plan delete --row 'session:*' --no-ttl dump.rdb -o plan.sh"},
			{"Delete big keys a little at a time", "rdblens plan delete --big --gradual dump.rdb -o plan.sh"},
			{"Give a cache its TTLs", "rdblens plan expire --ttl 7d --jitter 1d --match 'cache:*' --no-ttl dump.rdb -o plan.sh"},
			{"Keep the newest entries of each stream", "rdblens plan trim --keep 1000 --type stream dump.rdb -o plan.sh"},
			{"Fill an index of users", "rdblens plan index --into index:user --row 'user:*:profile' dump.rdb -o plan.sh"},
		},
		firstOperands: planActions,
		define:        definePlan,
	}
}

type planFlags struct {
	scan  *scanFlags
	where output.Request
	plan  plan.Options
}

func definePlan(groups *flagGroups) action {
	f := &planFlags{scan: newScanFlags(groups), where: output.Request{Private: true}, plan: plan.DefaultOptions()}
	f.scan.Top = 0 // the header ranks no keys
	flags := groups.group("Plan")
	countFlag(flags, &f.plan.Batch, "batch", "change `N` keys, or trim N elements, between pauses")
	durationFlag(flags, &f.plan.Pause, "pause", "wait for `DURATION` between batches")
	flags.BoolVar(&f.plan.Gradual, "gradual", false, "delete: shrink a big collection a batch of elements at a time")
	durationFlag(flags, &f.plan.TTL, "ttl", "expire: give each key `DURATION`, such as 30m, unless it has longer")
	durationFlag(flags, &f.plan.Jitter, "jitter", "expire: add up to `DURATION`, so that the keys do not expire together")
	flags.BoolVar(&f.plan.Shorten, "shorten", false, "expire: also lower a TTL that is longer, and raise none")
	countFlag(flags, &f.plan.Keep, "keep", "trim: keep the newest `N` elements; a sorted set keeps its highest scores")
	durationFlag(flags, &f.plan.KeepFor, "keep-for", "trim: keep a stream's entries of the last `DURATION`, such as 7d")
	flags.StringVar((*string)(&f.plan.Newest), "newest", "", "trim: the `END` at which lists grow: head (LPUSH) or tail (RPUSH)")
	flags.BoolVar(&f.plan.TrimUnread, "trim-unread", false, "trim: also remove what a consumer group has yet to read or acknowledge")
	flags.StringVar(&f.plan.Into, "into", "", "index: add the identifiers to the set `KEY`")
	countFlag(flags, &f.plan.ID, "id", "index: of several identifiers in a name, take number `N` (default: the last)")
	outputFlags(groups.group("Output"), &f.where, &output.Format{Name: "sh"})
	f.scan.defineKeyByKey(groups)
	return f.run
}

func (f *planFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if len(operands) == 0 {
		return console.Usagef("plan needs an action: %s", text.Alternatives(planActions))
	}
	action, err := choose(operands[0], planActions)
	if err != nil {
		return console.Usagef("the action %w", err)
	}
	if len(f.scan.Filter.Contains)+len(f.scan.Filter.ContainsRegexps) > 0 {
		return console.Advise(console.Usagef("plan takes no --contains or --contains-regex, since one matching element is no reason to change a whole key"),
			"List the keys with 'rdblens keys --contains TEXT dump.rdb -o found.jsonl', read the list, and pass it to plan with --keys-from.")
	}
	f.plan.Action, f.plan.Now = plan.Action(action), env.Now()
	if err := f.plan.Validate(&f.scan.Filter); err != nil {
		return console.Usagef("%w", err)
	}
	data, outs, err := f.scan.open(env, operands[1:], &f.where)
	if err != nil {
		return err
	}
	f.plan.Inputs = f.inputWords(operands[1:])
	if i := slices.IndexFunc(outs.All, (*output.Output).IsFile); i >= 0 {
		f.plan.Path, _ = filepath.Abs(f.where.Paths[i])
	}
	return f.write(ctx, env, data, outs)
}

// inputWords returns the words that read the same data from any folder.
func (f *planFlags) inputWords(operands []string) (words []string) {
	if f.scan.Shards {
		words = append(words, "--shards")
	}
	for _, operand := range operands {
		path, err := filepath.Abs(operand)
		if info, _ := os.Stat(operand); err != nil || operand == input.Stdin || info != nil && info.Mode()&fs.ModeNamedPipe != 0 {
			path = "DUMP"
		}
		words = append(words, path)
	}
	return words
}

func (f *planFlags) write(ctx context.Context, env *console.Env, data *dataset.Set, outs *output.Set) error {
	data.ChooseAllocator(ctx)
	f.scan.Allocator, f.scan.Listed = data.Allocator, data.Listed
	analysis, err := analyze.New(f.scan.Options)
	if err != nil {
		return err
	}
	p, err := plan.New(f.plan, &f.scan.Options)
	if err != nil {
		return err
	}
	defer p.Close()
	var spared int64
	err = data.ScanEach(ctx, func(ctx context.Context, s *scan.Scan) error {
		err := analysis.Read(ctx, s, p.NewWorker)
		spared += s.PassedOver()
		return err
	})
	if errors.Is(err, plan.ErrWouldGuess) {
		return console.Usagef("%w", err)
	} else if err != nil {
		return err
	}
	if err := p.CheckDatabases(); err != nil {
		return console.Advise(console.Usagef("%w", err), "Add --db, or list the keys with -f jsonl or -f csv, which give the database of each.")
	}
	r := analysis.Report()
	if spared == 0 && r.Totals.Keys > 0 {
		if err := f.plan.CheckWholeDump(f.scan.Filter); err != nil {
			return console.Usagef("%w", err)
		}
	}
	surprises := f.surprises(r, spared)
	r.Warnings = append(r.Warnings, surprises...)
	if err := outs.Write(func(out *output.Output) error { return p.Write(out.Writer, r) }); err != nil {
		return err
	}
	env.PrintWarnings(surprises)
	for _, warning := range p.Warnings() {
		env.Warnf("%s", warning)
	}
	return nil
}

// surprises tell where a selection took more than its author is likely to have meant.
func (f *planFlags) surprises(r *report.Report, spared int64) (warnings []report.Warning) {
	if action := f.plan.Action; (action == plan.Delete || action == plan.Expire) && spared == 0 && r.Totals.Keys > 0 {
		warnings = append(warnings, report.Warning{Message: "the selection spares no key: the plan " + string(action) + "s all that the dump holds"})
	}
	named := f.scan.Filter.Families
	others := slices.DeleteFunc(slices.Clone(r.Families), func(family report.Family) bool { return slices.Contains(named, string(family.Pattern)) })
	if len(named) > 0 && len(f.scan.Filter.Rows) == 0 && len(others) > 0 && len(others) < len(r.Families) {
		warnings = append(warnings, report.Warning{Message: fmt.Sprintf(
			"--family also takes %s that a report may list apart, such as %.200s; --row %.200s takes only the keys of its row",
			text.Counted(int64(len(others)), "pattern"), others[0].Pattern, text.ShellWord(named[0]))})
	}
	return warnings
}
