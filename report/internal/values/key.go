package values

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A Key is what a sample keeps of every key that it holds.
type Key struct {
	Name        string
	Origin      *report.Origin
	DB          int
	MemoryBytes int64
	ValueBytes  int64
	Int         int64 // if IsInt
	ExpiresAt   int64 // Unix milliseconds, if Expires
	Type        parser.Type
	IsInt       bool
	Expires     bool
	// IsCopy marks a string whose value a later key of its family and dump has too.
	// So of the keys that have one value, all but the last are copies.
	IsCopy bool

	offset int64     // in the dump
	last   *lastCopy // nil unless the value is a string that is worth storing once
}

// keyOverhead is about what a sample takes for a Key beside its name.
const keyOverhead = 160

func newKey(e *parser.Entry, memoryBytes int64, origin *report.Origin) *Key {
	return &Key{
		Name: string(e.Key), Origin: origin, DB: e.DB, MemoryBytes: memoryBytes, ValueBytes: e.ValueBytes,
		Int: e.Int, Type: e.Type, IsInt: e.IsInt, Expires: e.Expires, ExpiresAt: e.ExpiresAt, offset: e.Offset,
	}
}

// Contents are a key and some of its value.
type Contents struct {
	*Key
	// Elements are a sample in which large ones are likelier, in the value's order. A string is one element.
	Elements []Element
	Partial  bool // some elements are left out

	text          []byte // the names and the heads of the elements, end to end
	deflatedBytes int64  // 0 until it is known
}

// An Element is a string, item, member or field.
type Element struct {
	Name, Head []byte
	Length     int64   // of the value, which Head is the start of
	StandsFor  float64 // the number of its key's elements that it represents
}

func (e *Element) bytes() int64 { return int64(len(e.Name)) + e.Length }

func (e *Element) longestText() int64 { return max(int64(len(e.Name)), e.Length) }

// What Contents and an Element take of a budget beside their bytes. The first
// stands for the time that it takes to deflate even a short value, as much as for memory.
const (
	contentsOverhead = 1 << 10
	elementOverhead  = 64
)

func (c *Contents) size() int {
	return contentsOverhead + len(c.Name) + len(c.text) + elementOverhead*len(c.Elements)
}

// Field returns the start of the value of a hash's field, if the sample has it.
func (c *Contents) Field(name string) (head []byte, ok bool) {
	for _, e := range c.Elements {
		if string(e.Name) == name {
			return e.Head, true
		}
	}
	return nil, false
}
