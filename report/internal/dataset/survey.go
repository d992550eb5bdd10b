package dataset

import (
	"cmp"
	"slices"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/text"
)

// maxSaveGap is how far apart the shards of one data set are expected to be saved.
const maxSaveGap = 12 * time.Hour

// survey looks at the start of every input, so that a wrong one is noticed before the long read.
// It returns the settings of the first saved report, if there is one.
func (d *Set) survey(tolerateFailure bool) (*report.Settings, error) {
	var settings *report.Settings
	for _, s := range d.shards {
		if err := s.peek(); err != nil && !tolerateFailure {
			return nil, err
		}
		settings, s.isDistinct = cmp.Or(settings, s.settings), !d.mayRepeat()
	}
	return settings, d.checkShards()
}

// checkShards refuses inputs that are not one data set, as far as they have been read.
func (d *Set) checkShards() error {
	return cmp.Or(d.checkLogs(), d.checkSavedTogether(), d.checkDistinct())
}

func (d *Set) checkSavedTogether() error {
	dated := slices.DeleteFunc(d.knownShards(), func(s *shard) bool { return s.savedAt.IsZero() })
	if d.Shards || len(dated) == 0 {
		return nil
	}
	first, last := slices.MinFunc(dated, bySaveTime), slices.MaxFunc(dated, bySaveTime)
	if gap := last.savedAt.Sub(first.savedAt); gap > maxSaveGap {
		return console.Advise(
			console.Usagef("%s and %s were saved %s apart, so they look like a history of backups, not the shards of one data set",
				first.Name(), last.Name(), text.Seconds(int64(gap/time.Second))),
			"See how they grow with 'rdblens trend', name one dump, or add them up anyway with --shards.")
	}
	return nil
}

func bySaveTime(a, b *shard) int { return a.savedAt.Compare(b.savedAt) }
