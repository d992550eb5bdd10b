package advice

import (
	"cmp"
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// stuckGroupFinding returns what destroying a group of the stream that a meter has just measured would save.
func stuckGroupFinding(g *scan.Group, meter *memory.Meter) finding {
	return finding{saves: meter.GroupBytes(g.Index), group: g.Name, pending: g.Pending, pendingSeconds: *cmp.Or(g.OldestPendingSeconds, new(int64))}
}

// stuckGroups adds up the groups of one name in a family's streams, as when each tenant has a stream.
func (p *pricing) stuckGroups() (items []report.Advice) {
	for row, all := range p.byRow(p.found[hasStuckGroup].Set()) {
		for group, set := range groupBy(all, func(f *finding) string { return f.group }) {
			item := p.itemOn(report.AdviceStuckGroup, row, set)
			item.Facts.Group = quote(group)
			item.Facts.Pending = set.Sum(func(f *finding) int64 { return f.pending })
			for _, m := range set {
				item.Facts.PendingSeconds = max(item.Facts.PendingSeconds, m.Value.pendingSeconds)
			}
			items = append(items, item)
		}
	}
	return items
}

func stuckGroup(it item) wording {
	f := &it.Facts
	t := wording{
		effort: report.EffortCommand,
		summary: fmt.Sprintf("The group %s of %s has %s pending, the oldest delivered %s before the save.",
			f.Group, it.Pattern, text.Elements(f.Pending, "stream"), text.Seconds(f.PendingSeconds)),
		condition: "Nothing will read with this group again. If something should, restart its consumers: acknowledging the entries frees as much, and loses nothing.",
		how:       []string{it.redisCLI("XINFO CONSUMERS", f.Key, f.Group)},
		cost:      "The group loses its place, and its pending entries are never delivered again.",
	}
	if f.Key == "" {
		t.how = []string{it.look("--type stream"), "# For each of those streams:", it.redisCLI("XINFO CONSUMERS KEY", f.Group)}
	}
	t.how = append(t.how, "# Once its owner agrees, the group can be destroyed.")
	return t
}
