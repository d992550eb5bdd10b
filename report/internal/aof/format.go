package aof

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/encode"
)

// A format is the version in a dump's header. Those of Valkey 9 and later are far above those of Redis.
type format int

const (
	redis62 format = 9 // and every older server that has streams
	redis70 format = 10
	redis72 format = 11 // and Valkey up to 8.1
	redis74 format = 12 // up to 8.4
	redis86 format = 13
	redis88 format = 14
	valkey9 format = 80

	// What a command shows, if both products have it.
	redis74OrValkey9 format = -1
	redis8OrValkey9  format = -2
)

func (f format) isValkey() bool { return f >= valkey9 }

func (f format) header() string { return encode.Header(f.isValkey(), int(f)) }

func (f format) hasListpackSets() bool { return f >= redis72 }

func (f format) packedType(ziplist, listpack byte) byte {
	if f < redis70 {
		return ziplist
	}
	return listpack
}

func (f format) streamType() (kind byte, version int) {
	switch {
	case f < redis70:
		return 15, 1
	case f == redis70:
		return 19, 2
	case f < redis86 || f.isValkey():
		return 21, 3
	case f == redis86:
		return 26, 4
	}
	return 27, 5
}

// evidence gathers what a log shows of the server that wrote it.
type evidence struct {
	least         format
	hasFieldTTLs  bool
	isAfterRedis7 bool
}

func (e *evidence) add(f format) {
	e.least = max(e.least, f)
	e.hasFieldTTLs = e.hasFieldTTLs || f == redis74OrValkey9
	e.isAfterRedis7 = e.isAfterRedis7 || f == redis8OrValkey9
}

func (e *evidence) addManifest(m input.Manifest) {
	if m.HasOffsets {
		e.add(redis74) // which Redis 8.0 writes too
	} else if m.Path != "" {
		e.add(redis70)
	}
}

// format returns the oldest that fits, so that the server which wrote the log can load the result.
func (e *evidence) format(base *parser.Info) format {
	f := max(e.least, redis62)
	if base != nil {
		f = max(f, format(base.Version))
	}
	switch {
	case f >= redis74 || !e.hasFieldTTLs && !e.isAfterRedis7:
		return f
	case e.isAfterRedis7 || base != nil && base.Server == "valkey": // Redis 8 would have shown itself in the manifest
		return valkey9
	}
	return redis74
}
