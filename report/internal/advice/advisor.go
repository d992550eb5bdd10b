// Package advice prices the remedies that would free a server's memory.
//
// A worker beside the report's own measures each key under each remedy that can be priced key by
// key, and samples the values. Once the families are known, [Advisor.Advise] turns that into
// items. They hold only facts: [Describe] writes their sentences after names are hidden.
package advice

import (
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

// An Advisor gathers the evidence for advice on one data set, in fixed memory. It serves one goroutine at a time.
type Advisor struct {
	dumps   []*dump
	samples *values.Samples

	packing packingSums
	upgrade sum
	found   [findingKinds]findings
	queues  []report.Queue

	saved savedAdvice
}

// New returns an empty Advisor.
func New() *Advisor {
	a := &Advisor{samples: values.NewSamples(), packing: packingSums{}, saved: savedAdvice{values: map[report.Pattern]savedValues{}}}
	for kind := range a.found {
		a.found[kind].Budget = findingsBytes
	}
	return a
}

// BeginDump returns the function that makes the workers for a scan. EndDump must follow the scan.
func (a *Advisor) BeginDump(s *scan.Scan) (newWorker scan.NewWorker) {
	d := &dump{origin: s.Origin(), model: s.Model(), newest: s.Model().Newest()}
	if server := s.Info().Server; (server == "keydb" || server == "dragonfly") && !d.model.Projected() {
		d.newest = d.model // their figures are those of a Redis that stands in for them
	}
	a.dumps = append(a.dumps, d)
	return func(lane *scan.Lane) scan.Worker { return a.newWorker(lane, d) }
}

// EndDump takes the number of keys in each database of the dump and, if it is a cluster's, in each slot.
func (a *Advisor) EndDump(databases map[int]memory.Count, slots []memory.Count) {
	d, counts := a.dumps[len(a.dumps)-1], slices.Collect(maps.Values(databases))
	var entries int64
	for _, count := range counts {
		entries += count.Keys + count.Expiring
	}
	tableBytes := loadedTableBytes(d.model, counts, slots)
	d.databases, d.tableBytesPerKey = databases, float64(tableBytes)/float64(max(1, entries))
	a.upgrade.saves += tableBytes - loadedTableBytes(d.newest, counts, slots)
}

// Merge adds the shards of another Advisor.
func (a *Advisor) Merge(other *Advisor) {
	a.dumps = append(a.dumps, other.dumps...)
	a.samples.Merge(other.samples)
	a.packing.merge(other.packing)
	a.upgrade = a.upgrade.plus(other.upgrade)
	for kind := range a.found {
		a.found[kind].Merge(&other.found[kind])
	}
	a.queues = longest(a.queues, other.queues...)
	a.saved.merge(&other.saved)
}

// AddSaved adds the advice, the queues and the values of a saved report.
func (a *Advisor) AddSaved(r *report.Report) {
	a.queues = longest(a.queues, r.Queues...)
	a.saved.add(r)
}
