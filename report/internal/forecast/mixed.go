package forecast

import (
	"slices"

	"github.com/rdblens/rdblens/report"
)

// warnOfMixedServers reports whether the points are those of several servers in turn, as in a folder that all back up to.
func (h *history) warnOfMixedServers(families []report.TrendFamily) bool {
	const mostServers = 8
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
	isMixed := len(slices.Compact(slices.Sorted(slices.Values(ids)))) <= len(ids)-max(2, len(h.usable)/4)
	for servers := 2; servers <= mostServers && !isMixed; servers++ {
		isMixed = h.takeTurns(families, servers)
	}
	if isMixed {
		h.warn(report.WarningMixedServers, "", "the backups look like those of several servers in turn, so there is no outlook; "+
			"name only those of one server, or put the shards of each time in a subfolder")
	}
	return isMixed
}

// takeTurns reports whether most points are far from the one before, and much closer to the one so many before.
func (h *history) takeTurns(families []report.TrendFamily, servers int) bool {
	distance := func(a, b int) (bytes int64) {
		for i := range families {
			change := families[i].MemoryBytes[a] - families[i].MemoryBytes[b]
			bytes += max(change, -change)
		}
		return bytes
	}
	turns, tried := 0, len(h.usable)-servers
	for i := range max(0, tried) {
		point := h.usable[i+servers]
		if far := distance(point, h.usable[i+servers-1]); far > h.memoryAt(point)/10 && far > 3*distance(point, h.usable[i]) {
			turns++
		}
	}
	return tried >= max(3, servers) && 5*turns >= 4*tried
}
