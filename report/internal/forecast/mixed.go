package forecast

import (
	"slices"

	"github.com/rdblens/rdblens/report"
)

// warnOfMixedServers reports whether the points are those of several servers in turn, as in a folder that all back up to.
func (h *history) warnOfMixedServers(families []report.TrendFamily) bool {
	var ids []string // of replication, which a server changes but never takes again
	identified := 0
	for _, point := range h.usable {
		if sources := h.points[point].sources; len(sources) == 1 && sources[0].ReplicationID != "" {
			ids = append(ids, sources[0].ReplicationID)
			identified++
		}
	}
	ids = slices.Compact(ids)
	if len(ids) == 1 && identified == len(h.usable) {
		return false
	}
	// A restore from a backup does bring an old ID back, but not night after night.
	isMixed := len(slices.Compact(slices.Sorted(slices.Values(ids)))) <= len(ids)-max(2, len(h.usable)/4) || h.takeTurns(families)
	if isMixed {
		h.warn(report.WarningMixedServers, "", "the backups look like those of several servers in turn, so there is no outlook; "+
			"name only those of one server, or put the shards of each time in a subfolder")
	}
	return isMixed
}

// takeTurns reports whether many points leap away from the one before, and back to where an earlier one was.
func (h *history) takeTurns(families []report.TrendFamily) bool {
	const mostServers = 8
	distance := func(a, b int) (bytes int64) {
		for i := range families {
			change := families[i].MemoryBytes[a] - families[i].MemoryBytes[b]
			bytes += max(change, -change)
		}
		return bytes
	}
	turns := 0
	for i := 2; i < len(h.usable); i++ {
		before, point := h.usable[i-1], h.usable[i]
		// One server may swing between day and night. Several are often saved soon after each other.
		least := max(h.memoryAt(before), h.memoryAt(point)) / 3
		if h.points[point].SavedAt.Sub(h.points[before].SavedAt) < h.usualGap()*3/4 {
			least /= 3
		}
		leap := distance(before, point)
		if leap > least && slices.ContainsFunc(h.usable[max(0, i-mostServers):i-1], func(earlier int) bool { return 3*distance(earlier, point) < leap }) {
			turns++
		}
	}
	return turns >= 3 && 5*turns >= 2*len(h.usable)
}
