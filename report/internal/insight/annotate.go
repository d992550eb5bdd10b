package insight

import (
	"slices"

	"github.com/rdblens/rdblens/report"
)

// Annotate fills the fields of r that follow from its others: the capacity, the insights and the splits.
// They quote names, so call it again after any change to r, and last of all after hiding names.
func Annotate(r *report.Report) {
	r.Capacity, r.Insights, r.Splits = KnownCapacity(r), nil, nil
	for _, found := range Of(r) {
		r.Insights = append(r.Insights, report.Insight{Code: found.Code, Severity: found.Severity, Headline: found.Headline, Detail: found.Detail.String()})
	}
	seen := map[report.KeySplit]bool{}
	for _, k := range slices.Concat(r.Top.Memory, r.Top.ValueBytes, r.Top.Elements) {
		if !k.Big {
			continue
		}
		row := report.KeySplit{
			DB: k.DB, Key: k.Key, Source: k.Source,
			Split: EstimateSplit(&k, r.Settings.Big, r.Settings.Separator), Advice: SplitAdvice(&k, r.Settings.Big, r.Settings.Separator),
		}
		if Remedy(&k, r.Settings.Big) != "" {
			row.Split = report.Split{Method: report.SplitNone} // the advice is something else
		}
		if !seen[row] {
			seen[row] = true
			r.Splits = append(r.Splits, row)
		}
	}
}
