package family

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/rdblens/rdblens/report/internal/spool"
)

// An overflow lists shapes with some of their keys, in a temporary file once they pass a few megabytes.
type overflow[P any] struct {
	files   *spool.Set
	blocks  *spool.Spool // each after its length, as a uint32
	open    block[P]     // the records that are not among them yet
	weights weights
}

// A block is records that can be read without any others. A record has only the words of
// its sum that differ from the last one's, which are few.
//
//	record: length:uvarint shape[length] (word_number:uvarint word:uvarint)... 0
type block[P any] struct {
	records []byte
	last    sum[P]
	weights []weight // of each record
}

const (
	overflowMemory = 2 << 20
	blockBytes     = 64 << 10
)

func newOverflow[P any](files *spool.Set) *overflow[P] {
	return &overflow[P]{files: files, blocks: files.New(overflowMemory)}
}

// words returns the memory of s. It holds no pointer, as [NewTable] has checked.
func (s *sum[P]) words() []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(s)), unsafe.Sizeof(*s)/8) //nolint:gosec // encoding/binary would take longer than the whole scan
}

func (b *block[P]) add(shape []byte, hash uint64, keys *sum[P]) {
	records, last := append(binary.AppendUvarint(b.records, uint64(len(shape))), shape...), b.last.words()
	for i, word := range keys.words() {
		if word != last[i] {
			records, last[i] = binary.AppendUvarint(binary.AppendUvarint(records, uint64(i+1)), word), word
		}
	}
	records = append(records, 0)
	b.records, b.weights = records, append(b.weights, weight{hash, keys.Keys, keys.MemoryBytes})
}

func (o *overflow[P]) add(shape []byte, hash uint64, keys *sum[P]) {
	if o.open.add(shape, hash, keys); len(o.open.records) >= blockBytes {
		o.take(&o.open)
	}
}

// take empties b into o.
func (o *overflow[P]) take(b *block[P]) {
	o.weights.add(b.weights...)
	o.blocks.Add(binary.LittleEndian.AppendUint32(nil, uint32(len(b.records))))
	o.blocks.Add(b.records)
	*b = block[P]{records: b.records[:0], weights: b.weights[:0]}
}

// each shares the blocks among the visitors.
func (o *overflow[P]) each(visitors []func(shape []byte, keys *sum[P])) {
	o.take(&o.open)
	var reading sync.Mutex
	var at int64
	next := func(records []byte) ([]byte, bool) {
		reading.Lock()
		defer reading.Unlock()
		if at == o.blocks.Size() {
			return nil, false
		}
		var head [4]byte
		o.blocks.Fill(head[:], at)
		length := int(binary.LittleEndian.Uint32(head[:]))
		records = slices.Grow(records[:0], length)[:length]
		o.blocks.Fill(records, at+int64(len(head)))
		at += int64(len(head) + length)
		return records, o.files.Err() == nil
	}
	var running sync.WaitGroup
	for _, visit := range visitors {
		running.Go(func() {
			for records, ok := next(nil); ok; records, ok = next(records) {
				readRecords(records, visit)
			}
		})
	}
	running.Wait()
}

func readRecords[P any](records []byte, visit func(shape []byte, keys *sum[P])) {
	var keys sum[P]
	words := keys.words()
	number := func() uint64 {
		value, length := binary.Uvarint(records)
		records = records[length:]
		return value
	}
	for len(records) > 0 {
		length := number()
		shape := records[:length]
		records = records[length:]
		for i := number(); i != 0; i = number() {
			words[i-1] = number()
		}
		visit(shape, &keys)
	}
}
