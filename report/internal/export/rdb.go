package export

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser"
)

// An rdbEncoder copies records as they are.
type rdbEncoder struct {
	parser.NopVisitor
	*worker
}

func newRDBEncoder(w *worker) encoder { return &rdbEncoder{worker: w} }

func (r *rdbEncoder) BeginRecord(e *parser.Entry, head *parser.RecordHead) bool {
	if !r.admit(e) {
		return false
	}
	r.out.Buf = append(r.out.Buf, head.Attributes...)
	r.out.Buf = append(r.out.Buf, head.Metadata...)
	r.out.Buf = append(r.out.Buf, head.Type)
	r.out.Add(head.Name)
	return true
}

func (r *rdbEncoder) RecordValue(piece []byte) { r.out.Add(piece) }

func (*rdbEncoder) end(*parser.Entry) {}

const (
	opSelectDB = 0xFE
	opEnd      = 0xFF
)

// appendSelectRecord writes the number in the shortest form of a length.
func appendSelectRecord(dst []byte, db int) []byte {
	dst = append(dst, opSelectDB)
	switch {
	case db < 1<<6:
		return append(dst, byte(db))
	case db < 1<<14:
		return binary.BigEndian.AppendUint16(dst, 0x4000|uint16(db))
	}
	return binary.BigEndian.AppendUint32(append(dst, 0x80), uint32(db))
}
