// Package dataset reads the inputs of a run as the shards of one data set.
package dataset

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A Request says how to read inputs.
type Request struct {
	analyze.Options
	// Shards takes the inputs as one data set, however far apart they were saved, and whatever keys they share.
	Shards bool
	// Hide is how much of names the user asked to hide. Error messages then have none.
	Hide redact.Level
	// Stop says where to end a log. NeedsLogs refuses other inputs, as a stop does.
	Stop      aof.Stop
	NeedsLogs bool
	// Partial goes on after an input that fails, with the keys that it gave. [Set.Damage] then returns the failures.
	Partial bool
	// Given reports whether the user set a flag. Saved reports supply the settings of the others.
	Given func(flag string) bool
	// SettingsPaths are the files that the options were read from. Any may be empty.
	SettingsPaths []string
	// Preamble, if set, sees the records before each dump's first key.
	Preamble parser.Visitor

	allocator *allocatorChoice
}

// A Set is the inputs of one run.
type Set struct {
	Request
	// Warnings are about the inputs as a set.
	Warnings []report.Warning
	// HideProgress is for a command whose output reaches the terminal while it reads.
	HideProgress bool

	// MayLackRows is for one of several states of a data set. Where it lacks
	// a row that is selected, it takes the names that fit the pattern.
	MayLackRows bool

	env    *console.Env
	shards []*shard

	damage []error

	rowsFound  bool
	missingRow error // says which row it lacks
}

// Find lists the inputs. It reads none of them yet.
func Find(env *console.Env, operands []string, r Request) (*Set, error) {
	if err := r.prepare(env, operands); err != nil {
		return nil, err
	}
	d := &Set{Request: r, env: env}
	sources, skipped, err := r.search().Find(operands...)
	d.noteSkipped(skipped)
	if err != nil {
		return nil, adviseOnInput(err)
	}
	d.add(sources)
	for _, s := range d.shards {
		s.operand = operandOf(s.Source, operands)
	}
	return d, nil
}

// operandOf returns the folder or archive among the operands that holds source, or else "". A named pipe counts as standard input.
func operandOf(source input.Source, operands []string) string {
	if source.Size < 0 && source.Path != input.Stdin {
		return input.Stdin
	}
	for _, operand := range operands {
		if strings.HasPrefix(source.Path, filepath.Clean(operand)+string(filepath.Separator)) {
			return filepath.Clean(operand)
		}
	}
	return ""
}

// prepare checks the operands, and reads the lists of keys that the request names.
func (r *Request) prepare(env *console.Env, operands []string) (err error) {
	if len(operands) == 0 {
		return console.Advise(console.Usagef("no input"), "Name a dump or a folder of dumps, or - for standard input.")
	}
	if slices.Contains(operands, input.Stdin) && env.StdinIsTerminal() {
		return console.Advise(console.Usagef("standard input is a terminal"), "Pipe a dump into it, or name a file.")
	}
	if slices.Contains(operands, input.Stdin) && slices.Contains(r.Filter.KeysFrom, input.Stdin) {
		return console.Usagef("standard input cannot be both a dump and the list of --keys-from")
	}
	if r.Listed == nil && len(r.Filter.KeysFrom) > 0 {
		r.Listed, err = readKeyLists(r.Filter.KeysFrom, env.Stdin)
	}
	return err
}

func (d *Set) add(sources []input.Source) {
	for _, source := range sources {
		d.shards = append(d.shards, &shard{Source: source, env: d.env, request: &d.Request})
	}
	d.allocator = cmp.Or(d.allocator, new(allocatorChoice))
	d.allocator.shards = append(d.allocator.shards, d.shards[len(d.shards)-len(sources):]...)
}

func (d *Set) noteSkipped(skipped []input.Skip) {
	for _, skip := range skipped {
		if skip.LikeShard {
			d.Warnings = append(d.Warnings, report.Warning{Code: report.WarningMissingShard, Source: skip.Path,
				Message: "it is named like a shard, but gave no dump; if its backup failed, the figures lack its keys"})
		}
	}
	const maxNamed = 20
	for _, skip := range skipped[:min(len(skipped), maxNamed)] {
		d.env.Notef("skipped %s: %s", skip.Path, skip.Reason)
	}
	if more := len(skipped) - maxNamed; more > 0 {
		d.env.Notef("skipped %s", text.Counted(int64(more), "more file"))
	}
}

// MayBeSeveral reports whether there is more than one input, or an archive on a pipe, which may hold any number.
func (d *Set) MayBeSeveral() bool {
	if len(d.shards) == 1 && d.shards[0].Size < 0 {
		_ = d.shards[0].peek() // reading the shard gives the error
	}
	return len(d.shards) > 1 || d.hasPipedArchive()
}

// Paths lists every file that the run reads, so that no output overwrites one.
func (d *Set) Paths() []string {
	paths := slices.Concat(d.SettingsPaths, d.Filter.KeysFrom)
	for _, s := range d.shards {
		paths = append(paths, s.Paths()...)
	}
	return paths
}
