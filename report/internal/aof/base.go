package aof

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/encode"
)

// A baseReader passes on the keys of the base that no command names, and files the others in the first segment.
type baseReader struct {
	recordCollector
	*replay
	templates []byte

	touched *slot  // the current key, if it is to be filed
	value   []byte // its stored form
	whole   int64  // how much of the output is whole records
}

// readBase writes the start of the dump.
func (r *replay) readBase(first *segment) (err error) {
	r.out.Add([]byte(r.format.header()))
	b, serverVersion := &baseReader{replay: r}, ""
	b.onRecord = b.endRecord
	if r.base == nil {
		r.writeOwnRecords()
	} else if serverVersion, err = r.base.ServerVersion, b.read(first); err != nil {
		return err
	}
	r.call.decoder, err = newDecoder(r.format, serverVersion, b.templates)
	return err
}

func (b *baseReader) read(first *segment) error {
	file := &b.files[0]
	reader, err := parser.NewReader(io.NewSectionReader(file.Content, 0, file.dumpBytes), b)
	if err != nil {
		return file.dumpError(err)
	}
	b.writeOwnRecords()
	for err == nil {
		if err := b.flush(outputBytes); err != nil {
			return err
		}
		b.whole, b.touched = b.out.Size(), nil
		if _, err = reader.Next(); err == nil && b.touched != nil {
			first.addKey(b.touched, b.value)
		}
		if b.call.err != nil {
			return b.failure(b.call.err)
		}
	}
	info := reader.Info()
	switch {
	case b.ctx.Err() != nil:
		return context.Cause(b.ctx)
	case err == io.EOF && info.CommandBytes > 0:
		return file.errorAt(info.Bytes, fmt.Errorf("%w: commands follow a base that should have none", ErrDamaged))
	case err == io.EOF:
		for _, warning := range info.Warnings {
			b.notices = append(b.notices, b.notice(warning))
		}
		return nil
	case b.options.Partial:
		b.out.Truncate(b.whole)
		b.db, b.call.baseIsCut = -1, !errors.Is(err, parser.ErrChecksum)
	}
	return b.tolerate(file.dumpError(err))
}

// endRecord passes on a record that belongs to no key, if it still holds.
func (b *baseReader) endRecord(r *parser.DumpRecord, record []byte) {
	switch name := string(r.Name); r.Kind {
	case parser.KeyspaceRecord:
		if record[0] == encode.OpSelectDB {
			return
		}
	case parser.AuxRecord:
		isStale := name == "used-mem" || strings.HasPrefix(name, "repl-")
		if name == "ctime" || isStale && b.end > 0 {
			return
		}
	case parser.LibraryRecord:
		if !b.libraries.keeps(name) {
			return
		}
	case parser.HashTemplateRecord:
		b.templates = append(b.templates, record...)
	}
	b.out.Add(record)
}

func (b *baseReader) BeginRecord(e *parser.Entry, head *parser.RecordHead) bool {
	k := key{newSpace(0, e.DB), string(e.Key)}
	switch {
	case b.isSlotFlushed(k.name, 0) || b.databases.isBeforeFlushAll(k.space):
		return false
	case b.named.mayHave(k.hash()) || b.patterns.fits(k.name):
		b.touched = &slot{key: key{k.space, string(e.Key)}, contents: contents{metadata: string(head.Metadata)}}
		if e.Expires {
			b.touched.expiresAt = max(e.ExpiresAt, 1)
		}
		b.value = append(b.value[:0], head.Type)
		return true
	case !b.selectDB(k.space):
		return false
	}
	b.out.MakeRoom()
	// The key's idle time or frequency is dropped, since the log has none of the reads that followed.
	if e.Expires {
		b.out.Buf = encode.Expiry(b.out.Buf, e.ExpiresAt)
	}
	b.out.Buf = append(append(append(b.out.Buf, head.Metadata...), head.Type), head.Name...)
	return true
}

func (b *baseReader) RecordValue(piece []byte) {
	switch {
	case b.touched == nil:
		b.out.Add(piece)
	case int64(len(b.value)) <= b.limits.valueBytes:
		b.value = append(b.value, piece...)
	default:
		b.call.admit(b.limits.valueBytes + 1)
	}
}
