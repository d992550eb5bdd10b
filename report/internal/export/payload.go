package export

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A payload is a value as DUMP gives it and RESTORE takes it:
//
//	[metadata] type:u8 value version:u16 checksum:u64
type payload struct {
	*spool.Spool
	checksum uint64
}

func (p *payload) begin(head *parser.RecordHead) {
	p.Reset()
	p.checksum = 0
	p.add(head.Metadata)
	p.add([]byte{head.Type})
}

func (p *payload) add(piece []byte) {
	p.checksum = parser.Checksum(p.checksum, piece)
	p.Add(piece)
}

func (p *payload) end(rdbVersion int) {
	p.add(binary.LittleEndian.AppendUint16(nil, uint16(rdbVersion)))
	p.Buf = binary.LittleEndian.AppendUint64(p.Buf, p.checksum)
}
