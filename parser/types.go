package parser

import (
	"fmt"
	"sync/atomic"
)

// A valueType says how to read the value behind one type byte.
type valueType struct {
	description string
	kind        Type
	layout      Layout
	decode      func(*decoder, *valueType) // nil for a byte that is no type
	oneStr      bool                       // the value is a single str, which a framer can skip
	nodeKinds   bool                       // the value is a list that gives the kind of each node
	packsValues bool                       // of a templated hash
	fieldTTLs   bool
	version     int // of a stream
}

// redisTypes returns the types under a REDIS header.
func redisTypes() [256]valueType {
	plain := func(description string, kind Type, decode func(*decoder, *valueType)) valueType {
		return valueType{description: description, kind: kind, decode: decode}
	}
	packed := func(kind Type, layout Layout) valueType {
		description := fmt.Sprintf("a %s's %s", kind, layout)
		return valueType{description: description, kind: kind, layout: layout, decode: (*decoder).packedValue, oneStr: true}
	}
	stream := func(version int) valueType {
		return valueType{description: "a stream", kind: Stream, layout: Nodes, decode: (*decoder).streamValue, version: version}
	}
	templated := func(values Layout, decode func(*decoder, *valueType)) valueType {
		return valueType{description: "a templated hash", kind: Hash, decode: decode, packsValues: values == Listpack}
	}
	return [256]valueType{
		0:  {description: "a string", kind: String, decode: (*decoder).stringValue, oneStr: true},
		1:  plain("a list", List, (*decoder).members),
		2:  plain("a set", Set, (*decoder).members),
		3:  plain("a zset", ZSet, (*decoder).zsetWithTextScores),
		4:  plain("a hash", Hash, (*decoder).hash),
		5:  plain("a zset", ZSet, (*decoder).zset),
		7:  plain("a module value", Module, (*decoder).moduleValue),
		9:  packed(Hash, Zipmap),
		10: packed(List, Ziplist),
		11: packed(Set, Intset),
		12: packed(ZSet, Ziplist),
		13: packed(Hash, Ziplist),
		14: {description: "a list", kind: List, layout: Quicklist, decode: (*decoder).ziplistNodes},
		15: stream(1),
		16: packed(Hash, Listpack),
		17: packed(ZSet, Listpack),
		18: {description: "a list", kind: List, layout: Quicklist, decode: (*decoder).listpackNodes, nodeKinds: true},
		19: stream(2),
		20: packed(Set, Listpack),
		21: stream(3),
		22: hashWithTTLs(Plain, (*decoder).hashWithAbsoluteTTLs),
		23: hashWithTTLs(Listpack, (*decoder).packedValue),
		24: hashWithTTLs(Plain, (*decoder).hashWithRelativeTTLs),
		25: hashWithTTLs(Listpack, (*decoder).packedHashWithTTLs),
		26: stream(4),
		27: stream(5),
		28: plain("an array", Array, (*decoder).array),
		29: templated(Listpack, (*decoder).hashWithOwnTemplate),
		30: templated(Listpack, (*decoder).templatedHash),
		31: templated(Plain, (*decoder).hashWithOwnTemplate),
		32: templated(Plain, (*decoder).templatedHash),
	}
}

func hashWithTTLs(layout Layout, decode func(*decoder, *valueType)) valueType {
	return valueType{description: "a hash with field TTLs", kind: Hash, layout: layout, decode: decode, fieldTTLs: true}
}

// valkeyOwnTypes is the first type byte to which Valkey gives a meaning of its own.
const valkeyOwnTypes = 22

// A dialect is what the decoders of one dump share.
type dialect struct {
	types       [256]valueType
	valkey      bool
	checksummed bool // the version has a checksum field
	window      int  // the size of a cursor's store
	templates   templates
	noted       int64 // the end of the last record that Info has taken in

	sawOddStreamLength atomic.Bool
}

func newDialect(info *Info, window int) *dialect {
	const firstChecksummed = 5
	d := &dialect{types: redisTypes(), valkey: info.Valkey, checksummed: info.Version >= firstChecksummed, window: window}
	if info.Valkey {
		clear(d.types[valkeyOwnTypes:])
		d.types[22] = hashWithTTLs(Plain, (*decoder).valkeyHashWithTTLs)
		d.types[23] = valueType{description: "a path hash", kind: Module, decode: (*decoder).pathHash}
	}
	return d
}

// unknownRecord fails on a byte that is neither a type nor an opcode. Records
// state no size, so there is no way past it.
func (d *decoder) unknownRecord(code byte) {
	const moduleV1 = 6
	if d.info != nil {
		err := d.forkRecord(code)
		if err == nil {
			err = d.newerRecord(code)
		}
		if err != nil {
			d.in.fail(err)
			return
		}
	}
	cause := fmt.Sprintf("unknown type or opcode %d: the dump is newer than rdblens, or else damaged", code)
	switch code {
	case moduleV1:
		cause = "type 6, a module value of a Redis 4.0 release candidate, can be read only by its module"
	case keydbCronJob: // before 6.3, nothing need tell a dump of KeyDB from one of Redis
		cause = "type 64 is a cron job if the dump is from KeyDB; otherwise the dump is newer than rdblens, or damaged"
	}
	d.in.fail(fmt.Errorf("%w: %s", ErrUnsupported, cause))
}

// newerRecord returns the error for a record that the dump's version explains, or nil.
func (d *decoder) newerRecord(code byte) error {
	const valkeyCommand = 242
	newer := func(what string) error { return d.keyOfType(ErrNewer, fmt.Sprintf("%s (type %d)", what, code)) }
	switch version := d.info.Version; {
	case d.valkey && code == valkeyCommand && version >= 81:
		return fmt.Errorf("%w: a command that Valkey 9.2 put into a replica's snapshot (opcode 242); use a dump that BGSAVE wrote", ErrNewer)
	case d.valkey:
	// The type of a rate limiter has been the first free one in each version.
	case version == 15 && code == 33, version == 16 && code == 34, version == 17 && code == 36:
		return newer("a GCRA rate limiter, of builds of Redis from 8.10 that enable it")
	case version >= 16 && code == 33:
		return newer("a compressed bitmap of Redis 8.12")
	case version >= 17 && (code == 34 || code == 35):
		return newer("a set with member TTLs of Redis 8.12")
	}
	if d.info.Version > d.info.newestKnown() {
		return fmt.Errorf("%w: type or opcode %d of RDB version %d", ErrNewer, code, d.info.Version)
	}
	return nil
}

// keyOfType reads the key's name, which comes first in any type, so that the error can give it.
func (d *decoder) keyOfType(class error, description string) error {
	d.doing = "its value"
	d.in.pos++
	d.entry.Key, _ = d.shortStr(make([]byte, 0, 1024))
	return fmt.Errorf("%w: %s", class, description)
}
