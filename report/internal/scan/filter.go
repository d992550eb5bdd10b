package scan

import (
	"slices"
	"strings"
	"time"
)

// A Filter selects keys. A key must meet every field that is set, and of a
// list, any one item. The zero Filter selects all keys.
type Filter struct {
	Match    []string // globs, as KEYS reads them
	Exclude  []string // globs that a key must not match
	Families []string // family patterns
	Rows     []string // patterns of a report's rows, which a first pass must find
	KeysFrom []string // plans and listings, which must be read into a [KeySet]
	Regexps  []string
	Types    []string // as TYPE replies, or "module" for any module's
	DBs      []int

	Contains        []string // texts in the value
	ContainsRegexps []string
	IgnoreCase      bool // in those two

	MinMemory   int64
	MinElements int64
	Big         bool

	NoTTL         bool
	Expired       bool          // at the time of the save
	ExpiresWithin time.Duration // of the save, and not expired by then
	IdleOver      time.Duration
}

// Canonical returns the one spelling of f that every equal selection has.
func (f Filter) Canonical() Filter {
	f.Match, f.Exclude, f.Families, f.Regexps = sortedSet(f.Match), sortedSet(f.Exclude), sortedSet(f.Families), sortedSet(f.Regexps)
	f.Rows, f.Contains, f.ContainsRegexps = sortedSet(f.Rows), sortedSet(f.Contains), sortedSet(f.ContainsRegexps)
	f.KeysFrom = sortedSet(f.KeysFrom)
	f.DBs = slices.Compact(slices.Sorted(slices.Values(f.DBs)))
	f.Types = slices.Clone(f.Types)
	for i, name := range f.Types {
		f.Types[i] = strings.ToLower(name)
	}
	f.Types = sortedSet(f.Types)
	f.ExpiresWithin, f.IdleOver = f.ExpiresWithin.Truncate(time.Millisecond), f.IdleOver.Truncate(time.Millisecond)
	return f
}

func sortedSet(list []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}
