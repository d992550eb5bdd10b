package parser

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A dump is: header[9] record... FF crc:u64

// The newest versions of which every record is known.
const (
	newestRedis  = 15
	newestValkey = 81
)

// readHeader reads REDIS and four digits, or VALKEY and three.
func (r *Reader) readHeader() {
	const headerBytes = 9
	c, info := &r.in, &r.info
	c.has(headerBytes)
	header := string(c.buf[:min(headerBytes, len(c.buf))])
	magic := "REDIS"
	if strings.HasPrefix(header, "V") {
		magic, info.Valkey = "VALKEY", true
	}
	if !strings.HasPrefix(header, magic[:min(len(magic), len(header))]) {
		c.fail(fmt.Errorf("%w: it starts with %q, not with REDIS or VALKEY", ErrNotRDB, header))
	}
	c.take(headerBytes)
	if c.err != nil {
		return
	}
	version, err := strconv.ParseUint(header[len(magic):], 10, 16)
	if err != nil || version == 0 {
		c.corrupt(fmt.Sprintf("%q has no version number", header))
	}
	info.Server, info.Version = strings.ToLower(magic), int(version)
	if newest := info.newestKnown(); info.Version > newest {
		info.Warnings = append(info.Warnings, fmt.Sprintf(
			"RDB version %d is newer than rdblens, which knows up to %d; it is read as far as its types are known", version, newest))
	}
}

func (info *Info) newestKnown() int {
	if info.Valkey {
		return newestValkey
	}
	return newestRedis
}

// readTrailer reads from the end mark on. It returns io.EOF if all is well.
func (r *Reader) readTrailer() error {
	c, info := &r.in, &r.info
	c.u8()
	c.release()
	c.crc = nil
	if r.dialect.checksummed {
		offset, stored := c.offset(), c.u64()
		if stored != 0 && stored != r.crc {
			c.fail(fmt.Errorf("%w: the dump states %016x, but its bytes give %016x", ErrChecksum, stored, r.crc))
		}
		if c.err != nil {
			return &Error{Offset: offset, Doing: "the checksum", Err: c.err}
		}
		info.Verified = stored != 0
	}
	info.Bytes = c.offset()
	r.readRest()
	if c.err != nil {
		return &Error{Offset: info.Bytes, Doing: "what follows the dump", Err: c.err}
	}
	return io.EOF
}

// readRest accounts for the bytes after the dump.
func (r *Reader) readRest() {
	// A server that sends its dump without knowing the size ends it with a mark, which redis-cli --rdb - leaves on.
	const markBytes = 40
	c, info := &r.in, &r.info
	if r.dialect.checksummed && c.has(markBytes) && len(bytes.Trim(c.buf[c.pos:c.pos+markBytes], "0123456789abcdef")) == 0 {
		c.skip(markBytes)
	}
	start := c.offset()
	isCommands := c.has(1) && (c.buf[c.pos] == '*' || c.buf[c.pos] == '#')
	for c.has(1) {
		c.pos = len(c.buf)
	}
	rest := c.offset() - start
	switch {
	case c.srcErr != io.EOF:
		c.fail(c.shortage())
	case rest == 0 || info.isDragonflyPadding(rest, c.offset()):
	case isCommands && r.dialect.checksummed:
		info.CommandBytes = rest
	case info.Verified:
		info.Warnings = append(info.Warnings, fmt.Sprintf("%d bytes follow the end of the dump; they were ignored, as a server would", rest))
	default:
		// One flipped bit turns version 14 into 4, or an opcode into the end mark.
		c.corrupt(fmt.Sprintf("%d bytes follow the end of a dump that has no checksum", rest))
	}
}
