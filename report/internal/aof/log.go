// Package aof replays an append-only file, and presents what a server would load from it as a dump.
//
// A log is a base, which may be a dump, and commands. [Open] surveys the commands: where they end, what
// was flushed, and which server wrote them. [Log.Dump] passes on the keys of the base that no command
// names. It splits the other keys and the commands by a hash of the key into temporary files, and
// rebuilds one key at a time, or one set of the keys that commands such as RENAME join.
package aof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// The classes of failure, for errors.Is. Each is in an [*input.Error], and names no key. Damage in a base has the parser's classes.
var (
	ErrDamaged     = errors.New("the log is damaged")
	ErrUnsupported = errors.New("cannot be replayed")
	ErrLimit       = errors.New("past a limit")
	ErrStop        = errors.New("the log cannot be stopped there")

	errCut = errors.New("the log ends inside a command or a transaction")
)

// A File is one of a log's.
type File struct {
	Name    string
	Content *io.SectionReader // uncompressed
	ModTime time.Time         // may be zero
	Err     error             // what kept the rest of the file from being read, or nil

	dumpBytes   int64 // of the dump that it starts with
	isRewritten bool  // it is a base of commands
}

func (f *File) errorAt(offset int64, err error) error {
	return &input.Error{Path: f.Name, Err: fmt.Errorf("offset %d: %w", offset, err)}
}

// dumpError leaves out the key that the parser names.
func (f *File) dumpError(err error) error {
	if failure, ok := errors.AsType[*parser.Error](err); ok {
		return f.errorAt(failure.Offset, cmp.Or(f.Err, failure.Err))
	}
	return err
}

func (f *File) fromStart() io.Reader { return io.NewSectionReader(f.Content, 0, f.Content.Size()) }

// A Stop says where to end a log early. Of a transaction, all commands count or none. The zero Stop takes the whole log.
type Stop struct {
	At            time.Time // leaves out the commands that are stamped later
	BeforeCommand int64     // by its [report.Write.Number]
	BeforeFlush   bool      // the last FLUSHALL or FLUSHDB that the other two leave
}

// Flags returns the flags that give the stop.
func (s Stop) Flags() (flags []string) {
	if !s.At.IsZero() {
		flags = append(flags, "--at "+s.At.UTC().Format(time.RFC3339))
	}
	if s.BeforeCommand > 0 {
		flags = append(flags, fmt.Sprint("--before-command ", s.BeforeCommand))
	}
	if s.BeforeFlush {
		flags = append(flags, "--before-flush")
	}
	return flags
}

// Options say how to read a log.
type Options struct {
	// Name is what to call the log, and Operand what to type to read it again.
	Name, Operand string
	Manifest      input.Manifest
	Stop
	// Partial goes on after damage, and without the keys of commands that cannot be replayed. The dump then ends in the error.
	Partial bool
	// Now is the clock of a log that has no other.
	Now time.Time
}

// limits bound the memory of a replay.
type limits struct {
	partitionBytes int
	joinedKeys     int   // in one segment
	valueBytes     int64 // of one key, or of those that are joined
}

// A Log is an append-only file that has been surveyed.
type Log struct {
	options Options
	limits  limits
	files   []File
	base    *parser.Info // nil if it starts with no dump

	// lacksBase marks one of the later files of a directory, which says nothing of what its keys held before.
	lacksBase bool

	*survey
	format  format
	clock   time.Time
	damage  error            // what ended the survey early
	cut     []report.Warning // says what was dropped at the end, if anything was
	notices []report.Warning
}

// Open surveys the files of a log, which are in order.
func Open(ctx context.Context, files []File, o Options) (*Log, error) {
	l := &Log{options: o, files: slices.Clone(files), limits: limits{partitionBytes: 16 << 20, joinedKeys: 1 << 20, valueBytes: 4 << 30}}
	if err := l.examineBase(); err != nil {
		return nil, err
	}
	if err := l.surveyUpToStop(ctx); err != nil {
		return nil, err
	}
	if l.damage != nil && !o.Partial {
		return nil, l.damage
	}
	return l, nil
}

func (l *Log) failure(err error) error { return &input.Error{Path: l.options.Name, Err: err} }

// examineBase finds where the commands of the first file begin.
func (l *Log) examineBase() error {
	first := &l.files[0]
	l.lacksBase = l.options.Manifest.Path == "" && strings.Contains(filepath.Base(first.Name), ".incr.aof")
	var start [1]byte
	if n, _ := first.Content.ReadAt(start[:], 0); n == 0 || start[0] != 'R' && start[0] != 'V' { // the cursor reports what else it is
		first.isRewritten = len(l.files) > 1 && strings.Contains(filepath.Base(first.Name), ".base.")
		return nil
	}
	reader, err := parser.NewReader(first.fromStart(), nil)
	if err != nil {
		return first.dumpError(err)
	}
	l.base, first.dumpBytes = new(reader.Info()), first.Content.Size()
	if strings.Contains(filepath.Base(first.Name), ".base.rdb") { // a server appends nothing to it, which spares a pass
		return nil
	}
	for batch := parser.NewBatch(nil); err == nil; {
		err = reader.ReadBatch(batch)
	}
	if err != io.EOF {
		l.damage = first.dumpError(err) // and its commands cannot be found
		l.files = l.files[:1]
	} else if info := reader.Info(); info.CommandBytes > 0 {
		first.dumpBytes -= info.CommandBytes
	} else if len(info.Warnings) > len(l.base.Warnings) && first.Content.Size() > info.Bytes {
		first.dumpBytes = info.Bytes // for the cursor to report what follows
	}
	return nil
}

// setClock picks the time that TTLs are judged against.
func (l *Log) setClock(stamp int64) {
	var baseSaved, modified time.Time
	if l.base != nil {
		baseSaved = l.base.SavedAt
	}
	for _, f := range l.files {
		if f.Content.Size() > 0 {
			modified = f.ModTime
		}
	}
	switch {
	case stamp > 0:
		l.clock = time.Unix(stamp, 0)
	case l.end == 0 && !baseSaved.IsZero():
		l.clock = baseSaved
	default:
		l.clock = cmp.Or(modified, l.options.Now).Truncate(time.Second)
		when := "the time of its last write to disk"
		if l.clock.Before(baseSaved) {
			l.clock, when = baseSaved, "the time of its base"
		} else if modified.IsZero() {
			when = "the present"
		}
		l.notices = append(l.notices, l.notice("the log has no timestamps, so TTLs are judged against "+when+", "+text.Second(l.clock.UTC())))
	}
	if l.clock.Before(baseSaved) {
		l.clock = baseSaved
	}
}

// Replay says how much of the log counts.
func (l *Log) Replay() *report.Replay {
	return &report.Replay{Writes: l.writes, Stop: l.options.Flags()}
}

// Events returns the warnings about what happened to the log: a flush, and a cut.
func (l *Log) Events() (warnings []report.Warning) {
	if l.lastLoss != nil {
		warnings = append(warnings, l.flushWarning(l.lastLoss))
	}
	return append(warnings, l.cut...)
}

// Warnings returns the Events, and what the replay assumed. Call it only once the dump has ended.
func (l *Log) Warnings() []report.Warning { return append(l.Events(), l.notices...) }

func (l *Log) notice(message string) report.Warning {
	return report.Warning{Code: report.WarningAppendOnly, Source: l.options.Name, Message: message}
}

// flushWarning offers a file before the load, since a large load sets off the rewrite that would destroy the log.
func (l *Log) flushWarning(flush *flush) report.Warning {
	what, flags := "every database", "--before-flush"
	if l.options.Stop != (Stop{}) || flush != l.lastFlush {
		flags = fmt.Sprint("--before-command ", flush.number)
	}
	if flush.command == "FLUSHDB" {
		what, flags = fmt.Sprint("database ", flush.db), fmt.Sprint(flags, " --db ", flush.db)
	}
	if flush.stamp > 0 {
		what += " at " + text.Second(time.Unix(flush.stamp, 0).UTC())
	}
	var others string
	if l.flushes > 1 {
		others = fmt.Sprintf(" The log has %s flushes in all, which 'rdblens log --command flushall,flushdb -f jsonl' numbers for --before-command.", text.Count(l.flushes))
	}
	return report.Warning{
		Code: report.WarningFlushed, Source: l.options.Name,
		Message: fmt.Sprintf("%s emptied %s, as command %d.%s Copy the log before the server rewrites it, and get the data back with:", flush.command, what, flush.number, others),
		Command: fmt.Sprintf("rdblens export %s %s -o recovered.resp && redis-cli -h HOST --pipe < recovered.resp", flags, text.ShellWord(l.options.Operand)),
	}
}

// gap returns the first reason why the result cannot be whole, of those that the survey shows.
func (l *Log) gap() error {
	switch {
	case l.damage != nil:
		return l.damage
	case l.lacksBase:
		return l.failure(input.ErrNoManifest)
	case l.unsupported != nil:
		return l.failure(l.unsupported)
	}
	return nil
}

// Dump returns the result of the replay, which runs while it is read. The caller must close it.
func (l *Log) Dump(ctx context.Context) (io.ReadCloser, error) {
	gap := l.gap()
	switch {
	case gap != nil && !l.options.Partial:
		return nil, gap
	case gap == nil && l.end == 0 && l.base != nil:
		return io.NopCloser(io.NewSectionReader(l.files[0].Content, 0, l.files[0].dumpBytes)), nil
	}
	ctx, cancel := context.WithCancel(ctx)
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(newReplay(ctx, l, writer).run())
	}()
	return &dump{reader, cancel, done}, nil
}

type dump struct {
	*io.PipeReader
	cancel context.CancelFunc
	done   chan struct{}
}

// Close waits until the replay has let go of the log's files.
func (d *dump) Close() error {
	d.cancel()
	err := d.PipeReader.Close()
	<-d.done
	return err
}
