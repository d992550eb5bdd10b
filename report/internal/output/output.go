// Package output takes a run's results to standard output and to files, which are replaced whole or not at all.
package output

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/formats"
)

// An Output is one result on its way out. It is buffered, and its errors name it.
type Output struct {
	*bufio.Writer
	Format *Format
	// Terminal tells a table how to fit. What is not a terminal gets no colour, and a width only from COLUMNS.
	Terminal formats.Terminal

	sink       sink
	compressor io.WriteCloser // between the buffer and the sink, or nil
}

// IsFile reports whether the output stays out of sight until it is committed.
func (o *Output) IsFile() bool { return o.sink.staged != nil }

// A Set is all the results of one run. Those that are never committed leave no trace on disk.
type Set struct {
	All []*Output

	env     *console.Env
	replace Replace
}

// Open readies the outputs. Call it before the long read, so that an unwritable path is noticed at once.
// The files at inputs are never overwritten; an empty path among them is ignored.
func (r *Request) Open(env *console.Env, inputs ...string) (*Set, error) {
	for _, path := range r.Paths {
		if input, ok := findSameFile(path, inputs, env.Stdin); ok {
			return nil, console.Usagef("-o %s would overwrite the input %s", path, input)
		}
		if err := r.Replace.check(path); err != nil {
			return nil, err
		}
	}
	targets, err := r.Targets()
	if err != nil {
		return nil, err
	}
	set := &Set{env: env, replace: r.Replace}
	for _, t := range targets {
		if err := set.open(t, r.compressionOf(t.Path), r.Private); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (s *Set) open(t Target, compression string, private bool) error {
	sink, err := openSink(s.env, t.Path, private)
	if err != nil {
		return writeError(t.Path, err)
	}
	out := &Output{Format: t.Format, sink: sink}
	if out.IsFile() && slices.ContainsFunc(s.All, func(other *Output) bool { return other.IsFile() && other.sink.staged.Target == sink.staged.Target }) {
		return console.Usagef("-o names the file %s twice", t.Path)
	}
	if console.IsTerminal(sink.dst) {
		if t.Format.Binary {
			return console.Advise(console.Usagef("%s is a binary format, and would garble the terminal", t.Format.Name), "Name a file with -o, or redirect the output.")
		}
		out.Terminal.Width = console.Width(sink.dst)
		out.Terminal.Color = s.env.Getenv("NO_COLOR") == "" && s.env.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(s.env.Getenv("COLUMNS")); err == nil && columns > 0 && !out.IsFile() {
		out.Terminal.Width = columns
	}
	out.Writer = bufio.NewWriterSize(&out.sink, 64<<10)
	if compression != "" {
		out.compressor, err = compressors[compression](&out.sink)
		if err != nil {
			return err
		}
		out.Reset(out.compressor)
	}
	s.All = append(s.All, out)
	return nil
}

// WarnBesideTable prints warnings that the table format holds too, unless one screen would show them twice.
func (s *Set) WarnBesideTable(warnings []report.Warning) {
	onScreen := func(out *Output) bool { return out.Format == Table && console.IsTerminal(out.sink.dst) }
	if !console.IsTerminal(s.env.Stderr) || !slices.ContainsFunc(s.All, onScreen) {
		s.env.PrintWarnings(warnings)
	}
}

// Write has fill write each output, and commits them.
// The files come first, so that a reader that closes standard output early costs none of them.
func (s *Set) Write(fill func(*Output) error) error {
	var files, stdout []*Output
	for _, out := range s.All {
		if out.sink.path == stdoutPath {
			stdout = append(stdout, out)
		} else {
			files = append(files, out)
		}
	}
	for _, outs := range [][]*Output{files, stdout} {
		for _, out := range outs {
			err := fill(out)
			// A renderer may have lost the identity of a write error; the buffer has kept it.
			if err := cmp.Or(out.Flush(), err); err != nil {
				return err
			}
		}
		if err := s.commit(outs); err != nil {
			return err
		}
	}
	return nil
}

// Commit ends outputs that were written piece by piece.
func (s *Set) Commit() error { return s.commit(s.All) }

// commit replaces no file until all are safely on disk.
func (s *Set) commit(outs []*Output) error {
	var files []*console.StagedFile
	for _, out := range outs {
		if err := out.Flush(); err != nil {
			return err
		}
		if out.compressor != nil {
			if err := out.compressor.Close(); err != nil {
				return err
			}
		}
		if err := out.sink.close(); err != nil {
			return writeError(out.sink.path, err)
		}
		// A server may have saved a dump there during the read.
		if err := s.replace.check(out.sink.path); err != nil {
			return err
		}
		if out.IsFile() {
			files = append(files, out.sink.staged)
		}
	}
	if err := s.env.Staging.Publish(files); err != nil {
		return err
	}
	for _, out := range outs {
		if out.IsFile() && console.IsTerminal(s.env.Stderr) {
			s.env.Notef("wrote %s", out.sink.path)
		}
	}
	return nil
}
