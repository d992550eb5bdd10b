package summary

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
)

const (
	listedPeaks    = 10
	keptPeaks      = 64 // of each shard, so that the sums of those listed are nearly always whole
	namesPerPeak   = 256
	listedFamilies = 3
)

// ExpiryPeaks are the worst seconds of one or more shards. The zero value is empty.
type ExpiryPeaks struct {
	list    []peak // worst first
	partial bool   // there were more seconds than these
}

type peak struct {
	second            int64 // Unix time
	keys, memoryBytes int64
	approximate       bool
	samples           []sample
}

// A sample stands for some of a peak's keys: it is a sampled name, or a family of a saved report.
type sample struct {
	name    []byte
	pattern report.Pattern // if name is nil
	keys    float64
}

func (p *peak) setNames(names [][]byte) {
	for _, name := range names {
		p.samples = append(p.samples, sample{name: name, keys: float64(p.keys) / float64(len(names))})
	}
}

// savedExpiry returns the peaks of a saved report.
func savedExpiry(r *report.Report) ExpiryPeaks {
	if r.Expiry == nil { // an older release saved it
		return ExpiryPeaks{partial: r.Totals.NoTTLKeys < r.Totals.Keys}
	}
	p := ExpiryPeaks{partial: len(r.Expiry.Peaks) >= listedPeaks}
	for _, row := range r.Expiry.Peaks {
		saved := peak{second: row.AtMs / 1000, keys: row.Keys, memoryBytes: row.MemoryBytes, approximate: row.Approximate}
		for _, f := range row.Families {
			saved.samples = append(saved.samples, sample{pattern: f.Pattern, keys: f.Share * float64(row.Keys)})
		}
		p.list = append(p.list, saved)
	}
	return p
}

// Merge adds the peaks of other shards, and uses them up.
func (p *ExpiryPeaks) Merge(other ExpiryPeaks) {
	for i := range p.list {
		mine := &p.list[i]
		at := slices.IndexFunc(other.list, func(theirs peak) bool { return theirs.second == mine.second })
		if at < 0 {
			mine.approximate = mine.approximate || other.partial
			continue
		}
		mine.add(&other.list[at])
		other.list = slices.Delete(other.list, at, at+1)
	}
	for _, theirs := range other.list {
		theirs.approximate = theirs.approximate || p.partial
		p.list = append(p.list, theirs)
	}
	p.partial = p.partial || other.partial
	p.cut()
}

func (p *peak) add(other *peak) {
	p.keys += other.keys
	p.memoryBytes += other.memoryBytes
	p.approximate = p.approximate || other.approximate
	p.samples = append(p.samples, other.samples...)
	if len(p.samples) <= 2*namesPerPeak {
		return
	}
	// Of each pair, the one that stands for more keys stands for both.
	halved := p.samples[:0]
	for pair := range slices.Chunk(p.samples, 2) {
		kept := slices.MaxFunc(pair, func(a, b sample) int { return cmp.Compare(a.keys, b.keys) })
		kept.keys = pair[0].keys + pair[len(pair)-1].keys*float64(len(pair)-1)
		halved = append(halved, kept)
	}
	p.samples = halved
}

func (p *ExpiryPeaks) cut() {
	slices.SortFunc(p.list, func(a, b peak) int { return cmp.Or(cmp.Compare(b.keys, a.keys), cmp.Compare(a.second, b.second)) })
	if len(p.list) > keptPeaks {
		p.list, p.partial = p.list[:keptPeaks], true
	}
}

// Rows returns the worst seconds. familyOf gives the pattern of the family that counted a key, if it knows one.
func (p *ExpiryPeaks) Rows(familyOf func(name []byte) (pattern report.Pattern, ok bool)) []report.ExpiryPeak {
	rows := []report.ExpiryPeak{}
	for _, peak := range p.list[:min(len(p.list), listedPeaks)] {
		rows = append(rows, report.ExpiryPeak{
			AtMs: peak.second * 1000, Keys: peak.keys, MemoryBytes: peak.memoryBytes, Approximate: peak.approximate,
			Families: peak.families(familyOf),
		})
	}
	return rows
}

func (p *peak) families(familyOf func(name []byte) (report.Pattern, bool)) []report.FamilyShare {
	keys := map[report.Pattern]float64{}
	for _, s := range p.samples {
		pattern, ok := s.pattern, true
		if s.name != nil {
			pattern, ok = familyOf(s.name)
		}
		if ok {
			keys[pattern] += s.keys
		}
	}
	patterns := slices.SortedFunc(maps.Keys(keys), func(a, b report.Pattern) int {
		return cmp.Or(cmp.Compare(keys[b], keys[a]), cmp.Compare(a, b))
	})
	shares := []report.FamilyShare{}
	for _, pattern := range patterns[:min(len(patterns), listedFamilies)] {
		shares = append(shares, report.FamilyShare{Pattern: pattern, Share: math.Round(100*keys[pattern]/float64(max(p.keys, 1))) / 100})
	}
	return shares
}
