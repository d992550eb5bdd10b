package aof

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A hash keeps its fields in the order in which they came, as a server does for a small one.
type hash struct {
	fields map[string]*field
	added  int
}

type field struct {
	name, value string
	expiresAt   int64
	order       int
}

func newHash() *hash { return &hash{fields: map[string]*field{}} }

func (h *hash) len() int { return len(h.fields) }

func (h *hash) size() (bytes int64) {
	for _, f := range h.fields {
		bytes += 5*stringBytes + int64(len(f.name)+len(f.value))
	}
	return bytes
}

func (h *hash) set(name, value string, expiresAt int64) {
	f := h.fields[name]
	if f == nil {
		f = &field{name: name, order: h.added}
		h.fields[name] = f
		h.added++
	}
	f.value = value
	if expiresAt != keepExpiry {
		f.expiresAt = expiresAt
	}
}

func (h *hash) encode(dst []byte, f format) []byte {
	fields, earliest := make([]*field, 0, h.len()), int64(math.MaxInt64)
	for _, field := range h.fields {
		fields = append(fields, field)
		if field.expiresAt != noExpiry {
			earliest = min(earliest, field.expiresAt)
		}
	}
	slices.SortFunc(fields, func(a, b *field) int { return a.order - b.order })
	switch {
	case earliest == math.MaxInt64:
		return appendPlainHash(dst, fields, f)
	case f.isValkey():
		dst = encode.Length(append(dst, typeValkeyHashWithTTLs), len(fields))
		for _, field := range fields {
			dst = encode.Value(encode.Value(dst, field.name), field.value)
			dst = binary.LittleEndian.AppendUint64(dst, uint64(cmp.Or(field.expiresAt, -1)))
		}
		return dst
	}
	dst = encode.Length(binary.LittleEndian.AppendUint64(append(dst, typeHashWithTTLs), uint64(earliest)), len(fields))
	for _, field := range fields {
		dst = encode.Length(dst, max(field.expiresAt-earliest+1, 0)) // 0 for none
		dst = encode.Value(encode.Value(dst, field.name), field.value)
	}
	return dst
}

func appendPlainHash(dst []byte, fields []*field, f format) []byte {
	words := make([]string, 0, 2*len(fields))
	for _, field := range fields {
		words = append(words, field.name, field.value)
	}
	if len(fields) <= maxPackedFields && areShort(words) {
		return appendPacked(append(dst, f.packedType(typeHashZiplist, typeHashListpack)), words, f)
	}
	return appendValues(encode.Length(append(dst, typeHash), len(fields)), words)
}

func hSet(c *call) {
	for h := orNew(c, c.key(), newHash); h != nil && c.more(); {
		h.set(c.word(), c.word(), noExpiry)
	}
}

func hSetNX(c *call) {
	if h, name := orNew(c, c.key(), newHash), c.word(); h != nil && h.fields[name] == nil {
		h.set(name, c.word(), noExpiry)
	}
}

func hSetEX(c *call) {
	h, expiresAt := orNew(c, c.key(), newHash), int64(noExpiry)
	var pairs []string
	for c.more() {
		switch {
		case c.option("FIELDS"):
			pairs = c.take(2 * c.count())
		case c.expiryOption(&expiresAt):
		case c.oneOf("FNX", "FXX", "NX", "XX") != "": // a server logs the command only if the condition held
		default:
			c.fail()
		}
	}
	for i := 0; h != nil && i < len(pairs); i += 2 {
		h.set(pairs[i], pairs[i+1], expiresAt)
	}
}

func hIncrBy(c *call) {
	h, name, step, old := orNew(c, c.key(), newHash), c.word(), c.int(), "0"
	if h == nil {
		return
	}
	if f := h.fields[name]; f != nil {
		old = f.value
	}
	if sum, ok := addTo(old, step); ok {
		h.set(name, strconv.FormatInt(sum, 10), keepExpiry)
	}
}

func hDel(c *call) {
	for h := existing[*hash](c); h != nil && c.more(); {
		delete(h.fields, c.word())
	}
}

// eachField takes FIELDS and a condition, in either order, and visits the named fields that h has.
func (c *call) eachField(h *hash, visit func(f *field, condition string)) {
	condition := c.oneOf("NX", "XX", "GT", "LT")
	c.option("FIELDS")
	names := c.take(c.count())
	condition = cmp.Or(condition, c.oneOf("NX", "XX", "GT", "LT"))
	if c.more() {
		c.fail()
	}
	for _, name := range names {
		if h != nil && h.fields[name] != nil {
			visit(h.fields[name], condition)
		}
	}
}

func hGetDel(c *call) {
	h := existing[*hash](c)
	c.eachField(h, func(f *field, _ string) { delete(h.fields, f.name) })
}

func hExpire(unit timeUnit) func(*call) {
	return func(c *call) {
		h, at := existing[*hash](c), c.time(unit)
		c.eachField(h, func(f *field, condition string) {
			if allowsExpiry(condition, f.expiresAt, at) {
				f.expiresAt = at
			}
		})
	}
}

func hPersist(c *call) {
	c.eachField(existing[*hash](c), func(f *field, _ string) { f.expiresAt = noExpiry })
}
