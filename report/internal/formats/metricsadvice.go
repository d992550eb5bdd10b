package formats

import (
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// advice writes savings by kind, since items are named after keys, which change from night to night.
func (m *metricsWriter) advice(r *report.Report) {
	if r.Advice == nil {
		return
	}
	var total int64
	byKind := map[report.AdviceKind]int64{}
	for _, item := range r.Advice {
		total += item.AddsBytes
		byKind[item.Kind] += item.SavesBytes
	}
	m.single("advice_saves_bytes", "Memory that all the advice together would free.", total)
	m.gauge("advice_kind_saves_bytes", "Memory that the advice of one kind would free. Kinds may overlap.")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		m.sample(byKind[kind], "kind", string(kind))
	}
}
