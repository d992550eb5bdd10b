package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// MaxProjectedShards is the most nodes that a cluster is designed for.
const MaxProjectedShards = 1000

// A projection sums keys by the shard of a new cluster that they would fall on. It is nil if none was asked for.
type projection []report.ProjectedShard

// newProjection divides the slots as redis-cli --cluster create does, which rounds in 32-bit floats.
func newProjection(shards int) (p projection) {
	var end float32
	for first := report.Slot(0); len(p) < shards; first = p[len(p)-1].LastSlot + 1 {
		end += keyname.Slots / float32(shards)
		p = append(p, report.ProjectedShard{FirstSlot: first, LastSlot: report.Slot(math.Round(float64(end - 1)))})
	}
	if shards > 0 {
		p[shards-1].LastSlot = keyname.Slots - 1
	}
	return p
}

func (p projection) shardOf(slot report.Slot) *report.ProjectedShard {
	i, _ := slices.BinarySearchFunc(p, slot, func(shard report.ProjectedShard, slot report.Slot) int { return cmp.Compare(shard.LastSlot, slot) })
	return &p[i]
}

// add takes a projection on as many shards.
func (p projection) add(other projection) {
	for i := range other {
		p[i].Add(&other[i].Stats)
	}
}

// load needs each of the report's own projected shards to lie within one of p's, since it has no sums by slot.
func (p projection) load(r *report.Report) error {
	if p == nil {
		return nil
	}
	var sum report.Stats
	for i := range r.ProjectedShards {
		saved := &r.ProjectedShards[i]
		if shard := p.shardOf(min(saved.FirstSlot, keyname.Slots-1)); !saved.Hidden && saved.LastSlot <= shard.LastSlot {
			shard.Add(&saved.Stats)
			sum.Add(&saved.Stats)
		}
	}
	if sum != r.Totals {
		return fmt.Errorf("%w: it was not saved with --cluster %d, and holds too little about its slots for that", report.ErrIncompatible, len(p))
	}
	return nil
}

// Project sets the projected shards of r, which is the report on what s holds, if s was asked for any.
func (s *Summary) Project(r *report.Report) {
	if s.sums.projection == nil {
		return
	}
	r.ProjectedShards = slices.Clone(s.sums.projection)
	r.Warnings = slices.DeleteFunc(r.Warnings, func(w report.Warning) bool { return w.Code == report.WarningClusterDatabases })
	var outside report.Stats
	for i := range r.Databases {
		if r.Databases[i].DB != 0 {
			outside.Add(&r.Databases[i].Stats)
		}
	}
	if outside.Keys > 0 && slices.ContainsFunc(r.Sources, clusterHasOneDatabase) {
		r.Warnings = append(r.Warnings, report.Warning{Code: report.WarningClusterDatabases, Message: fmt.Sprintf(
			"a cluster of this server has only database 0, and other databases hold %s (%s); the shards count them as if they had been moved there",
			text.Counted(outside.Keys, "key"), text.Bytes(outside.MemoryBytes))})
	}
}

// clusterHasOneDatabase is true of all but Valkey from 9.0, which has the setting cluster-databases.
func clusterHasOneDatabase(s report.Source) bool {
	version, isValkey := strings.CutPrefix(s.MemoryModel, "valkey-")
	return !isValkey || strings.HasPrefix(version, "7.") || strings.HasPrefix(version, "8.")
}
