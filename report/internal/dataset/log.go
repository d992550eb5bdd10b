package dataset

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// search looks for logs, if the request needs them.
func (r *Request) search() input.Search {
	return input.Search{Logs: r.NeedsLogs || r.Stop != aof.Stop{}}
}

// checkLogs refuses inputs that cannot be stopped as was asked, as far as they are known.
func (d *Set) checkLogs() error {
	known := d.knownShards()
	if i := slices.IndexFunc(known, func(s *shard) bool { return !s.isLog && s.err == nil }); i >= 0 && d.search().Logs {
		return console.Advise(console.Usagef("%s is not an AOF, so it has no commands", known[i].Name()),
			"Name the server's appendonlydir or appendonly.aof; it keeps one only with 'appendonly yes'.")
	}
	if d.Stop.BeforeCommand > 0 && len(known) > 1 {
		return console.Usagef("--before-command counts the commands of one log, and there are %d", len(known))
	}
	return nil
}

// shareStop leaves the stop of a comparison to the side that has logs, if only one has. Of the same log twice, it stops the earlier.
func shareStop(a, b *Set) {
	hasLogs := func(d *Set) bool {
		return slices.ContainsFunc(d.shards, func(s *shard) bool { return s.peek() == nil && s.isLog })
	}
	switch {
	case a.Stop == aof.Stop{}:
	case !hasLogs(a):
		a.Stop = aof.Stop{}
	case !hasLogs(b), slices.EqualFunc(a.shards, b.shards, func(x, y *shard) bool { return x.IsSameFile(y.Source) }):
		b.Stop = aof.Stop{}
	}
}

// keepIn returns a function that copies what cannot be read twice, or at any offset, into files.
func keepIn(files *spool.Set) input.Keep {
	return func(content io.Reader) (*io.SectionReader, error) {
		kept := files.New(256 << 10)
		_, err := io.Copy(kept, content)
		return kept.Reader(), cmp.Or(files.Err(), err)
	}
}

// readLog surveys the log that starts with a file, and passes it to use. Plain files stay
// open until then, so that it does no harm if the server rewrites its log in the meantime.
func (s *shard) readLog(ctx context.Context, first *input.File, content io.Reader, use func(*aof.Log) error) error {
	var copies spool.Set
	defer copies.Close()
	var files []aof.File
	for i, source := range append([]input.Source{s.Source}, s.Increments...) {
		file := first
		if i > 0 {
			var err error
			if file, err = source.Open(nil); err != nil {
				return err
			}
			content = file
		}
		part := aof.File{Name: source.Path, Content: file.Section(), ModTime: file.ModTime()}
		if part.Content == nil {
			part.Content, part.Err = keepIn(&copies)(content)
			_ = file.Close() // in a compressed tar, the next file can then follow on
		}
		defer file.Close()
		if part.Err != nil && (!s.request.Partial || copies.Err() != nil) {
			return &input.Error{Path: part.Name, Err: part.Err}
		}
		files = append(files, part)
	}
	if s.Path == input.Stdin {
		files[0].Name = s.Name()
	}
	log, err := aof.Open(ctx, files, aof.Options{
		Name: s.Name(), Operand: s.logOperand(), Manifest: s.Manifest, Stop: s.request.Stop, Partial: s.request.Partial, Now: s.env.Now()})
	if errors.Is(err, aof.ErrStop) {
		return console.Usagef("%w", err)
	} else if err != nil {
		return err
	}
	return use(log)
}

// logOperand returns what to type to read this log alone.
func (s *shard) logOperand() string {
	switch {
	case s.Size < 0 || s.operand == input.Stdin || s.operand == "stdin":
		return "AOF"
	case s.operand != "" && s.operand == filepath.Dir(s.Name()) && s.Manifest.Path != "":
		return s.operand
	}
	return s.Name()
}

// EachWrite passes on the writes of every log that the selection and the list of commands pick.
// It returns the logs' names, and what to know about them.
func (d *Set) EachWrite(ctx context.Context, commands []string, each func(*aof.SelectedWrite) error) (names []string, warnings []report.Warning, err error) {
	if err := d.prepareScans(ctx); err != nil {
		return nil, nil, err
	}
	selector, err := d.Selector()
	if err != nil {
		return nil, nil, err
	}
	defer d.noteSkippedMembers()
	for s := range d.inOrder() {
		err := cmp.Or(d.checkLogs(), s.err)
		if err == nil {
			err = s.read(func(file *input.File, content io.Reader) error {
				return s.readLog(ctx, file, content, func(log *aof.Log) error {
					names, warnings = append(names, s.Name()), append(warnings, log.Events()...)
					return log.Writes(ctx, aof.Selection{Commands: commands, DBs: d.Filter.DBs, Names: slices.Concat(selector.Head, selector.State)}, each)
				})
			})
		}
		if err := d.tolerate(ctx, err); err != nil {
			return nil, nil, err
		}
	}
	return names, append(warnings, d.Warnings...), nil
}
