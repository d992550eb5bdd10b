package parser

import (
	"fmt"
	"math"
)

// The records that are not keys.
const (
	opEnd          = 255
	opSelectDB     = 254
	opExpirySecs   = 253
	opExpiryMs     = 252
	opResizeHint   = 251
	opAux          = 250
	opFrequency    = 249
	opIdle         = 248
	opModuleAux    = 247
	opOldFunction  = 246 // Redis 7.0 release candidates
	opFunction     = 245
	opSlotInfo     = 244
	opKeyMetadata  = 243 // under a REDIS header
	opSlotImport   = 243 // under a VALKEY header
	opHashTemplate = 242 // under a REDIS header
	opNoEvict      = 241 // likewise

	opEnterpriseLRU  = 107
	opEnterpriseSlot = 121
)

// opcodes reads records up to the next key's type byte. It returns false on an error, or before the end mark.
func (d *decoder) opcodes() bool {
	c := &d.in
	for d.dumpRecords() {
		code := c.buf[c.pos]
		if !d.isAttribute(code) {
			return true
		}
		start := c.offset()
		d.recorder.beginAttribute(c, code)
		c.pos++
		d.keyAttribute(code)
		d.recorder.end(c)
		d.bytes += c.offset() - start
	}
	return false
}

// dumpRecords reads records up to the first that belongs to a key. It returns false on an error, or before the end mark.
func (d *decoder) dumpRecords() bool {
	c := &d.in
	d.entry.Key = nil
	for c.err == nil {
		d.doing = "the next record"
		if c.pos == len(c.buf) && !c.need(1) {
			break
		}
		code := c.buf[c.pos]
		if d.types[code].decode != nil || code == opEnd || d.isAttribute(code) {
			return code != opEnd
		}
		d.recorder.beginDumpRecord(c, code)
		c.pos++
		d.dumpRecord(code)
		d.recorder.end(c)
	}
	return false
}

// isAttribute reports whether code starts a record that belongs to the next key.
func (d *decoder) isAttribute(code byte) bool {
	switch code {
	case opExpiryMs, opExpirySecs, opIdle, opFrequency, opEnterpriseLRU:
		return true
	}
	return (code == opKeyMetadata || code == opNoEvict) && !d.valkey
}

func (d *decoder) keyAttribute(code byte) {
	c := &d.in
	d.doing = "a key's attributes"
	switch code {
	case opExpiryMs:
		d.expires, d.expiresAt = true, int64(c.u64())
	case opExpirySecs:
		d.expires, d.expiresAt = true, int64(int32(c.u32()))*1000
	case opIdle:
		d.idle = int64(min(c.length(), math.MaxInt64))
	case opFrequency:
		d.frequency = int(c.u8())
	case opNoEvict:
		d.noEvict = true
	case opKeyMetadata:
		for n := c.count(); n > 0 && c.err == nil; n-- {
			c.u32() // the class
			d.skipModuleBody()
		}
	case opEnterpriseLRU:
		c.length()
	}
}

// dumpRecord reads a record about the dump as a whole.
func (d *decoder) dumpRecord(code byte) {
	c := &d.in
	switch {
	case code == opSelectDB:
		d.doing = "a database number"
		db := c.length()
		if db > math.MaxInt32 {
			c.corrupt(fmt.Sprintf("no server has a database %d", db))
		}
		d.db = int(db)
	case code == opResizeHint:
		d.doing = "a database's size"
		c.skipLengths(2)
	case code == opAux:
		d.doing = "an aux field"
		d.aux()
	case code == opModuleAux:
		d.doing = "a module's aux data"
		d.moduleAux()
	case code == opFunction:
		d.doing = "a function library"
		d.library()
	case code == opOldFunction:
		d.doing = "a function library"
		d.oldFunction()
	case code == opSlotInfo:
		d.doing = "a slot's size"
		c.skipLengths(3)
		d.note(func(info *Info) { info.Cluster = true })
	case code == opEnterpriseSlot:
		d.doing = "a slot number"
		c.length()
	case code == opSlotImport:
		d.doing = "a slot import"
		c.skipStr() // the job
		for n := c.count(); n > 0 && c.err == nil; n-- {
			c.skipLengths(2)
		}
		d.note(func(info *Info) { info.Importing = true })
	case code == opHashTemplate && !d.valkey:
		d.doing = "a hash template"
		d.template()
	default:
		d.doing = "the next record"
		c.pos--
		d.unknownRecord(code)
	}
}

// note records a fact about the dump, once the record that states it has been read whole.
// The records after a batch's last key are read again for the next batch, and must not count twice.
func (d *decoder) note(record func(*Info)) {
	if d.info != nil && d.in.err == nil && d.in.offset() > d.noted {
		d.noted = d.in.offset()
		record(d.info)
	}
}
