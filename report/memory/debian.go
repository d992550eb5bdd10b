package memory

import (
	"slices"

	"github.com/rdblens/rdblens/parser"
)

// debianVersions are those of the packages that were measured.
var debianVersions = []string{"redis 6.0.16", "redis 7.0.15", "redis 8.0.2", "valkey 8.0.1", "valkey 8.1.1"}

// HasDebianVersion reports whether a server has the version of one of those packages.
func HasDebianVersion(server, version string) bool {
	return slices.Contains(debianVersions, server+" "+version)
}

// FitsDebian reports whether the server that wrote a dump used about extra bytes beyond those
// that are explained with the bundled allocator, where extra is the sum of [Meter.DebianExtra].
func FitsDebian(info parser.Info, explained, extra int64) bool {
	const (
		emptyServer = 1 << 20   // measured: 0.8 to 1.1 MB
		backlog     = 1 << 20   // by default, of a server that replicates
		buffers     = 256 << 10 // of a few clients
	)
	gap := info.UsedMemory - explained - emptyServer
	if info.ReplicationID != "" {
		gap -= backlog
	}
	// A busy server of any build has a megabyte or so unexplained, so another version needs stronger evidence.
	leastExtra, tolerance := int64(8<<20), extra/5
	if HasDebianVersion(info.Server, info.ServerVersion) {
		leastExtra, tolerance = buffers, extra/2
	}
	return extra >= leastExtra && gap >= extra-tolerance && gap <= extra+tolerance+buffers
}

// DebianExtra estimates how much more the key that was last measured, at the given cost, would take with
// the [Debian] allocator. It needs no second read of the value, and leaves out streams, arrays and modules.
func (m *Meter) DebianExtra(e *parser.Entry, cost Cost) int64 {
	if m.model.allocator == Debian {
		return 0
	}
	if m.debian == nil {
		m.debian = m.model.WithAllocator(Debian)
	}
	if e.Type == parser.String {
		return m.debian.stringKey(e).Bytes - cost.Bytes
	}
	key := m.model.key(e).bytes
	extra := m.debian.key(e).bytes - key
	switch cost.Encoding {
	case ziplist, listpack, intset:
		return extra + debianRounding(cost.Bytes-key)
	case quicklist:
		return extra + debianRounding(m.model.quicklist) + debianRounding(m.model.quicklistNode)*m.list.nodes
	case hashtable, skiplist, btree:
		return extra + m.collection.debianTableExtra(e.Type)
	}
	return extra
}

func (c *collectionMeter) debianTableExtra(t parser.Type) int64 {
	extra := debianRounding(c.header().bytes) + c.debianRounding
	if bare := c.bareEntries || c.bareMembers && t == parser.Set; !bare && !c.bucketed {
		extra += debianRounding(dictEntryBytes) * c.count
	}
	if t == parser.ZSet && !c.memberInNode {
		extra += round((debianClasses.shortNodes[c.skiplistNode] - c.shortNodes[c.skiplistNode]) * float64(c.count))
	}
	return extra
}

// debianRounding returns what Debian's allocator adds to one of the bundled sizes: it lacks 24, 40 and 56.
func debianRounding(bytes int64) int64 {
	if bytes == 8 {
		return 0
	}
	return bytes & 8
}
