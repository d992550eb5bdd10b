// Package memory works out what each key of a dump costs in a server that has just loaded it.
//
// There are two figures, because a server's own accounting is not exact: what it
// really allocates for a key, and what MEMORY USAGE replies. [Pick] chooses the
// [Model] of a server, and the model's [Meter] computes both while the parser
// reads, in bounded memory. Sizes are those of a 64-bit build with jemalloc.
package memory

import "slices"

// A Model is one version of a server, with its settings. It is safe for concurrent use.
type Model struct {
	server
	settings
	sizeClasses
	configured  bool     // the settings are the user's, and not just the defaults
	dumpPacking Encoding // of the nodes of the dump's lists
	projected   bool     // the server is one that was asked for, in place of the dump's own
	standsIn    bool     // for a server that has no model of its own
	caveats     []string
}

// Name returns the server and its release, such as "redis-7.2".
func (m *Model) Name() string { return m.name }

// Measured reports whether the model was checked against the server that it stands for.
func (m *Model) Measured() bool {
	return m.measured && !m.standsIn
}

// Projected reports whether the model is of another release than the one that wrote the dump.
func (m *Model) Projected() bool { return m.projected }

// Cluster reports whether the server runs in cluster mode.
func (m *Model) Cluster() bool { return m.cluster }

// Caveats returns, as sentences, the reasons to trust the figures less than usual.
func (m *Model) Caveats() []string { return slices.Clone(m.caveats) }

// settings are those of a server's settings that change what a key costs.
type settings struct {
	hash, set, zset   limit
	intsetEntries     int64
	listNodeSize      int64 // items if positive; -1 to -5 stand for 4 to 64 KiB
	listCompressDepth int64 // nodes at each end of a list that stay plain; 0 for all
	arraySliceSize    int64
	arraySparseItems  int64 // the most in a slice that lists its offsets
	streamNodeBytes   int64 // 0 for no limit; a load ignores it
	cluster           bool
	eviction          eviction
}

// A limit is the most that a collection can hold and stay packed.
type limit struct {
	entries, value int64
}

// An eviction says whether a server keeps a record of use in each object, and so cannot share objects.
type eviction uint8

const (
	evictsAsDumpShows eviction = iota // it does if it saved that record
	evictsByUse
	ignoresUse
)

var defaultSettings = settings{
	hash: limit{512, 64}, set: limit{128, 64}, zset: limit{128, 64},
	intsetEntries: 512, listNodeSize: -2,
	arraySliceSize: 4096, arraySparseItems: 10,
}
