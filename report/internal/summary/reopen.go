package summary

import (
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
)

// Reopen returns a saved report as it was saved, but with rankings of at most
// top keys. Its rows are copies, so that a caller may hide names or set a baseline.
func Reopen(saved *report.Report, top int) *report.Report {
	first := func(keys []report.Key) []report.Key { return slices.Clone(keys[:min(len(keys), top)]) }
	rankings := func(r report.Rankings) report.Rankings {
		return report.Rankings{Memory: first(r.Memory), ValueBytes: first(r.ValueBytes), Elements: first(r.Elements)}
	}
	r := *saved
	r.Settings.Top = min(r.Settings.Top, top)
	r.Top = report.Top{Rankings: rankings(r.Top.Rankings), ByType: slices.Clone(r.Top.ByType), Idle: first(r.Top.Idle), Hot: first(r.Top.Hot)}
	for i := range r.Top.ByType {
		r.Top.ByType[i].Rankings = rankings(r.Top.ByType[i].Rankings)
	}
	r.Families, r.HashTags, r.Warnings = slices.Clone(r.Families), slices.Clone(r.HashTags), slices.Clone(r.Warnings)
	r.Sources, r.GoneFamilies = slices.Clone(r.Sources), slices.Clone(r.GoneFamilies)
	r.Advice = slices.Clone(r.Advice)
	insight.RankAdvice(&r) // an older release had one list
	return &r
}
