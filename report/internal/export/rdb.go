package export

import (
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
