package aof

import "github.com/cespare/xxhash/v2"

// A space is the contents of a database. SWAPDB moves it to another number, and a flush replaces it with
// a new one. So those commands touch no key: the keys of a space go wherever it is at the end of the log.
//
// Its high half counts the flushes before it was made, and its low half is the database that it was made in.
type space uint64

func newSpace(flushes uint32, db int) space { return space(flushes)<<32 | space(db) }

func (s space) flushes() uint32 { return uint32(s >> 32) }

// A key is a name in a space.
type key struct {
	space space
	name  string
}

func (k key) hash() uint64 {
	const oddMultiplier = 0x9E3779B97F4A7C15
	return xxhash.Sum64String(k.name) + uint64(k.space)*oddMultiplier
}

// databases says which space each database has. The zero value is the state in the base.
type databases struct {
	flushes      uint32
	lastFlushAll uint32        // which of the flushes it was
	changed      map[int]space // since then
	holders      map[space]int // the reverse
}

func (d *databases) space(db int) space {
	if s, ok := d.changed[db]; ok {
		return s
	}
	return newSpace(d.lastFlushAll, db)
}

// holder returns the database that has a space, unless that was flushed.
func (d *databases) holder(s space) (db int, ok bool) {
	db, ok = d.holders[s]
	if !ok {
		db = int(uint32(s))
	}
	return db, d.space(db) == s
}

// isBeforeFlushAll reports whether nothing of a space can be left, not even a key that was moved out of it.
func (d *databases) isBeforeFlushAll(s space) bool { return s.flushes() < d.lastFlushAll }

func (d *databases) set(db int, s space) {
	if d.changed == nil {
		d.changed, d.holders = map[int]space{}, map[space]int{}
	}
	d.changed[db], d.holders[s] = s, db
}

func (d *databases) swap(a, b int) {
	first, second := d.space(a), d.space(b)
	d.set(a, second)
	d.set(b, first)
}

func (d *databases) flush(db int) {
	d.flushes++
	delete(d.holders, d.space(db))
	d.set(db, newSpace(d.flushes, db))
}

func (d *databases) flushAll() {
	*d = databases{flushes: d.flushes + 1, lastFlushAll: d.flushes + 1}
}
