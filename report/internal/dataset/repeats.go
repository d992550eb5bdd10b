package dataset

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// mayRepeat reports whether the inputs could be the same data twice, and the user has not ruled that out.
func (d *Set) mayRepeat() bool { return !d.Shards && d.MayBeSeveral() }

// checkDistinct refuses inputs that are the same data twice, as far as they have been read.
func (d *Set) checkDistinct() error {
	if d.Shards {
		return nil
	}
	shards := d.knownShards()
	withID := map[string]*shard{}
	for _, s := range shards {
		if first := withID[s.replicationID]; first != nil {
			return repeatError(first.Name() + " and " + s.Name() + " have the same replication ID")
		} else if s.replicationID != "" {
			withID[s.replicationID] = s
		}
	}
	if a, b := findOverlap(shards); a != nil {
		return repeatError(a.Name() + " and " + b.Name() + " have many of the same keys")
	}
	return nil
}

// checkReportsDistinct is checkDistinct for inputs among which are saved reports. Those have only their largest keys to go by.
func (d *Set) checkReportsDistinct(r *report.Report) error {
	i := slices.IndexFunc(r.Warnings, func(w report.Warning) bool { return w.Code == report.WarningReplica })
	if i < 0 || !d.mayRepeat() || !slices.ContainsFunc(d.knownShards(), func(s *shard) bool { return s.settings != nil }) {
		return nil
	}
	return repeatError(r.Warnings[i].Source + " repeats another input")
}

func repeatError(evidence string) error {
	return console.Advise(
		console.Usagef("%s, so they look like the same data twice: two backups of one server, or a primary and its replica", evidence),
		"Name one dump of each shard, see a history with 'rdblens trend', or take them all with --shards.")
}

// RefuseRepeats is a pass ahead of [Set.ScanEach], for output that cannot be taken back. It reads only names.
func (d *Set) RefuseRepeats(ctx context.Context) error {
	if !d.mayRepeat() {
		return nil
	}
	if err := d.prepareScans(ctx); err != nil {
		return err
	}
	defer d.rewindProgress()
	for _, s := range d.shards {
		if s.Size < 0 || s.names != nil {
			continue
		}
		// The command's own pass reports any damage.
		_ = s.scan(ctx, &d.Request, allCores, func(names *scan.Scan) error {
			names.Select(scan.Selector{Head: scan.Tests{func(*scan.Key) bool { return false }}})
			return names.Run(ctx, scan.LightLanes)
		})
	}
	return cmp.Or(ctx.Err(), d.checkDistinct())
}

// findOverlap returns two shards that share more names than the few which an application keeps on every server.
func findOverlap(shards []*shard) (a, b *shard) {
	type holding struct {
		hash  uint64
		shard int
	}
	var all []holding
	for i, s := range shards {
		for _, hash := range s.names {
			all = append(all, holding{hash, i})
		}
	}
	slices.SortFunc(all, func(x, y holding) int { return cmp.Or(cmp.Compare(x.hash, y.hash), x.shard-y.shard) })
	shared := map[[2]int]int{}
	for i := 1; i < len(all); i++ {
		if all[i].hash != all[i-1].hash {
			continue
		}
		pair := [2]int{all[i-1].shard, all[i].shard}
		shared[pair]++
		if a, b := shards[pair[0]], shards[pair[1]]; isOverlap(shared[pair], a.names, b.names) {
			return a, b
		}
	}
	return nil, nil
}

// isOverlap sets a low bar, since most keys of a cache come and go between two backups.
func isOverlap(shared int, a, b scan.NameSample) bool {
	const leastShared, leastPercent = 12, 10
	fewest := min(countSeenBy(a, b), countSeenBy(b, a))
	isWhole := max(len(a), len(b)) < scan.NameSampleSize
	return shared >= leastShared && 100*shared >= leastPercent*fewest || isWhole && 2*shared > max(len(a), len(b))
}

// countSeenBy returns how many hashes of s are low enough to be in the other sample, if its dump has those keys.
func countSeenBy(s, other scan.NameSample) int {
	limit := uint64(math.MaxUint64)
	if len(other) == scan.NameSampleSize {
		limit = other[len(other)-1]
	}
	count, _ := slices.BinarySearch(s, limit)
	return count
}
