package memory

import "math"

// A server is what sets one release apart from the others. Sizes are those of the C structs named.
type server struct {
	name     string
	measured bool

	// The dumps that it loads.
	rdbVersion    int // the newest under the REDIS header
	valkeyVersion int // and under the VALKEY header

	// Encodings.
	packing    Encoding // ziplist or listpack
	packsSets  bool
	packsLists bool // a list of one small node is just that node's blob
	scores     scoreStyle

	// Keys and strings.
	naming         naming
	embedding      embedding
	sharesIntegers bool

	// Tables.
	tableHeader     int64 // dict or hashtable
	bucketed        bool  // Valkey's hashtable, in place of a dict
	objectElements  bool  // a member, field or value is an robj, and not just an sds
	bareMembers     bool  // a set's member needs a dictEntry only if its slot is taken
	bareEntries     bool  // so does a field, or a member of a zset
	taggedFields    bool  // the name of a field is an mstr, which has room for a TTL
	joinedFields    bool  // a short field and its value share an allocation
	fieldTTLs       fieldTTLs
	hashPresizing   hashPresizing
	templatesHashes bool

	// Skiplists.
	skiplistHeader size  // zset, zskiplist and the head node
	skiplistNode   int64 // zskiplistNode, without its levels
	memberInNode   bool
	hasBTrees      bool // in their place

	// Lists and streams.
	quicklist, quicklistNode, quicklistLZF     int64
	stream, rax, group, consumer, pendingEntry int64
	raxAccounting                              raxAccounting
	reservesStreamNodes                        bool // XADD allocates a node in advance
	indexesPending                             bool // a stream has one more rax, over what is pending in any group

	// Where MEMORY USAGE differs from what was allocated.
	countsBlobsUnrounded bool
	unroundedSDSBelow    int64 // a shorter sds counts as what it asked for
	countsBareMembers    bool  // as they are, and not at a dictEntry each
	omitsStreamHeader    bool
	countsModuleDicts    bool // as they are, and not at a flat price per node
	omitsName            bool // unless the value is an embedded string

	// The keyspace.
	slotIndex     slotIndex
	slotLinks     size  // what a key of a cluster pays, with linkedSlots
	keysHeader    int64 // of a table of keys, with its metadata
	ttlsHeader    int64 // of a table of the keys that expire
	growsKeyspace bool  // a load does not size those tables beforehand
}

// next returns the release that follows s.
func (s server) next(name string, measured bool, change func(*server)) server {
	s.name, s.measured = name, measured
	change(&s)
	return s
}

const measured, fromSource = true, false

var (
	redis32 = server{
		name: "redis-3.2", measured: fromSource, rdbVersion: 7,
		packing: ziplist, embedding: embedsValueUncounted, sharesIntegers: true,
		tableHeader: 96, objectElements: true, skiplistHeader: exact(688), skiplistNode: 24,
		quicklist: 32, quicklistNode: 32, quicklistLZF: 4,
		stream: 40, rax: 24, group: 32, consumer: 24, pendingEntry: 24,
		countsBlobsUnrounded: true, unroundedSDSBelow: math.MaxInt64, omitsStreamHeader: true,
		slotIndex: linkedSlots, slotLinks: hidden(96), // a skiplist node, and an robj for a copy of the name
	}
	redis40 = redis32.next("redis-4.0", fromSource, func(s *server) {
		s.rdbVersion, s.objectElements, s.slotIndex = 8, false, raxOfSlots
	})
	redis50 = redis40.next("redis-5.0", fromSource, func(s *server) {
		s.rdbVersion, s.quicklist = 9, 40
		s.skiplistHeader = exact(1328) // 64 levels
	})
	redis60 = redis50.next("redis-6.0", measured, func(s *server) {
		s.skiplistHeader, s.unroundedSDSBelow = exact(688), 0
	})
	redis62 = redis60.next("redis-6.2", measured, func(s *server) {
		s.omitsStreamHeader, s.reservesStreamNodes = false, true
	})
	redis70 = redis62.next("redis-7.0", measured, func(s *server) {
		s.rdbVersion = 10
		s.packing, s.scores, s.embedding, s.countsBlobsUnrounded = listpack, longScores, embedsValue, false
		s.tableHeader, s.hashPresizing = 56, presizesForRest
		s.quicklistNode, s.quicklistLZF, s.stream, s.group = 40, 8, 80, 40
		s.slotIndex, s.slotLinks = linkedSlots, exact(16)
	})
	redis72 = redis70.next("redis-7.2", measured, func(s *server) {
		s.rdbVersion = 11
		s.packsSets, s.packsLists, s.bareMembers, s.scores = true, true, true, shortScores
		s.consumer = 32
		s.slotLinks = size{16, 8}
	})
	redis74 = redis72.next("redis-7.4", measured, func(s *server) {
		s.rdbVersion, s.taggedFields = 12, true
		s.fieldTTLs = fieldTTLs{perField: 18, perHash: 5, packedHeader: 32, tableHeader: 96}
		s.slotIndex, s.keysHeader, s.ttlsHeader, s.growsKeyspace = tablePerSlot, 64, 64, true
	})
	redis80 = redis74.next("redis-8.0", measured, func(s *server) {
		s.keysHeader = 2560 // with a histogram of key sizes
		s.growsKeyspace = false
	})
	redis82 = redis80.next("redis-8.2", fromSource, func(s *server) {
		s.naming, s.embedding, s.sharesIntegers = nameInObject, embedsUpTo41, false
		s.stream, s.pendingEntry, s.indexesPending = 112, 32, true
	})
	redis84 = redis82.next("redis-8.4", fromSource, func(s *server) {
		s.stream, s.group = 120, 48
	})
	redis86 = redis84.next("redis-8.6", measured, func(s *server) {
		s.rdbVersion = 13
		s.bareEntries, s.taggedFields, s.joinedFields, s.hashPresizing = true, false, true, presizesForAll
		s.fieldTTLs.perField, s.fieldTTLs.packedHeader = 16, 24
		s.skiplistHeader, s.skiplistNode, s.memberInNode = exact(696), 16, true
		s.quicklist = 48
		s.stream, s.rax, s.group, s.pendingEntry, s.raxAccounting = 160, 32, 56, 64, countsAllRaxes
		s.countsBlobsUnrounded, s.unroundedSDSBelow = true, tinySDS
		s.ttlsHeader = 96
	})
	redis88 = redis86.next("redis-8.8", measured, func(s *server) {
		s.rdbVersion, s.group, s.keysHeader, s.countsModuleDicts = 14, 64, 96, true
	})
	redis810 = redis88.next("redis-8.10", fromSource, func(s *server) {
		s.rdbVersion, s.templatesHashes = 15, true
	})

	valkey72 = redis72.next("valkey-7.2", fromSource, func(*server) {})
	valkey80 = valkey72.next("valkey-8.0", measured, func(s *server) {
		s.naming, s.countsBareMembers = nameInEntry, true
		s.slotIndex, s.keysHeader, s.ttlsHeader = tablePerSlot, 80, 80
	})
	valkey81 = valkey80.next("valkey-8.1", measured, func(s *server) {
		s.naming, s.embedding, s.sharesIntegers, s.omitsName = nameInObject, embedsInAbout64, false, true
		s.tableHeader, s.bucketed, s.joinedFields = 72, true, true
		s.rax, s.raxAccounting = 32, countsIDRaxes
		s.keysHeader, s.ttlsHeader = 96, 96
	})
	valkey90 = valkey81.next("valkey-9.0", measured, func(s *server) {
		s.valkeyVersion, s.omitsName, s.embedding = 80, false, embedsIn64
		s.fieldTTLs = fieldTTLs{perField: 8, perHash: 13}
	})
	valkey91 = valkey90.next("valkey-9.1", measured, func(s *server) {
		s.embedding, s.tableHeader = embedsIn128, 80
		s.skiplistHeader, s.skiplistNode, s.memberInNode = size{656, 544}, 17, true
	})
	valkey92 = valkey91.next("valkey-9.2", fromSource, func(s *server) {
		s.valkeyVersion, s.hasBTrees = 81, true
	})
)

// servers lists the releases of each product, oldest first.
var servers = []server{
	redis32, redis40, redis50, redis60, redis62, redis70, redis72, redis74, redis80, redis82, redis84, redis86, redis88, redis810,
	valkey72, valkey80, valkey81, valkey90, valkey91, valkey92,
}
