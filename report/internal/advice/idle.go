package advice

import (
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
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
	if idle.keys == 0 || runsJobs(p.report.Families[row].Library) {
		return nil
	}
	saves := idle.memoryBytes + p.tableSaving(p.sampled[row].Keys, idle.keys, idle.expiring)
	return []report.Advice{p.familyItem(report.AdviceIdleKeys, row, idle.keys, saves)}
}

func idleKeys(it item) wording {
	return wording{
		effort:  report.EffortCommand,
		summary: fmt.Sprintf("In %s, %s gone unused for over %d days.", it.Pattern, text.Counted(it.Keys, "key")+text.Plural(it.Keys, " has", " have"), idleDays),
		condition: "Nothing needs them. A key also looks idle if a quarterly job reads it, if clients only test it with EXISTS, TYPE or TTL, " +
			"or if it is read on a replica or primary other than the one that saved the dump.",
		how:  []string{it.look(fmt.Sprintf("--idle-over %dd", idleDays)), "# Once the owner agrees, rdblens plan delete takes the same selection."},
		cost: "The keys are gone.",
	}
}
