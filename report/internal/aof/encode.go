package aof

import (
	"encoding/binary"
	"math"
	"slices"
)

// The parser's files draw the bytes of what is written here.

// The types of value, but for those of streams.
const (
	typeString             = 0
	typeList               = 1
	typeSet                = 2
	typeHash               = 4
	typeZSet               = 5
	typeIntset             = 11
	typeZSetZiplist        = 12
	typeHashZiplist        = 13
	typeHashListpack       = 16
	typeZSetListpack       = 17
	typeSetListpack        = 20
	typeValkeyHashWithTTLs = 22
	typeHashWithTTLs       = 24
	typeArray              = 28
)

const (
	opFunction = 245
	opAux      = 250
	opExpiry   = 252
	opSelectDB = 254
	opEnd      = 255
)

// Within the servers' default limits a value is packed, as the server's own dump would have it.
const (
	maxPackedMembers = 128
	maxPackedFields  = 512
	maxIntsetMembers = 512
	maxPackedBytes   = 64
)

// stringBytes is what a string takes here beside its text.
const stringBytes = 16

func areShort(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return len(word) > maxPackedBytes })
}

func appendLength(dst []byte, n uint64) []byte {
	switch {
	case n < 1<<6:
		return append(dst, byte(n))
	case n < 1<<14:
		return binary.BigEndian.AppendUint16(dst, 0x4000|uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, 0x80), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(dst, 0x81), n)
}

func appendCount(dst []byte, n int) []byte { return appendLength(dst, uint64(n)) }

func appendText(dst []byte, text string) []byte { return append(appendCount(dst, len(text)), text...) }

// appendValue stores a number as one.
func appendValue(dst []byte, text string) []byte {
	if n, ok := parseCanonical(text); ok {
		for form, bytes := range []int{1, 2, 4} {
			if fits(n, 8*bytes) {
				return appendInt(append(dst, 0xC0+byte(form)), n, bytes)
			}
		}
	}
	return appendText(dst, text)
}

func appendValues(dst []byte, texts []string) []byte {
	for _, text := range texts {
		dst = appendValue(dst, text)
	}
	return dst
}

func fits(n int64, bits int) bool { return n<<(64-bits)>>(64-bits) == n }

func appendInt(dst []byte, n int64, bytes int) []byte {
	return binary.LittleEndian.AppendUint64(dst, uint64(n))[:len(dst)+bytes]
}

// appendIntset fails unless the members are few, and all numbers.
func appendIntset(dst []byte, members []string) ([]byte, bool) {
	if len(members) > maxIntsetMembers {
		return dst, false
	}
	var numbers []int64
	width := 2
	for _, member := range members {
		n, ok := parseCanonical(member)
		if !ok {
			return dst, false
		}
		for !fits(n, 8*width) {
			width *= 2
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	dst = appendCount(append(dst, typeIntset), 8+width*len(numbers))
	dst = appendInt(appendInt(dst, int64(width), 4), int64(len(numbers)), 4)
	for _, n := range numbers {
		dst = appendInt(dst, n, width)
	}
	return dst, true
}

// appendPacked writes short words as the format's ziplist or listpack.
func appendPacked(dst []byte, words []string, f format) []byte {
	if f < redis70 {
		return appendZiplist(dst, words)
	}
	p := listpack{bytes: make([]byte, 0, 16*len(words))}
	for _, word := range words {
		p.add(word)
	}
	return p.appendTo(dst)
}

func appendZiplist(dst []byte, words []string) []byte {
	const headerBytes = 10
	var entries []byte
	last := 0
	for _, word := range words {
		entries, last = append(entries, byte(len(entries)-last)), len(entries)
		switch n, ok := parseCanonical(word); {
		case !ok:
			entries = appendText(entries, word)
		case n >= 0 && n <= 12:
			entries = append(entries, 0xF1+byte(n))
		default:
			widths := []int{1, 2, 3, 4, 8}
			form := slices.IndexFunc(widths, func(bytes int) bool { return fits(n, 8*bytes) })
			entries = appendInt(append(entries, "\xFE\xC0\xF0\xD0\xE0"[form]), n, widths[form])
		}
	}
	size := headerBytes + len(entries) + 1
	dst = appendInt(appendInt(appendInt(appendCount(dst, size), int64(size), 4), int64(headerBytes+last), 4), int64(len(words)), 2)
	return append(append(dst, entries...), 0xFF)
}

// A listpack holds entries, without the header and the end.
type listpack struct {
	bytes []byte
	count int
	// padsLengths is for servers before Redis 8.8 and Valkey 9.1, which give a few lengths a byte more than they need.
	padsLengths bool
}

func (p *listpack) add(word string) {
	if n, ok := parseCanonical(word); ok {
		p.addInts(n)
		return
	}
	start := len(p.bytes)
	switch n := len(word); {
	case n < 1<<6:
		p.bytes = append(p.bytes, 0x80|byte(n))
	case n < 1<<12:
		p.bytes = binary.BigEndian.AppendUint16(p.bytes, 0xE000|uint16(n))
	default:
		p.bytes = appendInt(append(p.bytes, 0xF0), int64(n), 4)
	}
	p.bytes = append(p.bytes, word...)
	p.endEntry(start)
}

func (p *listpack) addInts(numbers ...int64) {
	for _, n := range numbers {
		start := len(p.bytes)
		switch {
		case n >= 0 && n < 1<<7:
			p.bytes = append(p.bytes, byte(n))
		case fits(n, 13):
			p.bytes = binary.BigEndian.AppendUint16(p.bytes, 0xC000|uint16(n)&0x1FFF)
		default:
			widths := []int{2, 3, 4, 8}
			form := slices.IndexFunc(widths, func(bytes int) bool { return fits(n, 8*bytes) })
			p.bytes = appendInt(append(p.bytes, 0xF1+byte(form)), n, widths[form])
		}
		p.endEntry(start)
	}
}

// endEntry repeats the entry's length, in groups of seven bits.
func (p *listpack) endEntry(start int) {
	length, shift := len(p.bytes)-start, 0
	for length>>shift >= 1<<7 {
		shift += 7
	}
	if shift > 0 && length == 1<<(shift+7)-1 && p.padsLengths {
		shift += 7
	}
	p.bytes = append(p.bytes, byte(length>>shift))
	for shift -= 7; shift >= 0; shift -= 7 {
		p.bytes = append(p.bytes, 0x80|byte(length>>shift))
	}
	p.count++
}

// appendTo writes the listpack as a string.
func (p *listpack) appendTo(dst []byte) []byte {
	const headerBytes = 6
	size := headerBytes + len(p.bytes) + 1
	dst = appendInt(appendInt(appendCount(dst, size), int64(size), 4), int64(min(p.count, math.MaxUint16)), 2)
	return append(append(dst, p.bytes...), 0xFF)
}
