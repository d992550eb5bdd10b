package memory

import (
	"fmt"
	"math/bits"
	"strings"
)

// An Allocator is the build of jemalloc that a server links.
type Allocator uint8

// The allocators.
const (
	Bundled Allocator = iota // the one in the server's own source, whose small sizes step by 8 bytes
	Debian                   // the system's, as Debian's packages link it, whose small sizes step by 16
)

// ParseAllocator returns the allocator whose String is name.
func ParseAllocator(name string) (Allocator, error) {
	for _, a := range []Allocator{Bundled, Debian} {
		if strings.EqualFold(a.String(), name) {
			return a, nil
		}
	}
	return 0, fmt.Errorf("unknown allocator %q; choose bundled or debian", name)
}

func (a Allocator) String() string {
	if a == Debian {
		return "debian"
	}
	return "bundled"
}

// sizeClasses are the sizes that an allocator hands out.
type sizeClasses struct {
	allocator   Allocator
	quantumMask int64 // the step between small sizes, less one

	// What the usual requests get. Their sizes come in no order that a branch could predict.
	dictEntry  int64
	shortSDS   [1024]int16
	shortNodes [256]float64 // of a skiplist
}

var bundledClasses, debianClasses = newSizeClasses(Bundled, 8), newSizeClasses(Debian, 16)

func newSizeClasses(a Allocator, quantum int64) sizeClasses {
	c := sizeClasses{allocator: a, quantumMask: quantum - 1}
	c.dictEntry = c.allocation(dictEntryBytes)
	for n := range c.shortSDS {
		c.shortSDS[n] = int16(c.allocation(sdsRequest(int64(n))))
	}
	for n := range c.shortNodes {
		c.shortNodes[n] = c.expectedNode(int64(n))
	}
	return c
}

// allocation returns what jemalloc hands out for a request of n bytes: 8, then multiples
// of its quantum, and from where those are finer, one of four sizes per doubling.
func (c *sizeClasses) allocation(n int64) int64 {
	last := n - 1
	if n > 8 {
		last |= c.quantumMask
	}
	step := int64(1) << ((bits.Len64(uint64(last)|63) - 3) & 63)
	return (last + step) & -step
}

// structOf is the size of a struct that MEMORY USAGE counts without the allocator's rounding.
func (c *sizeClasses) structOf(n int64) size { return size{c.allocation(n), n} }

// WithAllocator returns the model of the same server, built with a.
func (m *Model) WithAllocator(a Allocator) *Model {
	derived := *m
	derived.sizeClasses = bundledClasses
	if a == Debian {
		derived.sizeClasses = debianClasses
	}
	return &derived
}
