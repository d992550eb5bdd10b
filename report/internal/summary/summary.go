// Package summary adds up the keys of dumps, and saved reports, into one [report.Report] in fixed memory.
package summary

import (
	"context"
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/advice"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/forecast"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// Options say what a Summary keeps.
type Options struct {
	Top      int // the length of each ranking
	Families family.Options
	Advise   bool // look inside values, and price remedies
	Sharded  bool // sum slots and hash tags, even of a dump that does not say that it is a cluster's
	Cluster  int  // the shards to project the keys on, or 0
	Evictor  *forecast.Evictor
}

// A Summary holds the shards that have been added. It serves one goroutine at a time.
type Summary struct {
	sharded  bool
	shards   []shard
	warnings []report.Warning
	owners   []report.OwnerStats // of saved reports
	sums     *sums
	families *family.Table[familySums]
	// advisor is nil unless every shard has been looked into, or was saved with advice.
	advisor *advice.Advisor
	advises bool
	evictor *forecast.Evictor
}

// familySums are what a family carries beside its Stats.
type familySums struct {
	idle      advice.Idle
	liveSlack int64
}

func (s *familySums) add(other *familySums) {
	s.idle.Merge(&other.idle)
	s.liveSlack += other.liveSlack
}

func savedFamilySums(f *report.Family) familySums { return familySums{liveSlack: f.LiveSlackBytes} }

// New returns an empty Summary.
func New(o Options) (*Summary, error) {
	families, err := family.NewTable(o.Families, (*familySums).add)
	if err != nil {
		return nil, err
	}
	return &Summary{sharded: o.Sharded || o.Cluster > 0, sums: newSums(o.Top, o.Cluster), families: families, advises: o.Advise, evictor: o.Evictor}, nil
}

// Read runs dump, with any other workers, and adds it as a shard. After a failure it adds the keys that came before.
func (s *Summary) Read(ctx context.Context, dump *scan.Scan, others ...scan.NewWorker) error {
	if err := dump.CheckUnused(); err != nil {
		return err
	}
	model, own := dump.Model(), newSums(s.sums.top.size, len(s.sums.projection))
	if s.sharded || model.Cluster() || dump.Info().Cluster {
		own.slots = new(slotSums)
	}
	s.expectShard(s.advises)
	if s.advisor != nil {
		others = append(slices.Clip(others), s.advisor.BeginDump(dump))
	}
	samplers, endSample := s.evictor.BeginDump()
	others = slices.Concat(others, samplers)
	lanes := scan.Lanes
	if len(others) == 0 {
		lanes = scan.LightLanes
	}
	expiries := NewExpiryCounter(dump.Origin().Clock.Unix())
	err := dump.Run(ctx, lanes, append(slices.Clip(others), func(lane *scan.Lane) scan.Worker { return newWorker(lane, own, s.families, expiries) })...)
	own.peaks = expiries.Peaks()

	source := dump.Source()
	source.Stats = own.breakdown.totals
	var slots []memory.Count
	if model.Cluster() {
		slots = own.slots.counts[:]
	}
	databases := own.breakdown.keysByDatabase()
	source.KeyspaceTableBytes += model.KeyspaceBytes(slices.Collect(maps.Values(databases)), slots)
	if s.advisor != nil {
		s.advisor.EndDump(databases, slots)
	}
	own.beyond.fill(&source)
	caveats := model.Caveats()
	if dump.PassedOver() == 0 && !model.Projected() {
		caveats = append(caveats, own.beyond.allocatorCaveats(&source, dump.Info())...)
	}
	endSample(source)
	s.shards = append(s.shards, newShard(source, own.top.overall(fingerprintKeys).Memory))
	s.warnings = append(s.warnings, dump.Warnings()...)
	for _, caveat := range caveats {
		s.warnings = append(s.warnings, report.Warning{Code: report.WarningMemoryModel, Source: source.Name, Message: caveat})
	}
	s.sums.add(own)
	return err
}

// expectShard keeps an advisor for as long as every shard that is read brings advice.
func (s *Summary) expectShard(withAdvice bool) {
	switch {
	case !withAdvice && !s.advises:
		s.advisor = nil
	case s.advisor == nil && (s.advises || len(s.shards) == 0):
		s.advisor = advice.New()
	}
}

// Merge adds other's shards after s's own, and uses other up.
func (s *Summary) Merge(other *Summary) {
	s.expectShard(other.advisor != nil)
	if s.advisor != nil && other.advisor != nil {
		s.advisor.Merge(other.advisor)
	}
	s.shards = append(s.shards, other.shards...)
	s.warnings = append(s.warnings, other.warnings...)
	s.owners = append(s.owners, other.owners...)
	s.sums.add(other.sums)
	s.evictor.Merge(other.evictor)
	s.families.Merge(other.families)
}

// derivedWarnings follow from the sums, so a merge makes them anew.
var derivedWarnings = []string{report.WarningReplica, report.WarningAbsurdTTL, report.WarningClusterDatabases}

// AddSaved adds the shards of a saved report.
func (s *Summary) AddSaved(r *report.Report) error {
	saved, err := savedSums(r, len(s.sums.projection))
	if err != nil {
		return err
	}
	if err := s.families.AddFamilies(r.Families, savedFamilySums); err != nil {
		return err
	}
	s.expectShard(r.Advice != nil)
	if s.advisor != nil {
		s.advisor.AddSaved(r)
	}
	for _, source := range r.Sources {
		largest := slices.DeleteFunc(slices.Clone(r.Top.Memory), func(k report.Key) bool { return string(k.Source) != source.Name })
		if r.Settings.Redacted {
			largest = nil // hidden names are alike on every shard
		}
		s.shards = append(s.shards, newShard(source, largest))
	}
	for _, w := range r.Warnings {
		if !slices.Contains(derivedWarnings, w.Code) {
			s.warnings = append(s.warnings, w)
		}
	}
	s.owners = append(s.owners, r.Owners...)
	s.sums.add(saved)
	s.evictor.AddSaved(r)
	return nil
}

// AddUnread records a shard of which nothing could be read, which makes the report incomplete.
func (s *Summary) AddUnread(name string) {
	s.shards = append(s.shards, shard{source: report.Source{Name: name, Checksum: report.ChecksumUnverified}})
	s.warnings = append(s.warnings, report.Warning{Code: report.WarningPartial, Source: name, Message: "it could not be read, so none of its keys are counted"})
}

// Report returns the report on all that has been added, under the given settings.
func (s *Summary) Report(settings report.Settings) *report.Report {
	r := &report.Report{SchemaVersion: report.SchemaVersion, Complete: true, Sources: []report.Source{}, Settings: settings}
	for _, shard := range s.shards {
		r.Sources = append(r.Sources, shard.source)
		r.Complete = r.Complete && shard.source.Complete
		r.KeyspaceTableBytes += shard.source.KeyspaceTableBytes
	}
	s.sums.fill(r)
	families := s.families.Result(len(r.Databases) <= 1)
	r.Families, r.Prefixes, r.Complete = families.Families, families.Prefixes, r.Complete && s.Err() == nil
	for i := range r.Families {
		r.Families[i].LiveSlackBytes = families.Payloads[i].liveSlack
	}
	library.Label(r.Families)
	r.Expiry = expiryOf(r, &s.sums.peaks, families.RowOf)
	r.Owners = savedOwners(s.owners, r.Totals)
	if s.advisor != nil {
		s.advisor.Advise(r, advice.Rows{RowOf: families.RowOf, Idle: func(row int) advice.Idle { return families.Payloads[row].idle }})
	}
	s.evictor.Fill(r, families.RowOf)
	describeBigKeys(r, families.RowOf)
	r.Warnings = append([]report.Warning{}, slices.Concat(s.warnings, replicaWarnings(s.shards), s.sums.warnings(r))...)
	return r
}

// Err returns the failure of a temporary file, which leaves the families short of keys.
func (s *Summary) Err() error { return s.families.Err() }

// Classifier tells which family of the report on all that has been added counts a key.
func (s *Summary) Classifier() *family.Classifier { return s.families.Result(false).Classifier }
