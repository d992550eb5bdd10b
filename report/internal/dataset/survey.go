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
		settings = cmp.Or(settings, s.settings)
	}
	return settings, d.checkSavedTogether()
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

// warnOfCopies finds inputs whose heads show the same data. A report has the keys to go by, and finds more.
func (d *Set) warnOfCopies() {
	first := map[identity]*shard{}
	for _, s := range d.knownShards() {
		if original := first[s.identity]; original != nil {
			d.Warnings = append(d.Warnings, report.Warning{Code: report.WarningReplica, Source: s.Name(),
				Message: "this and " + original.Name() + " look like a primary and its replica, or copies of one dump, so their keys count twice"})
		} else if s.identity != (identity{}) {
			first[s.identity] = s
		}
	}
}
