package advice

import (
	"math"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

// A dump is what pricing needs to know of one server.
type dump struct {
	origin        *report.Origin
	model, newest *memory.Model
	databases     map[int]memory.Count
	// tableBytesPerKey stands in for the counts of a cluster's slots. Their many tables shrink in step with the keys.
	// It also serves a selection, which does not tell how near the tables are to halving.
	tableBytesPerKey float64
}

func (p *pricing) dumpOf(k *values.Key) *dump {
	return p.dumps[slices.IndexFunc(p.dumps, func(d *dump) bool { return d.origin == k.Origin })]
}

// tableSaving returns what the keyspace tables shed when keys go, of which some have a TTL.
// The keys lie in the dumps and databases in which the sampled ones do. For keys that are added, all is negative.
func (p *pricing) tableSaving(sampled values.SampleSet[*values.Key], keys, expiring int64) int64 {
	type place struct {
		dump *dump
		db   int
	}
	var saves int64
	all := float64(max(1, sampled.Count()))
	for at, part := range values.SampleGroup(sampled, func(k *values.Key) place { return place{p.dumpOf(k), k.DB} }) {
		share := float64(part.Count()) / all
		gone := memory.Count{Keys: int64(math.Round(share * float64(keys))), Expiring: int64(math.Round(share * float64(expiring)))}
		saves += at.dump.tableSaving(at.db, gone, p.isSelection())
	}
	return saves
}

// isSelection reports whether the server has other keys than those of the report.
func (p *pricing) isSelection() bool { return len(p.report.Settings.Filters) > 0 }

func (d *dump) tableSaving(db int, gone memory.Count, isSelection bool) int64 {
	if d.model.Cluster() || isSelection {
		return int64(d.tableBytesPerKey * float64(gone.Keys+gone.Expiring))
	}
	now := d.databases[db]
	after := memory.Count{Keys: max(0, now.Keys-gone.Keys), Expiring: max(0, now.Expiring-gone.Expiring)}
	return loadedTableBytes(d.model, []memory.Count{now}, nil) - loadedTableBytes(d.model, []memory.Count{after}, nil)
}

// loadedTableBytes returns the size of the keyspace tables in a server that has just loaded its data.
func loadedTableBytes(model *memory.Model, databases, slots []memory.Count) int64 {
	return model.KeyspaceBytes(databases, slots) + model.OutgrownTableBytes(databases)
}
