package advice

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// idleDays is how long a key must have been unused to count as idle.
const idleDays = 30

// Idle sums those keys of a family that have long been unused.
type Idle struct {
	keys, expiring, memoryBytes int64
}

// Add counts k if it is idle.
func (i *Idle) Add(k *scan.Key) {
	if k.Idle > idleDays*24*60*60 {
		i.Merge(&Idle{1, scan.OneIf(k.Expires), k.Cost.Bytes})
	}
}

// Merge adds other to i.
func (i *Idle) Merge(other *Idle) {
	i.keys += other.keys
	i.expiring += other.expiring
	i.memoryBytes += other.memoryBytes
}

func (p *pricing) idleKeys(row int) []report.Advice {
	idle := p.Idle(row)
	if idle.keys == 0 || RunsJobs(p.report.Families[row].Library) {
		return nil
	}
	saves := idle.memoryBytes + p.tableSaving(p.sampled[row].Keys, idle.keys, idle.expiring)
	return []report.Advice{p.familyItem(report.AdviceIdleKeys, row, idle.keys, saves)}
}
