// Package analyze turns dumps into a [report.Report], in fixed memory.
//
// [Open] starts the scan of one dump. An [Analysis] adds up scans, other analyses and saved reports
// as shards of one data set.
package analyze

import (
	"context"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/advice"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/summary"
)

// An Analysis gathers a report. It serves one goroutine at a time.
type Analysis struct {
	options Options
	// settings are those of the options, unless saved reports brought others.
	settings report.Settings
	summary  *summary.Summary
	inputs   int
	// saved is the only input, if that is a saved report. It is shown as it was saved, and not summed again.
	saved *report.Report
}

// New returns an empty Analysis.
func New(o Options) (*Analysis, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	s, err := summary.New(summary.Options{
		Top: o.Top, Advise: o.Advise, Sharded: o.Sharded, Cluster: o.Cluster,
		Families: o.FamilyOptions(), Evictor: forecast.NewEvictor(o.Limit(), o.Resolved()),
	})
	if err != nil {
		return nil, err
	}
	return &Analysis{options: o, settings: o.Resolved(), summary: s}, nil
}

// Read runs s, which was opened with the analysis's options, and adds its dump.
// Other workers may share the pass. After a failure, the analysis holds the
// keys that came before it, and its report is incomplete.
func (a *Analysis) Read(ctx context.Context, s *scan.Scan, also ...scan.NewWorker) error {
	if err := a.accept(a.options.Resolved()); err != nil {
		return err
	}
	a.countInput(nil)
	return a.summary.Read(ctx, s, also...)
}

// Merge adds other's shards after a's own, and uses other up.
func (a *Analysis) Merge(other *Analysis) error {
	if a.options.Cluster != other.options.Cluster {
		return fmt.Errorf("%w: they differ in --cluster", report.ErrIncompatible)
	}
	if err := a.accept(other.settings); err != nil {
		return err
	}
	a.countInput(other.saved)
	a.summary.Merge(other.summary)
	return nil
}

// AddReport adds the shards of a saved report, which it may keep. Errors call it by name.
func (a *Analysis) AddReport(name string, r *report.Report) error {
	if a.options.Advise && r.Advice == nil {
		return fmt.Errorf("%s: %w: it was saved without a look inside the values; run advise on the dump itself", name, report.ErrIncompatible)
	}
	err := a.accept(r.Settings)
	if err == nil {
		err = a.summary.AddSaved(r)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	a.countInput(r)
	return nil
}

// AddUnread records a shard of which nothing could be read, which makes the report incomplete.
func (a *Analysis) AddUnread(name string) {
	a.countInput(nil)
	a.summary.AddUnread(name)
}

// countInput takes the input if it is a saved report, and else nil.
func (a *Analysis) countInput(saved *report.Report) {
	a.inputs++
	a.saved = nil
	if a.inputs == 1 {
		a.saved = saved
	}
}

// accept checks that results made with s can join the analysis.
func (a *Analysis) accept(s report.Settings) error {
	own := a.settings
	if a.inputs == 0 {
		// Options cannot restate these two, so the first input sets them if the user did not.
		if len(own.Filters) == 0 {
			own.Filters = neverNil(s.Filters)
		}
		if len(own.ServerConfig) == 0 {
			own.ServerConfig, own.ServerConfigChanges, own.ServerConfigFile = neverNil(s.ServerConfig), s.ServerConfigChanges, s.ServerConfigFile
		}
	}
	// What one input hides, the others must not show. Each has lost other groups.
	own.Masked, own.Redacted = own.Masked || s.Masked, own.Redacted || s.Redacted
	var ignored report.Effect
	if redact.LevelOf(own) > redact.Show {
		ignored = report.OnGroups
	}
	if err := compare.Settings(compare.Side{Name: "it", Settings: s}, compare.Side{Name: "this run", Settings: own}, ignored); err != nil {
		return err
	}
	a.settings = own
	return nil
}

// Report returns the sums of all that has been added, which [Derive] completes. It leaves the analysis as it was.
func (a *Analysis) Report() *report.Report {
	var r *report.Report
	if a.saved != nil {
		r = summary.Reopen(a.saved, a.options.Top)
	} else {
		r = a.summary.Report(a.settings)
	}
	if owners := a.options.Owners; owners != nil {
		r.Owners = summary.OwnersOf(r.Families, owners.ByGroup, owners.Default)
	}
	if a.saved == nil || len(a.saved.ProjectedShards) != a.options.Cluster {
		a.summary.Project(r)
	}
	r.Sources = a.options.Limit().Apply(r.Sources)
	r.Eviction = forecast.EvictionOf(r)
	if a.saved != nil {
		return r
	}
	return redact.Hide(r, redact.LevelOf(a.settings), redact.DataSet{Families: r.Families, Separator: a.settings.Separator})
}

// Err returns why [Analysis.Report] was incomplete although every input was read: a temporary file failed.
func (a *Analysis) Err() error { return a.summary.Err() }

// Derive fills in what follows from the rest of r: its findings, the sentences of its advice, and the way under its limit.
// They quote names, so it comes after those are hidden.
func Derive(r *report.Report) {
	r.Advice = slices.Clone(r.Advice)
	insight.Annotate(r)
	advice.Describe(r)
	r.Relief = insight.Relief(r)
	if r.AsBundled != nil {
		r.AsBundled = new(*r.AsBundled)
		Derive(r.AsBundled)
	}
}
