package export

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// An opaqueValue takes a value that no plain commands can rebuild: a module's, or one with a module's metadata.
// Its payload is what DUMP gives and RESTORE takes:
//
//	[metadata] type:u8 value version:u16 checksum:u64
type opaqueValue struct {
	payload  *spool.Spool // empty for any other value
	checksum uint64

	isDocument bool // the value is JSON, whose text is read too
	document   module.Document
}

// beginKey takes where a document's text goes.
func (v *opaqueValue) beginKey(e *parser.Entry, text *spool.Spool) {
	v.payload.Reset()
	text.Reset() // of a document that was not understood, or not selected
	if v.isDocument = module.IsDocument(e); v.isDocument {
		v.document.Begin(e, text.Add)
	}
}

// beginPayload reports whether the value is opaque.
func (v *opaqueValue) beginPayload(e *parser.Entry, head *parser.RecordHead) bool {
	if e.Type != parser.Module && len(head.Metadata) == 0 {
		return false
	}
	v.checksum = 0
	v.RecordValue(head.Metadata)
	v.RecordValue([]byte{head.Type})
	return true
}

func (v *opaqueValue) RecordValue(piece []byte) {
	v.checksum = parser.Checksum(v.checksum, piece)
	v.payload.Add(piece)
}

func (v *opaqueValue) ModuleItem(item *parser.ModuleItem) {
	if v.isDocument {
		v.document.ModuleItem(item)
	}
}

func (v *opaqueValue) endPayload(rdbVersion int) *spool.Spool {
	v.RecordValue(binary.LittleEndian.AppendUint16(nil, uint16(rdbVersion)))
	v.payload.Buf = binary.LittleEndian.AppendUint64(v.payload.Buf, v.checksum)
	return v.payload
}
