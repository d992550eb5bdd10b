package policy

import (
	"math/bits"

	"github.com/rdblens/rdblens/parser"
)

// offenders counts the keys that break each rule.
type offenders [keyRuleCount]int64

func (o *offenders) addKey(broken ruleSet) {
	for ; broken != 0; broken &= broken - 1 {
		o[bits.TrailingZeros16(uint16(broken))]++
	}
}

func (o *offenders) add(other *offenders) {
	for r := range o {
		o[r] += other[r]
	}
}

// discoveredSums are what the family table keeps for the keys that the policy does not name.
type discoveredSums struct {
	offenders offenders
	// bucket is that of the keys' examples, or 0. It is set only in a worker's buffer, whose rows each have one shape of name.
	bucket uint32
}

func (s *discoveredSums) add(other *discoveredSums) { s.offenders.add(&other.offenders) }

// counts are the sums over a set of keys.
type counts struct {
	keys, memory int64
	offenders    offenders
	types        [parser.TypeCount]bool // known only for the policy's own families
}

func (c *counts) add(other *counts) {
	c.keys += other.keys
	c.memory += other.memory
	c.offenders.add(&other.offenders)
	for t := range c.types {
		c.types[t] = c.types[t] || other.types[t]
	}
}

func (c *counts) typeNames() (names []string) {
	for t, present := range c.types {
		if present {
			names = append(names, parser.Type(t).String())
		}
	}
	return names
}
