package forecast

import (
	"cmp"
	"slices"
	"time"
	"unique"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

const (
	// maxFamilies bounds the rows of a point and of a trend. The smaller families are summed under restPattern.
	maxFamilies = 1000
	restPattern = "**"
)

// A Point is what a trend keeps of a report: at most 50 KiB, since the points of a year are held together.
type Point struct {
	report.TrendPoint
	rows      []row
	restBytes int64 // of the families that have no row
	sources   []report.Source
	warnings  []report.Warning
	settings  report.Settings
}

type row struct {
	pattern           unique.Handle[report.Pattern] // most come up every night
	keys, memoryBytes int64
	// What family.Align needs beside them.
	foldedSegments     uint64 // one bit each
	group, approximate bool
}

// NewPoint returns the state that r shows.
func NewPoint(name string, savedAt time.Time, r *report.Report) *Point {
	p := &Point{
		TrendPoint: report.TrendPoint{SavedAt: savedAt.UTC(), Name: name, Totals: r.Totals, KeyspaceTableBytes: r.KeyspaceTableBytes},
		restBytes:  r.Totals.MemoryBytes,
		sources:    r.Sources, warnings: r.Warnings, settings: r.Settings,
	}
	largest := slices.Clone(r.Families)
	slices.SortStableFunc(largest, func(a, b report.Family) int { return cmp.Compare(b.MemoryBytes, a.MemoryBytes) })
	largest = insight.First(largest, maxFamilies)
	p.rows = make([]row, len(largest))
	for i, f := range largest {
		p.rows[i] = row{pattern: unique.Make(f.Pattern), keys: f.Keys, memoryBytes: f.MemoryBytes, group: f.Group, approximate: f.Approximate}
		for _, segment := range f.FoldedSegments {
			p.rows[i].foldedSegments |= 1 << segment
		}
		p.restBytes -= f.MemoryBytes
	}
	return p
}

func (r row) family() report.Family {
	f := report.Family{Pattern: r.pattern.Value(), Group: r.group, Approximate: r.approximate, Stats: report.Stats{Keys: r.keys, MemoryBytes: r.memoryBytes}}
	for segment := 0; r.foldedSegments>>segment != 0; segment++ {
		if r.foldedSegments>>segment&1 != 0 {
			f.FoldedSegments = append(f.FoldedSegments, segment)
		}
	}
	return f
}

// isPartial reports whether a read stopped at damage. The commands that an older release left out of an AOF do not count.
func (p *Point) isPartial() bool {
	return slices.ContainsFunc(p.warnings, func(w report.Warning) bool { return w.Code == report.WarningPartial })
}
