package summary

import (
	"errors"
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// sums hold everything in a report that adds up, but for the families. They may be those of a batch, a dump, a saved
// report or a whole data set. Each part has load, to read it from a saved report, and add, to sum two of its kind.
type sums struct {
	breakdown  breakdown
	histograms histograms
	beyond     beyondKeys // of one dump, whose source takes them
	top        *topKeys
	peaks      ExpiryPeaks
	groups     scan.WorstGroups
	slots      *slotSums // nil unless the data set is known to be sharded
	projection projection
}

func newSums(top, projectedShards int) *sums {
	return &sums{top: newTopKeys(top), projection: newProjection(projectedShards)}
}

func savedSums(r *report.Report, projectedShards int) (*sums, error) {
	s := newSums(r.Settings.Top, projectedShards)
	s.breakdown = breakdown{r.Totals, r.Types, r.Encodings, r.Databases}
	s.top.load(&r.Top)
	s.peaks = savedExpiry(r)
	s.groups.Add(r.StreamGroups...)
	if len(r.Slots) > 0 {
		s.slots = new(slotSums)
		s.slots.load(r)
	}
	return s, errors.Join(s.histograms.load(&r.Histograms), s.projection.load(r))
}

// add adds other to s, and uses it up.
func (s *sums) add(other *sums) {
	s.breakdown.add(&other.breakdown)
	s.histograms.add(&other.histograms)
	s.beyond.add(&other.beyond)
	s.top.add(other.top)
	s.peaks.Merge(other.peaks)
	s.groups.Add(other.groups...)
	s.projection.add(other.projection)
	if s.slots == nil {
		s.slots = other.slots
	} else if other.slots != nil {
		s.slots.add(other.slots)
	}
}

func (s *sums) fill(r *report.Report) {
	s.breakdown.fill(r)
	r.Top, r.Settings.Top = s.top.rows(r.Types), s.top.size
	r.Histograms = s.histograms.report()
	r.StreamGroups = append([]report.GroupBacklog{}, s.groups...)
	r.Slots, r.HashTags = []report.SlotStats{}, []report.HashTagStats{}
	if s.slots != nil {
		r.Slots, r.HashTags = s.slots.heaviestSlots(), s.slots.tags.heaviest()
	}
}

// warnings are those that follow from r, which s has filled.
func (s *sums) warnings(r *report.Report) (warnings []report.Warning) {
	if absurd := r.Histograms.TTL[len(r.Histograms.TTL)-1]; absurd.Keys > 0 {
		warnings = append(warnings, report.Warning{Code: report.WarningAbsurdTTL, Message: fmt.Sprintf(
			"a TTL of ten years or more on %s; often milliseconds were passed as seconds, or a date as a duration", text.Counted(absurd.Keys, "key"))})
	}
	if s.top.shortened {
		warnings = append(warnings, report.Warning{Code: report.WarningTopShortened, Message: fmt.Sprintf(
			"the lists of top keys stop at %s, since the names are so long; for more, use rdblens keys --sort", text.Count(int64(s.top.size)))})
	}
	return warnings
}
