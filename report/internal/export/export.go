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
	"fmt"
	"io"
	"slices"

	"github.com/rdblens/rdblens/parser"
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

// AddOutput must come before the first dump is opened.
func (e *Export) AddOutput(w io.Writer, formatName string) error {
	format, known := formats[formatName]
	if !known {
		return fmt.Errorf("no export has the format %q", formatName)
	}
	e.outputs = append(e.outputs, newOutput(w, format, e.options))
	return nil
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
	var newWorkers []func() scan.Worker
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
