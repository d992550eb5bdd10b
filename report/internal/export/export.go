// Package export writes the selected keys of dumps with their whole values: as a
// smaller dump, as commands for a live server, or as JSON lines.
//
// Each worker of a scan has an encoder, which writes values to the worker's spool
// as they are decoded. Commits move the spools to the output, in the dump's order.
package export

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// ErrCannotMerge is the class of error for dumps that cannot become one.
var ErrCannotMerge = errors.New("the dumps cannot be merged")

// An Export writes the keys of one or more dumps to its outputs.
type Export struct {
	options Options
	outputs []*output
}

// New returns an Export with no outputs yet. The caller must close it.
func New(o Options) *Export {
	return &Export{options: o}
}

// AddOutput takes the format rdb, resp or jsonl. It must come before the first dump is opened.
func (e *Export) AddOutput(w io.Writer, format string) {
	e.outputs = append(e.outputs, newOutput(w, formats[format], e.options))
}

// Preamble returns the visitor that each dump must be opened with, for the records before its first key.
func (e *Export) Preamble() parser.Visitor {
	var visitors []parser.Visitor
	for _, o := range e.outputs {
		visitors = append(visitors, o.preamble)
	}
	return parser.MultiVisitor(visitors...)
}

// Read writes the selected keys of s.
func (e *Export) Read(ctx context.Context, s *scan.Scan) error {
	var newWorkers []scan.NewWorker
	for _, o := range e.outputs {
		if err := o.begin(s); err != nil {
			return err
		}
		newWorkers = append(newWorkers, o.nextWorker)
	}
	return s.Run(ctx, scan.Lanes, newWorkers...)
}

// Finish ends the outputs, after the last dump.
func (e *Export) Finish() (err error) {
	for _, o := range e.outputs {
		err = cmp.Or(err, o.finish())
	}
	return err
}

// Close removes the temporary files.
func (e *Export) Close() (err error) {
	for _, o := range e.outputs {
		err = cmp.Or(err, o.close())
	}
	return err
}

// Keys returns the number of keys in the output that has most.
func (e *Export) Keys() (keys int64) {
	for _, o := range e.outputs {
		keys = max(keys, o.counts[exportedKeys])
	}
	return keys
}

// Warnings say what was left out, and what a server needs to load the rest.
func (e *Export) Warnings() (warnings []string) {
	for _, o := range e.outputs {
		all := o.counts
		all.add(&o.preamble.counts)
		if !e.options.isWhole() && !o.isDump {
			all[libraries], all[moduleData] = 0, 0
		}
		for _, warning := range all.warnings() {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// Options say how an [Export] writes the keys that a scan selects.
type Options struct {
	Sample  float64 // the share of names to keep, up to 1; 0 keeps all
	Several bool    // there is more than one dump

	// Selective says that the scans have a selection. Whoever chooses keys expects nothing but keys,
	// and a module's own data, such as a search index, may name those that were not chosen.
	Selective  bool
	Functions  bool // a dump keeps its function libraries and cached scripts even so
	ModuleData bool // a dump keeps its modules' own data even so

	Restore
}

// Restore holds the options of the format resp.
type Restore struct {
	Replace      bool      // a key that the server has already
	Persist      bool      // drop every TTL, and so keep the keys and fields that have expired
	AllowRepeats bool      // a key may be in several dumps
	Prefix       string    // for every name
	ToDB         *int      // in place of each key's own database
	Slots        [][2]int  // if any: only the names, with their prefix, from the first to the last slot of one of these
	Now          time.Time // what has expired by then is left out
}

// isWhole reports whether every key of the dumps is asked for.
func (o *Options) isWhole() bool { return !o.Selective && (o.Sample == 0 || o.Sample == 1) }

// samples reports whether name is in the sample. Its hash is the same on every
// run, so a name stays in the sample from dump to dump, and in every larger one.
func (o *Options) samples(name []byte) bool {
	return o.Sample == 0 || float64(xxhash.Sum64(name)>>11) < o.Sample*(1<<53)
}

func (o *Options) hasSlotOf(name []byte) bool {
	slot := int(keyname.Slot(name))
	return slices.ContainsFunc(o.Slots, func(r [2]int) bool { return r[0] <= slot && slot <= r[1] })
}
