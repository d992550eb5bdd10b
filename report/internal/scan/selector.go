package scan

import (
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/values"
)

// A Selector picks the keys that workers get. The zero Selector picks all.
type Selector struct {
	// Head tests go by the database and name alone, and State tests by what else is known before the value is read.
	Head, State Tests
	// Size tests follow the value, so they can use a size, Cost or Big.
	Size Tests
	// Search, if set, is what the value must hold. Families say how to sum up the values that it cannot look into.
	Search   *values.Search
	Families family.Options
	// Listed is the set that a Head test goes by, if there is one.
	Listed *KeySet
	// ByIdleTime says that a test needs idle times, which not every dump has.
	ByIdleTime bool
}

// A Test is one condition on a key.
type Test func(*Key) bool

// Tests are conditions that must all hold.
type Tests []Test

func (tests Tests) pass(k *Key) bool {
	for _, test := range tests {
		if !test(k) {
			return false
		}
	}
	return true
}
