package aof

import (
	"fmt"
	"slices"
	"strings"
)

// A value is what a key holds.
type value interface {
	// encode appends a type byte and the value, as a dump has them.
	encode(dst []byte, f format) []byte
	// size estimates the memory that it takes here.
	size() int64
}

// A collection is a value whose key goes when its last element does.
type collection interface {
	value
	len() int
}

// A stored value is still as the base or RESTORE gave it. It is decoded only if a command looks inside.
type stored string

func (s stored) encode(dst []byte, _ format) []byte { return append(dst, s...) }
func (s stored) size() int64                        { return int64(len(s)) }

// An unknown value is that of a key which a command changed in a way that cannot be replayed.
type unknown struct{}

func (unknown) encode(dst []byte, _ format) []byte { return dst }
func (unknown) size() int64                        { return 0 }

// A slot is a key and what it holds.
type slot struct {
	key
	contents
}

// contents is all that RENAME moves.
type contents struct {
	value     value // nil if there is no such key
	expiresAt int64
	metadata  string // the record of what modules have attached
}

// A keyspace holds one key, or the keys that commands join, while their commands are applied.
type keyspace struct {
	files   []File
	format  format
	decoder *decoder
	// baseIsCut says that a key of the base which has not been loaded may exist all the same.
	baseIsCut bool

	slots []*slot       // in the order of their first use
	index map[key]*slot // nil while they are few; it lacks those that have been forgotten

	limit      int64 // on the size of the values
	unmeasured int64 // at least what they have grown by since they were measured

	droppedIdempotency bool
	err                error
}

// fewSlots are searched faster than they are indexed.
const fewSlots = 4

func (k *keyspace) reset() {
	clear(k.slots)
	k.slots, k.index, k.unmeasured = k.slots[:0], nil, 0
}

func (k *keyspace) find(name key) *slot {
	if k.index != nil {
		return k.index[name]
	}
	for _, s := range k.slots {
		if s.key == name {
			return s
		}
	}
	return nil
}

func (k *keyspace) slot(name key) *slot {
	if s := k.find(name); s != nil {
		return s
	}
	s := k.absent(name)
	k.slots = append(k.slots, s)
	if k.index != nil {
		k.index[name] = s
	} else if len(k.slots) > fewSlots {
		k.index = map[key]*slot{}
		for _, s := range k.slots {
			k.index[s.key] = s
		}
	}
	return s
}

// forget frees the slot of a key that is gone, since keys with ever new names may be renamed to one.
func (k *keyspace) forget(s *slot) {
	if k.index == nil || k.baseIsCut {
		return
	}
	if delete(k.index, s.key); len(k.slots) > 2*len(k.index)+fewSlots {
		k.slots = slices.DeleteFunc(k.slots, func(s *slot) bool { return k.index[s.key] != s })
	}
}

// absent returns a slot for a key that nothing has mentioned.
func (k *keyspace) absent(name key) *slot {
	s := &slot{key: name}
	if k.baseIsCut && name.space.flushes() == 0 {
		s.value = unknown{}
	}
	return s
}

// admit reports whether the values may grow by so many bytes. It measures them only now and then.
func (k *keyspace) admit(bytes int64) bool {
	const slotBytes = 200
	if k.unmeasured += min(bytes, k.limit); k.unmeasured > k.limit/8 {
		held := min(bytes, k.limit+1)
		for _, s := range k.slots {
			held += slotBytes
			if s.value != nil {
				held += s.value.size()
			}
		}
		if k.unmeasured = 0; held > k.limit {
			k.err = fmt.Errorf("%w: one value, or the keys that commands such as RENAME join, would take over %d MiB to rebuild", ErrLimit, k.limit>>20)
		}
	}
	return k.err == nil
}

// key takes the name of a key.
func (c *call) key() *slot { return c.use(key{c.space, c.word()}) }

func (c *call) use(name key) *slot {
	s := c.slot(name)
	c.used = append(c.used, s)
	return s
}

// exists is for a rule that depends on whether there is such a key.
func (c *call) exists(s *slot) bool {
	_, isUnknown := s.value.(unknown)
	c.readUnknown = c.readUnknown || isUnknown
	return s.value != nil
}

// read returns the decoded value, or nil.
func (c *call) read(s *slot) value {
	switch v := s.value.(type) {
	case stored:
		s.value = c.decode(v)
	case literal:
		s.value = &byteString{[]byte(v)}
	case *longString:
		c.admit(v.length)
		s.value = &byteString{v.appendTo(nil)}
	}
	c.exists(s)
	return s.value
}

// valueOf returns a key's value, which is nil if there is no such key. It is not ok if the key has another type.
func valueOf[V value](c *call, s *slot) (v V, ok bool) {
	held := c.read(s)
	v, ok = held.(V)
	return v, ok || held == nil
}

// existing returns the value of the key that is the next argument, or nil unless that has the type.
func existing[V value](c *call) V {
	v, _ := valueOf[V](c, c.key())
	return v
}

// orNew returns a key's value, which it creates if there is none. It returns nil if the key has another type.
func orNew[V value](c *call, s *slot, create func() V) V {
	if s.value == nil {
		s.value = create()
	}
	v, _ := valueOf[V](c, s)
	return v
}

// store replaces a key with a value that was made from others.
func (c *call) store(s *slot, v value) {
	if c.admit(v.size()) {
		s.contents = contents{value: v}
	}
}

// run applies the write, and returns whether it could.
func (c *call) run() bool {
	c.rest, c.used, c.failed, c.readUnknown = c.words[1:], c.used[:0], c.rule.apply == nil, false
	if !c.failed {
		c.rule.apply(c)
	}
	for _, s := range c.used {
		if v, ok := s.value.(collection); ok && v.len() == 0 {
			s.contents = contents{}
		}
		if s.value == nil {
			c.forget(s)
		}
	}
	if c.failed || c.readUnknown {
		for i, name := range c.keys() {
			if c.rule.target.includes(i) {
				c.slot(name).contents = contents{value: unknown{}}
			}
		}
	}
	return !c.failed
}

// The commands that work on a key of any type.

func del(c *call) { c.key().contents = contents{} }

func splitDel(words []string, each func(*rule, []string)) {
	for i := range words[1:] {
		each(rulesByName["DEL"], words[i:i+2]) // the first word is not read
	}
}

func moveContents(from, to *slot) {
	if from.value != nil && from != to {
		to.contents, from.contents = from.contents, contents{}
	}
}

func rename(c *call) { moveContents(c.key(), c.key()) }

func renameNX(c *call) {
	if from, to := c.key(), c.key(); !c.exists(to) {
		moveContents(from, to)
	}
}

func movedKey(dst, words []string) []string { return append(dst, words[1], words[1]) }

func move(c *call) {
	from := c.key()
	if to := c.use(key{c.otherSpace, from.name}); !c.exists(to) {
		moveContents(from, to)
	}
}

func copyDB(words []string) (db string) {
	for i := 3; i+1 < len(words); i++ {
		if strings.EqualFold(words[i], "DB") {
			db = words[i+1]
		}
	}
	return db
}

func copyKey(c *call) {
	from, to, replaces := c.key(), c.use(key{c.otherSpace, c.word()}), false
	for c.more() {
		switch {
		case c.option("REPLACE"):
			replaces = true
		case c.option("DB"):
			c.count()
		default:
			c.fail()
		}
	}
	if c.exists(from) && (replaces || !c.exists(to)) && c.admit(from.value.size()) {
		to.contents = contents{stored(from.value.encode(nil, c.format)), from.expiresAt, from.metadata}
	}
}

func restore(c *call) {
	s, ttl, payload, replaces, start := c.key(), c.count(), c.word(), false, c.now
	for c.more() {
		switch c.oneOf("REPLACE", "ABSTTL", "IDLETIME", "FREQ") {
		case "REPLACE":
			replaces = true
		case "ABSTTL":
			start = 0
		case "":
			c.fail()
		default:
			c.count()
		}
	}
	body, _, isSound := splitPayload(payload)
	checked, err := c.decoder.checker.Decode(body)
	if err != nil || !isSound {
		c.fail()
	} else if replaces || !c.exists(s) {
		s.contents = contents{value: stored(body[checked.MetadataBytes:]), metadata: body[:checked.MetadataBytes]}
		if ttl > 0 {
			s.expiresAt = start + ttl
		}
	}
}

func expire(unit timeUnit) func(*call) {
	return func(c *call) {
		s, at, allowed := c.key(), c.time(unit), true
		for c.more() {
			condition := c.oneOf("NX", "XX", "GT", "LT")
			if condition == "" {
				c.fail()
			}
			allowed = allowed && allowsExpiry(condition, s.expiresAt, at)
		}
		if c.exists(s) && allowed {
			s.expiresAt = at
		}
	}
}

func persist(c *call) { c.key().expiresAt = noExpiry }
