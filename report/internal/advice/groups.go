package advice

import (
	"cmp"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/memory"
)

// stuckGroupFinding returns what destroying a group of the stream that a meter has just measured would save.
func stuckGroupFinding(g *scan.Group, meter *memory.Meter) finding {
	return finding{saves: meter.GroupBytes(g.Index), group: g.Name, pending: g.Pending, pendingSeconds: *cmp.Or(g.OldestPendingSeconds, new(int64))}
}

// stuckGroups adds up the groups of one name in a family's streams, as when each tenant has a stream.
func (p *pricing) stuckGroups() (items []report.Advice) {
	rows, sets := p.byRow(p.groups.Set())
	for _, row := range rows {
		for _, set := range groupBy(sets[row], func(f *finding) string { return f.group }) {
			item := p.itemOn(report.AdviceStuckGroup, row, set)
			item.Facts.Group = quote(set[0].Value.group)
			item.Facts.Pending = set.Sum(func(f *finding) int64 { return f.pending })
			for _, m := range set {
				item.Facts.PendingSeconds = max(item.Facts.PendingSeconds, m.Value.pendingSeconds)
			}
			items = append(items, item)
		}
	}
	return items
}
