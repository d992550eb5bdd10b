package scan

import (
	"cmp"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/text"
)

// obstacleCounts count the values in which a search may have missed a match.
type obstacleCounts [obstacleCount]int64

func (c *obstacleCounts) merge(other *obstacleCounts) {
	for i, n := range other {
		c[i] += n
	}
}

var obstacleWords = [obstacleCount]string{
	UnknownPacking: "encrypted or random bytes, or a compression that rdblens does not know",
	Damaged:        "compressed data that is damaged",
	TooLarge:       "compressed data that expands too far",
	ModuleForm:     "a module's own form",
}

// String says what stood in the way. It is empty for NoObstacle.
func (o Obstacle) String() string { return obstacleWords[o] }

// A laneSearch selects a lane's keys by what they hold, and counts those that it cannot vouch for.
type laneSearch struct {
	*Finder
	table      *family.Table[obstacleCounts]
	unsearched *family.Buffer[obstacleCounts]
	stats      report.Stats
}

// finds reports whether the key that has just been visited meets the search.
func (l *laneSearch) finds(k *Key) bool {
	if l.EndValue(); !l.Found() && l.obstacle != NoObstacle {
		k.SetStats(&l.stats)
		l.unsearched.Add(k.Key, k.Type, &l.stats)[l.obstacle]++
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
	for obstacle, words := range obstacleWords {
		var values int64
		var families []report.FamilyCount
		for i, counts := range result.Payloads {
			if n := counts[obstacle]; n > 0 {
				values, families = values+n, append(families, report.FamilyCount{Pattern: result.Families[i].Pattern, Keys: n})
			}
		}
		if values == 0 {
			continue
		}
		slices.SortStableFunc(families, func(a, b report.FamilyCount) int { return cmp.Compare(b.Keys, a.Keys) })
		warnings = append(warnings, report.Warning{
			Code: report.WarningUnsearched, Source: s.origin.Name,
			Unsearched: &report.Unsearched{Keys: values, Families: families[:min(len(families), listedFamilies)]},
			Message:    text.Counted(values, "value") + " could not be looked into, and may hold a match: " + words,
		})
	}
	return warnings
}
