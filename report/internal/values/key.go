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
