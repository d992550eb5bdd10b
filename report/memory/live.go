package memory

import "github.com/rdblens/rdblens/parser"

// This file is about the running server that wrote a dump, where that differs from one that has just loaded it.

// LiveSlack returns what a running server probably held for the key that was last measured, beyond its cost after
// a load. For a stream, that is the room reserved in its last node. A set, sorted set or hash has slack if it was
// saved as a table but loads packed: once a value has outgrown its limits, it stays a table until it is loaded again.
func (m *Meter) LiveSlack(e *parser.Entry) int64 {
	switch {
	case m.task == loadStream:
		return m.stream.liveSlack()
	case e.Layout != parser.Plain || m.model.projected:
		return 0
	case m.task == loadSet || m.task == loadZSet || m.task == loadHash:
		return m.outgrownSlack(e)
	}
	return 0
}

func (m *Meter) outgrownSlack(e *parser.Entry) int64 {
	loaded, encoding := m.value(e)
	if encoding == hashtable || encoding == skiplist || encoding == btree {
		return 0
	}
	c := &m.collection
	var table size
	switch m.task {
	case loadSet:
		table = c.setTable()
	case loadZSet:
		table, _ = c.zsetTable()
	default:
		table = c.hashTable(c.tableFor(c.count))
	}
	return max(table.bytes-loaded.bytes, 0)
}

// liveSlack returns the spare room in the last node. XADD allocates a node in
// advance, and shrinks it to fit only when it starts the next one.
func (s *streamMeter) liveSlack() int64 {
	if !s.reservesStreamNodes || s.lastNodeBytes == 0 {
		return 0
	}
	reserved := int64(4096)
	if s.streamNodeBytes > 0 {
		reserved = min(reserved, s.streamNodeBytes)
	}
	return max(s.allocation(reserved)-s.allocation(s.lastNodeBytes), 0)
}

// ScriptBytes estimates what the cached scripts and the function libraries of a dump add to used_memory:
// their source, with the allocator's mean rounding, and their records. Lua's own heap is counted elsewhere.
func ScriptBytes(info parser.Info) int64 {
	const rounding, perScript, perLibrary = 1.09, 120, 650
	return round(rounding*float64(info.ScriptBytes+info.LibraryBytes)) + perScript*info.Scripts + perLibrary*info.Libraries
}

// SharedIntegers returns how many integers, from 0 on, the server that wrote a dump may hold once for all the keys that have them.
func SharedIntegers(info parser.Info) int64 {
	var writer Model
	writer.becomeWriterOf(info)
	if !writer.sharesIntegers {
		return 0
	}
	return sharedIntegers
}
