package parser

import "fmt"

// Dragonfly and KeyDB write the RDB 9 of Redis 6, with records of their own among it.
const forkVersion = 9

const (
	keydbCronJob = 64

	dragonflyOwnTypes   = 30 // the first; Redis 8.10 gives these bytes other meanings
	dragonflyZstdBlock  = 201
	dragonflyLZ4Block   = 202
	dragonflyOwnOpcodes = 200 // the first
	dragonflyLastOpcode = 240
)

var dragonflyTypes = map[byte]string{
	30: "a JSON value", 31: "a hash with field TTLs", 32: "a set with member TTLs", 33: "a Bloom filter", 34: "a Bloom filter",
	35: "a count-min sketch", 36: "a top-k list", 37: "a cuckoo filter",
}

// mayBeDragonfly allows for its releases before November 2024, which name themselves only as the Redis that they mimic.
func (info *Info) mayBeDragonfly() bool {
	return info.Server == "dragonfly" || info.Version == forkVersion && info.ServerVersion == "6.2.11"
}

// isDragonflyPadding reports whether the bytes after a dump, which end at the offset given, may be what
// Dragonfly adds. It writes a local file in whole blocks, and fills the last with whatever its buffer held.
func (info *Info) isDragonflyPadding(rest, end int64) bool {
	const blockBytes = 4096
	return info.mayBeDragonfly() && !info.Verified && !info.AOFBase && rest < blockBytes && end%blockBytes == 0
}

// isSnapshotField reports whether an aux field is one that Dragonfly writes only into its .dfs files.
func isSnapshotField(name []byte) bool {
	return string(name) == "shard-id" || string(name) == "shard-count"
}

// forkRecord returns the error for a record of Dragonfly's or KeyDB's own, or nil if code starts none.
func (d *decoder) forkRecord(code byte) error {
	isDragonfly := d.info.mayBeDragonfly()
	switch {
	case isDragonfly && (code == dragonflyZstdBlock || code == dragonflyLZ4Block):
		return ErrDragonflySnapshot
	case isDragonfly && code >= dragonflyOwnOpcodes && code <= dragonflyLastOpcode:
		return fmt.Errorf("%w: Dragonfly's opcode %d", ErrOwnType, code)
	case isDragonfly && dragonflyTypes[code] != "":
		return d.keyOfType(ErrOwnType, fmt.Sprintf("%s of Dragonfly (type %d)", dragonflyTypes[code], code))
	case code == keydbCronJob && d.info.Server == "keydb":
		return d.keyOfType(ErrOwnType, "a cron job of KeyDB (type 64)")
	}
	return nil
}
