package dataset

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/scan"
)

const (
	// maxParallelShards bounds memory: three shards of multi-tenant names pass 96 MiB.
	// One dump already uses every core, unless it has to be decompressed first.
	maxParallelShards = 2
	// maxLanes bounds the lanes of all scans together, of which each has one more than it has cores.
	maxLanes = 6
	allCores = 0
)

// Gather analyses dumps and saved reports together. After a failure it returns
// no report, or with Partial an incomplete one beside the error.
func (d *Set) Gather(ctx context.Context) (*report.Report, error) {
	saved, err := d.survey(d.Partial && d.MayBeSeveral())
	if err != nil {
		return nil, err
	}
	isOpen := d.applyAllocator()
	if saved != nil {
		d.Adopt(saved, d.Given)
	}
	if err := d.findRows(ctx); err != nil {
		return nil, err
	}
	r, failures, err := d.report(ctx, d.Options)
	if isOpen && err == nil && len(failures) == 0 && d.infersDebian(ctx, r) {
		asBundled := r
		d.rewindProgress()
		if r, failures, err = d.report(ctx, d.Options); err == nil {
			r.AsBundled = asBundled
		}
	}
	d.noteSkippedMembers()
	for _, s := range d.shards {
		d.env.PrintWarnings(s.warnings())
	}
	if errors.Is(err, report.ErrIncompatible) {
		return nil, console.Advise(console.Usagef("%w", err), "Make the reports again from their dumps, with the same flags.")
	} else if err != nil {
		return nil, err
	}
	if err := d.checkShards(); err != nil {
		return nil, err
	}
	if err := d.checkReportsDistinct(r); err != nil {
		return nil, err
	}
	if d.hasPipedArchive() && !d.Shards && len(r.Sources) == 1 && !r.Sources[0].Cluster {
		r.Slots, r.HashTags = r.Slots[:0], r.HashTags[:0] // they were summed in case more shards came
	}
	r.Warnings = append(r.Warnings, d.Warnings...)
	return r, errors.Join(failures...)
}

// report reads the inputs once.
func (d *Set) report(ctx context.Context, options analyze.Options) (r *report.Report, failures []error, err error) {
	whole, failures, err := d.analyze(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	r = whole.Report()
	return r, failures, whole.Err()
}

// analyze adds up the inputs. With Partial, it also returns the failures that it carried on after.
func (d *Set) analyze(ctx context.Context, options analyze.Options) (whole *analyze.Analysis, failures []error, err error) {
	options.Sharded = d.MayBeSeveral() || d.Shards
	whole, err = analyze.New(options)
	if err != nil {
		return nil, nil, console.Usagef("%w", err)
	}
	progress := d.showProgress()
	defer progress.stop()
	sum := &partSum{whole: whole, partial: d.Partial}
	if d.needsSerialRead() {
		err = d.addInOrder(ctx, sum, options)
	} else {
		err = d.addInParallel(ctx, sum, options)
	}
	return whole, sum.failures, err
}

// A part is what came of reading one shard. At most one of analysis and saved is set.
type part struct {
	analysis *analyze.Analysis
	saved    *report.Report
	err      error
}

// A partSum adds up parts. With partial, it notes their failures and carries on.
type partSum struct {
	whole    *analyze.Analysis
	partial  bool
	failures []error
}

func (sum *partSum) add(ctx context.Context, name string, p part) error {
	if p.err != nil && (!sum.partial || ctx.Err() != nil) {
		return p.err
	} else if p.err != nil {
		sum.failures = append(sum.failures, p.err)
	}
	switch {
	case p.analysis != nil:
		return sum.whole.Merge(p.analysis)
	case p.saved != nil:
		return sum.whole.AddReport(name, p.saved)
	}
	sum.whole.AddUnread(name)
	return nil
}

// needsSerialRead is true where one shard at a time takes all the memory that there is for it, as a replay or the samples of advice do.
func (d *Set) needsSerialRead() bool {
	return d.Advise || slices.ContainsFunc(d.shards, func(s *shard) bool { return s.archive != nil || s.isLog || s.NeedsSerialRead() })
}

func (d *Set) addInOrder(ctx context.Context, sum *partSum, options analyze.Options) error {
	for s, isReplaced := range d.inOrder() {
		p := s.analyze(ctx, options, allCores)
		if p.err == nil && isReplaced() {
			continue
		}
		if err := sum.add(ctx, s.Name(), p); err != nil {
			return err
		}
	}
	return nil
}

// addInParallel reads a few shards at a time, and adds them in order, so that the result does not depend on how many.
func (d *Set) addInParallel(ctx context.Context, sum *partSum, options analyze.Options) error {
	ctx, cancel := context.WithCancel(ctx)
	ahead := min(runtime.GOMAXPROCS(0), maxParallelShards, len(d.shards))
	cores := min(runtime.GOMAXPROCS(0), maxLanes/ahead-1)
	parts := make([]chan part, len(d.shards))
	start := func(i int) {
		if i < len(parts) {
			parts[i] = make(chan part, 1)
			go func() {
				parts[i] <- d.shards[i].analyze(ctx, options, cores)
				close(parts[i])
			}()
		}
	}
	defer func() {
		cancel()
		for _, running := range parts {
			if running != nil {
				<-running
			}
		}
	}()

	for i := range ahead {
		start(i)
	}
	for i, s := range d.shards {
		if err := sum.add(ctx, s.Name(), <-parts[i]); err != nil {
			return err
		}
		start(i + ahead)
	}
	return nil
}

func (s *shard) analyze(ctx context.Context, options analyze.Options, cores int) part {
	var p part
	if s.settings != nil {
		p.saved, p.err = s.load()
		return p
	}
	p.err = s.scan(ctx, &Request{Options: options}, cores, func(scan *scan.Scan) (err error) {
		p.analysis, err = analyze.New(options)
		if err != nil {
			return err
		}
		return p.analysis.Read(ctx, scan)
	})
	return p
}
