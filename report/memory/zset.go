package memory

import "github.com/rdblens/rdblens/parser"

func (c *collectionMeter) scoredMember(e *parser.Element) {
	if c.admit(e.Value.Len) {
		c.packed.add(&e.Value)
		score := c.scoreStyle.text(e.Score)
		c.packed.add(&score)
	}
	if c.hasBTrees {
		const scoreBytes = 8
		c.allocate(c.sds(scoreBytes + e.Value.Len))
		return
	}
	node := c.skiplistNode
	if c.memberInNode {
		node += sdsRequest(e.Value.Len)
	} else {
		c.allocate(c.element(&e.Value))
	}
	if node < int64(len(c.shortNodes)) {
		c.nodeBytes += c.shortNodes[node]
	} else {
		c.nodeBytes += c.expectedNode(node)
	}
}

func (c *collectionMeter) zset(e *parser.Entry) (size, Encoding) {
	if c.staysPacked() {
		return c.packedSize(e), c.packing
	}
	return c.zsetTable()
}

// zsetTable returns the size of the sorted set as a table of its members, and a structure that orders them.
func (c *collectionMeter) zsetTable() (size, Encoding) {
	members := c.structOf(c.tableHeader).plus(c.tableSize(c.tableFor(c.count), c.bareEntries)).plus(c.elements)
	if c.hasBTrees {
		return members.plus(exact(btreeBytes(c.count))), btree
	}
	return members.plus(c.skiplistHeader).plus(exact(round(c.nodeBytes))), skiplist
}

// btreeBytes sizes Valkey's tree after a load. Members come in order, which fills its leaves and splits its inner nodes in half.
func btreeBytes(members int64) int64 {
	const headerBytes, leafBytes, innerBytes, fanOut = 16 + 48, 512, 2048, 61 // zset and fbtreeIndex
	nodes := (members + fanOut - 1) / fanOut
	total := headerBytes + leafBytes*nodes
	for nodes > 1 {
		nodes = max(1, nodes/(fanOut/2+1))
		total += innerBytes * nodes
	}
	return total
}

// expectedNode returns the mean allocation for a skiplist node that asks for n bytes besides its levels.
// Every node has one level, and each further one with a chance of a quarter.
func (c *sizeClasses) expectedNode(n int64) float64 {
	const levelBytes, likelyLevels = 16, 10
	mean, chance := 0.0, 0.75
	for levels := int64(1); levels <= likelyLevels; levels++ {
		mean += chance * float64(c.allocation(n+levelBytes*levels))
		chance /= 4
	}
	return mean
}
