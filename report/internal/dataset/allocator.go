package dataset

import (
	"context"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/memory"
)

// An allocatorChoice is shared by every state of a data set that one run reads, so that it never shows as growth.
//
// No dump says which allocator its server had. The flag decides, or else the saved reports
// among the inputs, or else whether the memory that the newest state used fits Debian's.
type allocatorChoice struct {
	shards       []*shard // of all those states
	made, infers bool
}

// applyAllocator follows what has been decided, and reports whether d's dumps are to decide. Only the first to ask can.
func (d *Set) applyAllocator() (isOpen bool) {
	c := d.allocator
	if !c.made {
		c.makeWithoutDumps(d.Allocator)
	}
	if c.infers {
		d.Allocator, d.AllocatorInferred = memory.Debian.String(), true
	}
	cannotTell := func(s *shard) bool { return s.Size < 0 || s.isLog || s.settings != nil }
	isOpen, c.made = !c.made && d.Allocator == "" && d.Server == "" && !slices.ContainsFunc(d.shards, cannotTell), true
	return isOpen
}

func (c *allocatorChoice) makeWithoutDumps(flag string) {
	bundled, inferred := strings.EqualFold(flag, memory.Bundled.String()), false
	for _, s := range c.shards {
		if s.peek() == nil && s.settings != nil { // reading it gives the error
			bundled, inferred = bundled || s.settings.Allocator == "", inferred || s.settings.AllocatorInferred
		}
	}
	c.made, c.infers = flag != "" || bundled || inferred, flag == "" && !bundled && inferred
	for _, s := range c.shards {
		if bundled && s.hasBundled {
			s.useBundled()
		}
	}
}

// useBundled makes a saved report stand for the figures that it keeps beside those of Debian's allocator.
func (s *shard) useBundled() {
	s.wantsBundled, s.settings.Allocator, s.settings.AllocatorInferred = true, "", false
	if s.onSaved != nil && s.Size >= 0 {
		s.err = s.explain(s.peekFile())
	}
}

// figuresOf returns the part of a saved report that counts in this run.
func (s *shard) figuresOf(saved *report.Report) *report.Report {
	if s.hasBundled = saved.AsBundled != nil; s.hasBundled && s.wantsBundled {
		return saved.AsBundled
	}
	return saved
}

// ChooseAllocator decides ahead of a command's own pass. That takes one more, so it
// looks for evidence only where the servers have the version of one of Debian's packages.
func (d *Set) ChooseAllocator(ctx context.Context) {
	if d.applyAllocator() && d.infersDebian(ctx, nil) {
		d.env.Notef("memory is that of Debian's allocator, which fits what the server used; --allocator bundled gives that of other builds")
	}
}

// infersDebian makes the choice. It takes the evidence from r, if that is a report on all keys.
func (d *Set) infersDebian(ctx context.Context, r *report.Report) bool {
	if r == nil || len(r.Settings.Filters) > 0 {
		if !slices.ContainsFunc(d.shards, func(s *shard) bool { return s.mayBeDebian }) {
			return false
		}
		options := analyze.DefaultOptions()
		options.Config = d.Config
		var err error
		r, _, err = d.report(ctx, options)
		if d.rewindProgress(); err != nil {
			return false // the command's own pass meets the same
		}
	}
	fits := 0
	for _, source := range r.Sources {
		if source.FitsDebian {
			fits++
		}
	}
	d.allocator.infers = 2*fits > len(r.Sources) // a busy shard may hide the sign
	d.applyAllocator()
	return d.allocator.infers
}
