package advice

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/values"
)

// Rows tell more of a report's families.
type Rows struct {
	RowOf func(name []byte) int // the index of a key's family, or -1
	Idle  func(row int) Idle
}

// A pricing turns an Advisor's evidence into the advice for one report.
type pricing struct {
	*Advisor
	Rows
	report    *report.Report
	rows      map[report.Pattern]int
	sampled   []values.Family
	describer *values.Describer
	libraries *library.Set
}

// Advise sets the Advice of r, without its sentences, its Queues, and the Values of its families.
func (a *Advisor) Advise(r *report.Report, rows Rows) {
	p := &pricing{
		Advisor: a, Rows: rows, report: r, rows: map[report.Pattern]int{}, sampled: a.samples.Divide(r.Families, rows.RowOf),
		describer: values.NewDescriber(keyname.NewShaper(r.Settings.Separator).Shape), libraries: library.Detect(r.Families),
	}
	for row := range r.Families {
		p.rows[r.Families[row].Pattern] = row
	}
	p.describeValues()
	items := slices.Concat(p.encodingLimits(), p.stuckGroups(), p.trims(), p.endedJobs(), p.chunkSizes(), p.upgradeServer())
	for row := range r.Families {
		items = append(items, slices.Concat(
			p.compressValues(row), p.duplicateValues(row), p.binaryValues(row), p.bucketSmallKeys(row),
			p.idleKeys(row), p.shortenTTL(row), p.keptResults(row))...)
	}
	r.Advice = slices.Concat(items, p.savedItems())
	if p.saved.lacksUpgrade || len(p.dumps) > 0 && !slices.ContainsFunc(items, isUpgrade) {
		r.Advice = slices.DeleteFunc(r.Advice, isUpgrade)
	}
	r.Queues = append([]report.Queue{}, a.queues...)
	p.addSavedValues()
	insight.OrderAdvice(r)
}

// familyItem returns an item whose saving falls in one family.
func (p *pricing) familyItem(kind report.AdviceKind, row int, keys, saves int64) report.Advice {
	f := &p.report.Families[row]
	return report.Advice{
		Kind: kind, Pattern: f.Pattern, Keys: keys, SavesBytes: saves,
		Families: []report.FamilySaving{p.familySaving(row, saves)}, Facts: report.AdviceFacts{Library: f.Library},
	}
}

func (p *pricing) familySaving(row int, saves int64) report.FamilySaving {
	return report.FamilySaving{Pattern: p.report.Families[row].Pattern, SavesBytes: saves}
}

// describeValues shares the families among goroutines, since deflating their samples takes a tenth of a run.
func (p *pricing) describeValues() {
	const mostGoroutines = 4 // a deflater takes a megabyte
	var taken atomic.Int64
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostGoroutines) {
		running.Go(func() {
			describer := values.NewDescriber(keyname.NewShaper(p.report.Settings.Separator).Shape)
			for row := taken.Add(1) - 1; row < int64(len(p.sampled)); row = taken.Add(1) - 1 {
				p.report.Families[row].Values = describer.Describe(&p.sampled[row])
			}
		})
	}
	running.Wait()
}
