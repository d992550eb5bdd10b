package parser

import "bytes"

// ReadInfo returns what the first bytes of a dump say of it, even if they end inside a record. The error is as for [NewReader].
func ReadInfo(head []byte) (Info, error) {
	r := &Reader{batch: NewBatch(nil), place: placeIn(0)}
	r.in = cursor{src: bytes.NewReader(head), store: newBuffer(len(head) + 64), crc: &r.crc}
	if r.readHeader(); r.in.err != nil {
		return Info{}, &Error{Doing: "the header", Err: r.in.err}
	}
	r.dialect = newDialect(&r.info, len(r.in.store))
	r.stream(&r.batch.decoder, (*decoder).dumpRecords)
	return r.info, r.err
}
