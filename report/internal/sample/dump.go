package sample

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash"
	"io"
	"strconv"
	"time"

	"github.com/hdt3213/rdb/crc64jones"
	"github.com/hdt3213/rdb/encoder"
	"github.com/hdt3213/rdb/model"
)

const (
	opIdle     = 0xf8
	opExpireMs = 0xfc
	opEOF      = 0xff
	length32   = 0x80
	length64   = 0x81
)

// A dump writes an RDB file with the encoder of hdt3213/rdb. That has no idle times, and
// servers refuse its streams, so those records are put in between its own; and since it
// does not see them, the checksum is kept here.
type dump struct {
	file    *bufio.Writer
	crc     hash.Hash64
	raw     io.Writer // to both of the above
	encoder *encoder.Encoder
	savedAt time.Time
}

func newDump(w io.Writer) *dump {
	d := &dump{file: bufio.NewWriterSize(w, 64<<10), crc: crc64jones.New()}
	d.raw = io.MultiWriter(d.file, d.crc)
	d.encoder = encoder.NewEncoder(d.raw).SetZSetZipListOpt(64, 128) // the servers' default
	return d
}

func (d *dump) begin(savedAt time.Time) error {
	d.savedAt = savedAt
	return errors.Join(
		d.encoder.WriteHeader(),
		d.encoder.WriteAux("redis-ver", "7.2.11"),
		d.encoder.WriteAux("redis-bits", "64"),
		d.encoder.WriteAux("ctime", strconv.FormatInt(savedAt.Unix(), 10)),
	)
}

func (d *dump) selectDB(db, keys, expiring int) error {
	return d.cause(d.encoder.WriteDBHeader(uint(db), uint64(keys), uint64(expiring)))
}

// key writes one key, which expires unless ttl is zero.
func (d *dump) key(name string, ttl, idle time.Duration, v value) error {
	var prefix []byte
	if ttl != 0 {
		prefix = binary.LittleEndian.AppendUint64(append(prefix, opExpireMs), uint64(d.savedAt.Add(ttl).UnixMilli()))
	}
	prefix = appendLength(append(prefix, opIdle), uint64(idle/time.Second))
	if _, err := d.raw.Write(prefix); err != nil {
		return err
	}
	return d.cause(v.write(d, name))
}

func (d *dump) end() error {
	if _, err := d.raw.Write([]byte{opEOF}); err != nil {
		return err
	}
	d.file.Write(d.crc.Sum(nil))
	return d.file.Flush()
}

// cause returns the failed write behind an error of the encoder, which keeps only its text.
func (d *dump) cause(err error) error {
	if err != nil {
		if failed := d.file.Flush(); failed != nil {
			return failed
		}
	}
	return err
}

func appendLength(dst []byte, n uint64) []byte {
	switch {
	case n < 1<<6:
		return append(dst, byte(n))
	case n < 1<<14:
		return binary.BigEndian.AppendUint16(dst, 1<<14|uint16(n))
	case n < 1<<32:
		return binary.BigEndian.AppendUint32(append(dst, length32), uint32(n))
	default:
		return binary.BigEndian.AppendUint64(append(dst, length64), n)
	}
}

// A value is what a key holds.
type value interface {
	write(d *dump, name string) error
}

type (
	stringValue string
	listValue   [][]byte
	setValue    [][]byte
	hashValue   map[string][]byte
	zsetValue   []*model.ZSetEntry // by rising score
)

func (v stringValue) write(d *dump, name string) error {
	return d.encoder.WriteStringObject(name, []byte(v))
}
func (v listValue) write(d *dump, name string) error { return d.encoder.WriteListObject(name, v) }
func (v setValue) write(d *dump, name string) error  { return d.encoder.WriteSetObject(name, v) }
func (v hashValue) write(d *dump, name string) error { return d.encoder.WriteHashMapObject(name, v) }
func (v zsetValue) write(d *dump, name string) error { return d.encoder.WriteZSetObject(name, v) }
