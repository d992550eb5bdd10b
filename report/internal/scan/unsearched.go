package scan

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report/internal/values"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/text"
)

// obstacleCounts count the values in which a search may have missed a match.
type obstacleCounts [values.ObstacleCount]int64

func (c *obstacleCounts) merge(other *obstacleCounts) {
	for i, n := range other {
		c[i] += n
	}
}

// A laneSearch selects a lane's keys by what they hold, and counts those that it cannot vouch for.
type laneSearch struct {
	*values.Finder
	table      *family.Table[obstacleCounts]
	unsearched *family.Buffer[obstacleCounts]
	stats      report.Stats
}

// finds reports whether the key that has just been visited meets the search.
func (l *laneSearch) finds(k *Key) bool {
	if l.EndValue(); !l.Found() && l.Obstacle() != values.NoObstacle {
		k.SetStats(&l.stats)
		l.unsearched.Add(k.Key, k.Type, &l.stats)[l.Obstacle()]++
	}
	return l.Found()
}

func (l *laneSearch) commit() error { return l.table.Commit(l.unsearched) }

// unsearchedWarnings returns one warning for each obstacle that the search has met.
func (s *Scan) unsearchedWarnings() (warnings []report.Warning) {
	const listedFamilies = 20
	result := s.unsearchedRows
	if result == nil {
		return nil
	}
	for obstacle := range values.ObstacleCount {
		var keys int64
		var families []report.FamilyCount
		for i, counts := range result.Payloads {
			if n := counts[obstacle]; n > 0 {
				keys, families = keys+n, append(families, report.FamilyCount{Pattern: result.Families[i].Pattern, Keys: n})
			}
		}
		if keys == 0 {
			continue
		}
		slices.SortStableFunc(families, func(a, b report.FamilyCount) int { return cmp.Compare(b.Keys, a.Keys) })
		warnings = append(warnings, report.Warning{
			Code: report.WarningUnsearched, Source: s.origin.Name,
			Unsearched: &report.Unsearched{Keys: keys, Families: families[:min(len(families), listedFamilies)]},
			Message:    text.Counted(keys, "value") + " could not be looked into, and may hold a match: " + obstacle.String(),
		})
	}
	return warnings
}
