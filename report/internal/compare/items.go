package compare

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"

	"github.com/rdblens/rdblens/report/internal/spool"
)

// partitionBytes bounds the items that are paired at once. Their pairs take up to four times as much.
const partitionBytes = 4 << 20

// never is the expiry time of what has no TTL.
const never = math.MaxInt64

// A KeySide is one of the two states that are compared.
type KeySide uint8

// The sides.
const (
	Old KeySide = iota
	New
)

// An item is what one side holds of one key, or of one element. Items with the same id add up to a pair.
type item struct {
	id    digest
	side  KeySide
	marks marks
	db    int
	name  []byte // of a key; for an element, see [keyWorker.addElement]
	contents
}

type contents struct {
	digest    digest
	elements  int64
	kind      uint64 // a key's type, or an elementKind
	expiresAt int64
}

type marks uint8

const (
	isSelected marks = 1 << iota
	// isCorrection marks an item that only adds to the digest, elements and marks of another.
	isCorrection
	hasFieldTTLChange
	// hasLoneFieldTTL says that a field has a TTL on one side, and on the other has none or is missing.
	hasLoneFieldTTL
)

// append encodes an item after its length and id.lo, which becomes the hash of its record.
func (it *item) append(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	dst = it.digest.append(digest{it.id.lo, it.id.hi}.append(dst))
	dst = append(dst, byte(it.side), byte(it.marks))
	for _, n := range [...]uint64{uint64(it.db), uint64(it.elements), it.kind, uint64(it.expiresAt ^ never)} {
		dst = binary.AppendUvarint(dst, n)
	}
	dst = append(dst, it.name...)
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start))
	return dst
}

// decode sets it to a record, whose bytes it borrows.
func (it *item) decode(hash uint64, record []byte) {
	it.id, it.digest = digest{binary.LittleEndian.Uint64(record), hash}, digestAt(record[8:])
	it.side, it.marks, record = KeySide(record[24]), marks(record[25]), record[26:]
	var numbers [4]uint64
	for i := range numbers {
		n, size := binary.Uvarint(record)
		numbers[i], record = n, record[size:]
	}
	it.db, it.elements, it.kind, it.expiresAt, it.name = int(numbers[0]), int64(numbers[1]), numbers[2], int64(numbers[3])^never, record
}

// addItems adds encoded items to parts.
func addItems(parts *spool.Partitions, items []byte) {
	for rest := items; len(rest) > 0; {
		end := binary.LittleEndian.Uint32(rest)
		parts.Add(binary.LittleEndian.Uint64(rest[4:]), rest[12:end])
		rest = rest[end:]
	}
}

// A pair is what both sides hold of one key or element.
type pair struct {
	id    digest
	sides [2]contents
	items [2]int32 // how many each side gave, without corrections
	marks marks
	db    int
	name  []byte
}

func (p *pair) add(it *item) {
	side := &p.sides[it.side]
	side.digest, side.elements, p.marks = side.digest.plus(it.digest), side.elements+it.elements, p.marks|it.marks
	if it.marks&isCorrection == 0 {
		side.kind, side.expiresAt = it.kind, it.expiresAt
		p.items[it.side]++
	}
}

// A pairIndex is a hash table of positions in a list of pairs, counted from 1.
// An id is a hash already, so a map would hash it again for nothing.
type pairIndex []int32

// reset leaves the table a free place, however small the items of a partition are.
func (x *pairIndex) reset(partitionSize int64) {
	const leastItemBytes = 36
	most := min(partitionSize, partitionBytes) / leastItemBytes // a larger partition has only one hash
	*x = append((*x)[:0], make([]int32, 1<<bits.Len64(uint64(most)))...)
}

// find returns the place for an id, which holds 0 if no pair has it.
func (x pairIndex) find(id digest, pairs []pair) *int32 {
	for i := id.hi; ; i++ {
		if place := &x[i&uint64(len(x)-1)]; *place == 0 || pairs[*place-1].id == id {
			return place
		}
	}
}

// pairsOf yields the pairs of one partition at a time, which are valid until the next.
func pairsOf(parts *spool.Partitions) iter.Seq[[]pair] {
	return func(yield func([]pair) bool) {
		var pairs []pair
		var names []byte
		var it item
		var index pairIndex
		for part := range parts.All() {
			pairs, names = pairs[:0], names[:0]
			index.reset(part.Size())
			for hash, record := range part.Records() {
				it.decode(hash, record)
				place := index.find(it.id, pairs)
				if *place == 0 {
					names = append(names, it.name...)
					pairs = append(pairs, pair{id: it.id, db: it.db, name: names[len(names)-len(it.name):]})
					*place = int32(len(pairs))
				}
				pairs[*place-1].add(&it)
			}
			if !yield(pairs) {
				return
			}
		}
	}
}
