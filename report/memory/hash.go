package memory

import "github.com/rdblens/rdblens/parser"

// A hashPresizing is how a server sizes the table of a hash that it began to load packed, until it met a long field.
type hashPresizing uint8

const (
	presizesLate    hashPresizing = iota // from 4 slots, then for the fields yet to come
	presizesForRest                      // for the fields so far, then for those yet to come
	presizesForAll                       // for the fields so far, then for all
)

func (c *collectionMeter) field(e *parser.Element) {
	name, value := e.Name.Len, e.Value.Len
	if c.admit(max(name, value)) {
		c.packed.add(&e.Name)
		c.packed.add(&e.Value)
		if c.packsTTLs {
			c.packed.addInt(e.ExpiresAt)
		}
	}
	ttl := int64(0)
	if e.ExpiresAt != 0 && c.fieldTTLs.perField > 0 {
		ttl = c.fieldTTLs.perField
		c.ttls.add(e.ExpiresAt)
	}
	switch {
	case c.joinedFields:
		c.allocate(c.joinedField(name, value, ttl))
	case c.taggedFields:
		c.allocate(exact(c.allocation(mstrRequest(name) + ttl)))
		c.allocate(c.sds(value))
	default:
		c.allocate(c.element(&e.Name))
		c.allocate(c.element(&e.Value))
	}
}

// mstrRequest is sdsRequest for the strings that name fields from Redis 7.4.
func mstrRequest(n int64) int64 {
	if n < tinySDS {
		return n + 2
	}
	return n + 4
}

// joinedField returns the size of a field whose value, if both are short, follows its name in one allocation.
func (m *Model) joinedField(name, value, ttl int64) size {
	const maxJoined = 128
	request := sdsRequest(name) + value + 4
	if ttl > 0 {
		request = ttl + taggedSDSRequest(name) + value + 4
	}
	if request <= maxJoined {
		return m.blob(request)
	}
	return m.blob(ttl + pointerBytes + taggedSDSRequest(name)).plus(m.sds(value))
}

func (c *collectionMeter) hash(e *parser.Entry) (size, Encoding) {
	needsTable := e.FieldTTLs && c.fieldTTLs.perField > 0 && !c.packsTTLs
	switch {
	case c.staysPacked() && c.packsTTLs:
		return c.packedSize(e), listpackEx
	case c.staysPacked() && !needsTable:
		return c.packedSize(e), c.packing
	}
	switch {
	case e.Layout == parser.Plain && !needsTable:
		return c.hashTable(c.loadedTable()), hashtable
	case c.hashPresizing == presizesLate:
		return c.hashTable(c.grownTable(c.count)), hashtable
	}
	return c.hashTable(c.tableFor(c.count)), hashtable
}

// hashTable returns the size of the hash as a table of the given shape.
func (c *collectionMeter) hashTable(shape table) size {
	header := c.header()
	if c.bucketed && c.fieldTTLs.perField > 0 {
		header = c.structOf(c.tableHeader + pointerBytes) // for the index of TTLs
	}
	if c.packsTTLs {
		header.bytes = c.fieldTTLs.tableHeader
	}
	return header.plus(c.tableSize(shape, c.bareEntries)).plus(c.elements).plus(c.ttlIndex(&c.ttls))
}

// loadedTable returns the table of a hash that the dump stores field by field.
func (c *collectionMeter) loadedTable() table {
	t := c.emptyTable()
	if c.count > c.limit.entries {
		if !c.packsTTLs {
			t.reserve(c.count)
		}
		t.insert(c.count)
		return t.expected()
	}
	if c.hashPresizing != presizesLate {
		t.reserve(c.packable)
	}
	t.insert(c.packable)
	rest := c.count - c.packable - 1
	room := rest
	if c.hashPresizing == presizesForAll {
		room = c.count
	}
	if c.packsTTLs {
		rest++
	} else {
		t.insert(1)
	}
	if room > minDictSlots || c.bucketed {
		t.reserve(room)
	}
	t.insert(rest)
	return t.expected()
}

// From Redis 8.10, hashes with the same fields can share a template of their names, and keep only their values.

// beginTemplated starts a hash that is a listpack of its values, or an array of them.
func (m *Meter) beginTemplated(e *parser.Entry) parser.Detail {
	m.task, m.templated = loadTemplated, size{}
	if e.PackedBytes > 0 {
		return parser.Skip
	}
	return parser.Lengths
}

// templatedHash leaves out the key's share of its template, which MEMORY USAGE adds.
func (m *Meter) templatedHash(e *parser.Entry) (size, Encoding) {
	const arrayBytes = 16 // hashTemplateArray
	if e.PackedBytes > 0 {
		return m.model.blob(e.PackedBytes), templateListpack
	}
	return m.model.structOf(arrayBytes + pointerBytes*e.Elements).plus(m.templated), templateArray
}

// TemplateBytes estimates what a dump's templates take. They belong to no key.
func (m *Model) TemplateBytes(info parser.Info) int64 {
	const perTemplate, perField = 128, pointerBytes + 6 // hashTemplate and its place in two tables; an sds and its rounding
	if !m.templatesHashes {
		return 0
	}
	return perTemplate*info.Templates + perField*info.TemplateFields + info.TemplateBytes
}
