package dataset

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/aof"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// A shard is one input: a dump, a log or a saved report.
type shard struct {
	input.Source
	operand string // what the user named to reach it, if not the shard itself
	env     *console.Env
	request *Request

	onSaved func(*report.Report) // if set, peek hands it the sums of a saved report

	// What peek found.
	peeked        bool
	isLog         bool
	savedAt       time.Time
	replicationID string
	settings      *report.Settings // nil for a dump
	err           error
	held          *input.File   // a stream, which cannot be opened again
	heldHead      []byte        // what peek took from it
	archive       *pipedArchive // nil unless the input is one

	mayBeDebian              bool // by its server's version
	hasBundled, wantsBundled bool // the figures that a saved report keeps in AsBundled

	isDistinct bool            // no other input can be the same data
	names      scan.NameSample // which tell otherwise, once it has been read

	replacesLast bool // it is a member of a piped archive, and counts instead of the one before

	reading      atomic.Pointer[input.File] // for the progress bar
	done         atomic.Bool
	fileReplaced bool // another file took its name during the read
}

// read passes the whole content to consume.
func (s *shard) read(consume func(file *input.File, content io.Reader) error) error {
	defer s.done.Store(true)
	if s.err != nil {
		return s.err
	}
	file := s.held
	if file == nil {
		var err error
		file, err = s.Open(s.env.Stdin)
		if err != nil {
			return s.explain(err)
		}
	}
	s.reading.Store(file)
	defer s.reading.Store(nil)
	defer file.Close()
	content := io.MultiReader(bytes.NewReader(s.heldHead), file)
	s.held, s.heldHead = nil, nil
	return s.explain(consume(file, content))
}

// scan opens the dump, or replays the log, and has run read it.
func (s *shard) scan(ctx context.Context, r *Request, cores int, run func(*scan.Scan) error) error {
	if s.settings != nil {
		return s.notADump()
	}
	dump := analyze.Dump{Name: s.Name(), Input: s.operand, Cores: cores, Preamble: r.Preamble, Salvage: s.request.Partial}
	dump.SampleNames = !s.isDistinct && s.names == nil
	var info parser.Info
	read := func() error {
		scan, err := analyze.Open(dump, &r.Options)
		if err != nil {
			return err
		}
		if err = run(scan); err == nil && dump.SampleNames {
			s.names = scan.Names()
		}
		info = scan.Info()
		return err
	}
	return s.read(func(file *input.File, content io.Reader) error {
		if s.isLog {
			return s.readLog(ctx, file, content, func(log *aof.Log) error {
				replayed, err := log.Dump(ctx)
				if err != nil {
					return err
				}
				defer replayed.Close()
				dump.Src, dump.NeverStalls, dump.Replay, dump.Warnings = replayed, true, log.Replay(), log.Warnings
				return read()
			})
		}
		dump.Src, dump.NeverStalls, dump.ModTime = content, file.IsStored(), file.ModTime()
		err := read()
		s.fileReplaced = file.Replaced()
		switch _, damaged := errors.AsType[*parser.Error](err); {
		case err == nil && info.CommandBytes > 0:
			return &input.Error{Path: s.Name(), Err: errUnmarkedLog}
		case file.Modified() && (damaged || err == nil && !info.Verified): // a checksum vouches for what was read
			return &input.Error{Path: s.Name(), Err: errors.Join(errModified, err)}
		}
		return err
	})
}

func (s *shard) notADump() error {
	return console.Advise(errors.New(s.Name()+" is a saved report, which holds only sums and top keys"), "This command needs the dump itself.")
}

// load reads the saved report.
func (s *shard) load() (*report.Report, error) {
	var saved *report.Report
	err := s.read(func(_ *input.File, content io.Reader) (err error) {
		saved, err = report.Decode(content)
		if err != nil {
			return &input.Error{Path: s.Name(), Err: err}
		}
		saved = s.figuresOf(saved)
		return nil
	})
	return saved, err
}

// warnings are about the file, not the dump, so a report does not keep them.
func (s *shard) warnings() []report.Warning {
	if !s.fileReplaced {
		return nil
	}
	return []report.Warning{{Source: s.Name(), Message: "the file was replaced while it was read; the results describe the earlier one"}}
}

// explain gives a failure of the input its name and a next step. It leaves other errors alone.
func (s *shard) explain(err error) error {
	if damage, ok := errors.AsType[*parser.Error](err); ok && s.request.Hide > redact.Show {
		damage.Key = nil
	}
	named, isNamed := errors.AsType[*input.Error](err)
	_, isUsage := errors.AsType[*console.ExitError](err)
	switch damage, isDamage := errors.AsType[*parser.Error](err); {
	case isUsage:
		return err
	case isDamage && isNamed && errors.Is(damage, named): // the parser only passed it on from a replay
		err = named
	case !isNamed && (isDamage || errors.Is(err, parser.ErrLimit)):
		err = &input.Error{Path: s.Name(), Err: err}
	case !isNamed:
		return err
	}
	return advise(err, !s.request.Partial)
}
