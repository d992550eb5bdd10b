package aof

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/rdblens/rdblens/report/internal/encode"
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

func appendValues(dst []byte, texts []string) []byte {
	for _, text := range texts {
		dst = encode.Value(dst, text)
	}
	return dst
}

// appendIntset fails unless the members are few, and all numbers.
func appendIntset(dst []byte, members []string) ([]byte, bool) {
	if len(members) > maxIntsetMembers {
		return dst, false
	}
	var numbers []int64
	width := 2
	for _, member := range members {
		n, ok := encode.ParseInt(member)
		if !ok {
			return dst, false
		}
		for !encode.Fits(n, 8*width) {
			width *= 2
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	dst = encode.Length(append(dst, typeIntset), 8+width*len(numbers))
	dst = encode.Int(encode.Int(dst, int64(width), 4), int64(len(numbers)), 4)
	for _, n := range numbers {
		dst = encode.Int(dst, n, width)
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
		switch n, ok := encode.ParseInt(word); {
		case !ok:
			entries = encode.Text(entries, word)
		case n >= 0 && n <= 12:
			entries = append(entries, 0xF1+byte(n))
		default:
			widths := []int{1, 2, 3, 4, 8}
			form := slices.IndexFunc(widths, func(bytes int) bool { return encode.Fits(n, 8*bytes) })
			entries = encode.Int(append(entries, "\xFE\xC0\xF0\xD0\xE0"[form]), n, widths[form])
		}
	}
	size := headerBytes + len(entries) + 1
	dst = encode.Int(encode.Int(encode.Int(encode.Length(dst, size), int64(size), 4), int64(headerBytes+last), 4), int64(len(words)), 2)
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
	if n, ok := encode.ParseInt(word); ok {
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
		p.bytes = encode.Int(append(p.bytes, 0xF0), int64(n), 4)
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
		case encode.Fits(n, 13):
			p.bytes = binary.BigEndian.AppendUint16(p.bytes, 0xC000|uint16(n)&0x1FFF)
		default:
			widths := []int{2, 3, 4, 8}
			form := slices.IndexFunc(widths, func(bytes int) bool { return encode.Fits(n, 8*bytes) })
			p.bytes = encode.Int(append(p.bytes, 0xF1+byte(form)), n, widths[form])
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
	dst = encode.Int(encode.Int(encode.Length(dst, size), int64(size), 4), int64(min(p.count, math.MaxUint16)), 2)
	return append(append(dst, p.bytes...), 0xFF)
}
