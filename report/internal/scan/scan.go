// Package scan reads one dump on all cores, prices each key, and hands the selected ones to workers.
package scan

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/memory"
)

// The most lanes that stay within 64 MiB. Framing, which is serial, could not keep many more busy.
const (
	// LightLanes is for workers that hold only sums.
	LightLanes = 5
	// Lanes is for workers that may hold a batch's worth of text.
	Lanes = 4
)

var errRunTwice = errors.New("the scan has already run; open the dump again")

// A Dump is one input.
type Dump struct {
	Name    string
	Src     io.Reader // the uncompressed bytes
	ModTime time.Time // stands in for the time of the save in a dump older than Redis 3.2; may be zero
	// Replay is set if the dump is made from a log, and Warnings then tells of that once the dump has ended.
	Replay   *report.Replay
	Warnings func() []report.Warning
	// Salvage says that the keys before any damage will be used, so workers must write nothing of a key until it is whole.
	Salvage bool
	// Cores is how many the scan may keep busy, for a caller that runs several at once. 0 is all.
	Cores int
	// Preamble, if it is a [parser.RecordVisitor], sees the records before the first key.
	Preamble parser.Visitor
	// Input is the folder or archive that the dump was found in, for the commands that a report offers. It may be empty.
	Input string
	// NeverStalls says that Src is a stored file. A read from a pipe costs more, since it must be possible to give it up.
	NeverStalls bool
	// SampleNames asks for [Scan.Names].
	SampleNames bool
}

// Options say which keys count, and how they are measured.
type Options struct {
	Selector     Selector
	Big          report.BigLimits
	Server       string
	ServerConfig *memory.Config
	Allocator    memory.Allocator
}

// A Scan is one pass over a dump.
type Scan struct {
	src      *cancellableReader
	reader   *parser.Reader
	origin   *report.Origin // apart, since samples point to it long after the scan
	opening  *opening
	idle     idleFilter // set with the first batch
	dump     Dump
	cores    int
	model    *memory.Model
	selector Selector
	big      report.BigLimits

	passesUnselected bool
	unsearched       *family.Table[obstacleCounts] // nil if the selection has no search
	unsearchedRows   *family.Result[obstacleCounts]

	samplesNames bool
	names        NameSample

	skipped skipped
	ran     bool
	err     error // what ended the run early
}

// Open reads d up to its first key.
func Open(d Dump, o Options) (*Scan, error) {
	src := &cancellableReader{src: d.Src, ctx: context.Background(), neverStalls: d.NeverStalls}
	first := new(opening)
	reader, err := parser.NewReader(io.TeeReader(src, first), d.Preamble)
	if err != nil {
		return nil, err
	}
	info := reader.Info()
	model, err := memory.Pick(info, o.Server, o.ServerConfig)
	if err != nil {
		return nil, err
	}
	return &Scan{
		src: src, reader: reader, opening: first, dump: d, cores: cmp.Or(max(d.Cores, 0), runtime.GOMAXPROCS(0)),
		model: model.WithAllocator(o.Allocator), selector: o.Selector, big: o.Big, samplesNames: d.SampleNames,
		origin: &report.Origin{Name: d.Name, SavedAt: info.SavedAt, Clock: cmp.Or(info.SavedAt, d.ModTime, time.Now()).UTC()},
	}, nil
}

// Info returns what the dump has said of itself so far.
func (s *Scan) Info() parser.Info { return s.reader.Info() }

// Origin returns the dump's name, and the clock that its TTLs are judged against.
func (s *Scan) Origin() *report.Origin { return s.origin }

// Model returns the model that prices the keys.
func (s *Scan) Model() *memory.Model { return s.model }

// PassedOver returns how many keys the selection has left out, once the dump has been run.
func (s *Scan) PassedOver() int64 { return s.skipped.keys }

// Select replaces the selector of a scan that has yet to run.
func (s *Scan) Select(selector Selector) { s.selector = selector }

// PassUnselected has workers get every key whose database and name are selected. [Key.Selected] tells whether
// it meets the rest of the selection. It reports whether any names are left out.
func (s *Scan) PassUnselected() bool {
	s.selector.State, s.selector.Size = nil, slices.Concat(s.selector.State, s.selector.Size)
	s.passesUnselected = true
	return len(s.selector.Head) > 0
}

// Salvages reports whether the keys before any damage will be used.
func (s *Scan) Salvages() bool { return s.dump.Salvage }

// SelectsBySize reports whether a key that visitors have seen may still be passed over.
func (s *Scan) SelectsBySize() bool { return len(s.selector.Size) > 0 || s.selector.Search != nil }

// CheckUnused fails if the scan has run.
func (s *Scan) CheckUnused() error {
	if s.ran {
		return errRunTwice
	}
	return nil
}

// Run passes every selected key to workers, of which each function makes one for each of at most mostLanes.
// It ends with the dump, at the first failure, or when ctx is done. A Scan runs once.
func (s *Scan) Run(ctx context.Context, mostLanes int, newWorkers ...NewWorker) error {
	if err := s.CheckUnused(); err != nil {
		return err
	}
	s.ran = true
	if s.selector.Search != nil {
		if s.unsearched, s.err = family.NewTable(s.selector.Families, (*obstacleCounts).merge); s.err != nil {
			return s.err
		}
	}
	// With one lane to spare, a core has work while another lane waits its turn.
	s.err = runPipeline(ctx, s, min(s.cores+1, mostLanes), newWorkers)
	s.err = cmp.Or(s.err, s.selector.Listed.Err())
	if s.unsearched != nil && s.err == nil {
		s.unsearchedRows = s.unsearched.Result(false)
		s.err = s.unsearched.Err()
	}
	return s.err
}
