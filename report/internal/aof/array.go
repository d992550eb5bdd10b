package aof

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/btree"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// An array is the sparse array of Redis 8.8.
type array struct {
	items btree.Map[uint64, string]
	next  uint64 // where ARINSERT adds
}

func newArray() *array { return &array{} }

func (a *array) len() int { return a.items.Len() }

func (a *array) size() (bytes int64) {
	a.items.Scan(func(_ uint64, item string) bool {
		bytes += 3*stringBytes + int64(len(item))
		return true
	})
	return bytes
}

func (a *array) encode(dst []byte, _ format) []byte {
	dst = encode.Length(append(dst, typeArray), a.len())
	if a.next == 0 {
		dst = append(dst, 0)
	} else {
		dst = encode.Length(append(dst, 1), a.next-1)
	}
	a.items.Scan(func(index uint64, item string) bool {
		dst = appendArrayItem(encode.Length(dst, index), item)
		return true
	})
	return dst
}

// appendArrayItem picks the form that a server would. It keeps a number in a word, of which two bits are a tag.
func appendArrayItem(dst []byte, item string) []byte {
	const tagString, tagInt, tagFloat, tagShortString = 0, 1, 2, 3
	if n, ok := encode.ParseInt(item); ok && n<<2>>2 == n {
		return binary.LittleEndian.AppendUint64(append(dst, tagInt), uint64(n))
	}
	if len(item) < 18 && strings.Contains(item, ".") && !strings.HasPrefix(item, "-0.0") {
		f, err := strconv.ParseFloat(item, 64)
		if err == nil && math.Float64bits(f)&3 == 0 && strconv.FormatFloat(f, 'f', -1, 64) == strings.TrimSuffix(item, ".0") && strings.Count(item, ".") == 1 {
			return binary.LittleEndian.AppendUint64(append(dst, tagFloat), math.Float64bits(f))
		}
	}
	if len(item) < 8 {
		return encode.Text(append(dst, tagShortString), item)
	}
	return encode.Text(append(dst, tagString), item)
}

func (c *call) arrayIndex() uint64 {
	index, err := strconv.ParseUint(c.word(), 10, 64)
	if err != nil {
		c.fail()
	}
	return index
}

func arSet(c *call) {
	for a, index := orNew(c, c.key(), newArray), c.arrayIndex(); a != nil && c.more(); index++ {
		a.items.Set(index, c.word())
	}
}

func arMSet(c *call) {
	for a := orNew(c, c.key(), newArray); a != nil && c.more(); {
		a.items.Set(c.arrayIndex(), c.word())
	}
}

func arInsert(c *call) {
	for a := orNew(c, c.key(), newArray); a != nil && c.more(); a.next++ {
		a.items.Set(a.next, c.word())
	}
}

func arSeek(c *call) {
	if a := existing[*array](c); a != nil {
		a.next = c.arrayIndex()
	}
}

func arRing(c *call) {
	a, size := orNew(c, c.key(), newArray), max(c.arrayIndex(), 1)
	if a == nil {
		return
	}
	if last, _, ok := a.items.Max(); ok {
		if span := last + 1; size < span || size > span && a.next > 0 && a.next < span {
			a.unwind(span, min(size, span))
		}
	}
	for ; c.more(); a.next++ {
		a.next %= size
		a.items.Set(a.next, c.word())
	}
}

// unwind is for a ring that changes its size. It keeps the newest items, back to the first gap, and puts the oldest at 0.
func (a *array) unwind(span, most uint64) {
	var newestFirst []string
	for at := a.next % span; uint64(len(newestFirst)) < most; {
		if at == 0 {
			at = span
		}
		at--
		item, ok := a.items.Get(at)
		if !ok {
			break
		}
		newestFirst = append(newestFirst, item)
	}
	*a = array{next: uint64(len(newestFirst))}
	for i, item := range newestFirst {
		a.items.Set(a.next-1-uint64(i), item)
	}
}

func arDel(c *call) {
	for a := existing[*array](c); a != nil && c.more(); {
		a.items.Delete(c.arrayIndex())
	}
}

func arDelRange(c *call) {
	for a := existing[*array](c); a != nil && c.more(); {
		one, other := c.arrayIndex(), c.arrayIndex()
		var indexes []uint64
		a.items.Ascend(min(one, other), func(index uint64, _ string) bool {
			if index <= max(one, other) {
				indexes = append(indexes, index)
			}
			return index < max(one, other)
		})
		for _, index := range indexes {
			a.items.Delete(index)
		}
	}
}
