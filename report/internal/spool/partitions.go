package spool

import (
	"encoding/binary"
	"iter"
	"slices"
)

// Partitions are records, each with a hash, that are read back one partition at a time. Records
// with the same hash are in the same partition, and keep the order in which they were added.
// The partitions depend only on the records and the limit, so they are the same on every run.
//
// Up to the limit there is one partition, in memory. Beyond it there are 256, one for each value of a
// byte of the hash. They share a file, in which each is a chain of pages, and take 4 MiB of memory.
//
//	record: hash:u64 length:uvarint bytes[length]
//	page:   next_page_offset:u64 bytes[pageBytes-8]
type Partitions struct {
	limit int64
	shift uint // of the byte of the hash that picks a partition
	file  file
	end   int64 // of the pages that have been given out
	all   Partition
	parts *[256]Partition // nil while all holds the records
}

// A Partition is the records of some hashes.
type Partition struct {
	file        *file
	size        int64
	first, last int64  // the offsets of its first page, and of the one that tail will be written to
	tail        []byte // a page that is not full yet
	hash        uint64 // of the first record
	mixed       bool   // another record has another hash
}

const (
	pageBytes     = 16 << 10
	linkBytes     = 8
	maxHeadBytes  = 8 + binary.MaxVarintLen64
	bitsPerDivide = 8
)

// NewPartitions returns empty partitions. None will be larger than limit bytes, counting about 10
// for each record beside its own, unless all of its records have the same hash.
func (s *Set) NewPartitions(limit int) *Partitions {
	return &Partitions{limit: int64(limit), file: file{set: s}, all: Partition{tail: make([]byte, linkBytes)}}
}

// Add adds one record, which is the pieces joined. All bits of the hash must be well mixed.
func (p *Partitions) Add(hash uint64, pieces ...[]byte) {
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	var buf [maxHeadBytes]byte
	head := binary.AppendUvarint(binary.LittleEndian.AppendUint64(buf[:0], hash), uint64(length))
	if p.parts == nil && p.all.size+int64(len(head)+length) > p.limit {
		p.divide()
	}
	part := &p.all
	if p.parts != nil {
		part = &p.parts[byte(hash>>p.shift)]
	}
	if part.size == 0 {
		part.hash = hash
	}
	part.mixed = part.mixed || hash != part.hash
	part.size += int64(len(head) + length)
	p.write(part, head)
	for _, piece := range pieces {
		p.write(part, piece)
	}
}

// divide moves the records so far to their partitions.
func (p *Partitions) divide() {
	p.parts = new([256]Partition)
	tails := make([]byte, len(p.parts)*pageBytes)
	for i := range p.parts {
		at := p.newPage()
		p.parts[i] = Partition{file: &p.file, first: at, last: at, tail: tails[at : at+linkBytes : at+pageBytes]}
	}
	for hash, record := range p.all.Records() {
		p.Add(hash, record)
	}
	p.all = Partition{}
}

func (p *Partitions) newPage() int64 {
	p.end += pageBytes
	return p.end - pageBytes
}

func (p *Partitions) write(part *Partition, data []byte) {
	for p.parts != nil && len(part.tail)+len(data) > pageBytes {
		n := copy(part.tail[len(part.tail):pageBytes], data)
		next := p.newPage()
		binary.LittleEndian.PutUint64(part.tail, uint64(next))
		p.file.writeAt(part.tail[:pageBytes], part.last)
		part.last, part.tail, data = next, part.tail[:linkBytes], data[n:]
	}
	part.tail = append(part.tail, data...)
}

// All yields each partition that has records. One that is over the limit is first divided by the next
// byte of the hash. Check [Set.Err] before acting on a partition: an error cuts its records short.
func (p *Partitions) All() iter.Seq[*Partition] {
	return func(yield func(*Partition) bool) { p.each(yield) }
}

func (p *Partitions) each(yield func(*Partition) bool) bool {
	if p.parts == nil {
		return p.all.size == 0 || yield(&p.all)
	}
	for i := range p.parts {
		part := &p.parts[i]
		switch {
		case p.file.set.err != nil:
			return false
		case part.size > p.limit && part.mixed:
			if !p.eachWithin(part, yield) {
				return false
			}
		case part.size > 0 && !yield(part):
			return false
		}
	}
	return true
}

func (p *Partitions) eachWithin(part *Partition, yield func(*Partition) bool) bool {
	set := p.file.set
	smaller := set.NewPartitions(int(p.limit))
	smaller.shift = p.shift + bitsPerDivide
	smaller.divide()
	defer smaller.file.close()
	for hash, record := range part.Records() {
		smaller.Add(hash, record)
	}
	return smaller.each(yield)
}

// Size returns the bytes of the records, as the limit counts them.
func (p *Partition) Size() int64 { return p.size }

// Records yields each hash and record in order, as often as it is called. A record is valid until the next.
func (p *Partition) Records() iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		var cut []byte // the start of a record that goes on in the next page
		for data := range p.pages {
			if len(cut) > 0 {
				cut = append(cut, data...)
				data = cut
			}
			missing := 0
			for len(data) > 8 {
				length, n := binary.Uvarint(data[8:])
				end := 8 + n + int(length)
				if n <= 0 || end > len(data) {
					missing = max(end-len(data), 0)
					break
				}
				if !yield(binary.LittleEndian.Uint64(data), data[8+n:end:end]) {
					return
				}
				data = data[end:]
			}
			if len(data) != len(cut) { // or else it is there already
				cut = append(cut[:0], data...)
			}
			cut = slices.Grow(cut, missing+pageBytes)
		}
	}
}

func (p *Partition) pages(yield func([]byte) bool) {
	page := make([]byte, pageBytes)
	for at := p.first; at != p.last; at = int64(binary.LittleEndian.Uint64(page)) {
		if p.file.readAt(page, at); p.file.set.err != nil || !yield(page[linkBytes:]) {
			return
		}
	}
	yield(p.tail[linkBytes:])
}
