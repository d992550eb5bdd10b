package family

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/rdblens/rdblens/report/internal/spool"
)

// An overflow lists shapes with some of their keys, in a temporary file once they pass a few megabytes.
// A record has only the words of its sum that differ from the last one's, which are few.
//
//	block:  length:u32 record...
//	record: length:uvarint shape[length] (word_number:uvarint word:uvarint)... 0
type overflow[P any] struct {
	files   *spool.Set
	blocks  *spool.Spool
	block   []byte // the records that are in no block yet
	last    sum[P] // the last of those
	weights weights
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

func (o *overflow[P]) add(shape []byte, hash uint64, keys *sum[P]) {
	o.weights.add(hash, &keys.keyStats)
	block, last := append(binary.AppendUvarint(o.block, uint64(len(shape))), shape...), o.last.words()
	for i, word := range keys.words() {
		if word != last[i] {
			block, last[i] = binary.AppendUvarint(binary.AppendUvarint(block, uint64(i+1)), word), word
		}
	}
	o.block = append(block, 0)
	if len(o.block) >= blockBytes {
		o.endBlock()
	}
}

func (o *overflow[P]) endBlock() {
	o.blocks.Add(binary.LittleEndian.AppendUint32(nil, uint32(len(o.block))))
	o.blocks.Add(o.block)
	o.block, o.last = o.block[:0], sum[P]{}
}

// each shares the blocks among the visitors.
func (o *overflow[P]) each(visitors []func(shape []byte, keys *sum[P])) {
	o.endBlock()
	var reading sync.Mutex
	var at int64
	next := func(block []byte) ([]byte, bool) {
		reading.Lock()
		defer reading.Unlock()
		if at == o.blocks.Size() {
			return nil, false
		}
		var head [4]byte
		o.blocks.Fill(head[:], at)
		length := int(binary.LittleEndian.Uint32(head[:]))
		block = slices.Grow(block[:0], length)[:length]
		o.blocks.Fill(block, at+int64(len(head)))
		at += int64(len(head) + length)
		return block, o.files.Err() == nil
	}
	var running sync.WaitGroup
	for _, visit := range visitors {
		running.Go(func() {
			for block, ok := next(nil); ok; block, ok = next(block) {
				decodeBlock(block, visit)
			}
		})
	}
	running.Wait()
}

func decodeBlock[P any](block []byte, visit func(shape []byte, keys *sum[P])) {
	var keys sum[P]
	words := keys.words()
	number := func() uint64 {
		value, length := binary.Uvarint(block)
		block = block[length:]
		return value
	}
	for len(block) > 0 {
		length := number()
		shape := block[:length]
		block = block[length:]
		for i := number(); i != 0; i = number() {
			words[i-1] = number()
		}
		visit(shape, &keys)
	}
}
