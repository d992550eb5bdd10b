package aof

import (
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/encode"
)

// libraries are the changes that a log makes to the libraries of functions.
type libraries struct {
	flushed bool
	records map[string]string // by name; empty for one that was deleted
}

func (l *libraries) flush() { *l = libraries{flushed: true, records: map[string]string{}} }

// keeps reports whether a library of the base is left alone.
func (l *libraries) keeps(name string) bool {
	_, changed := l.records[name]
	return !changed && !l.flushed
}

func (l *libraries) appendTo(dst []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(l.records)) {
		dst = append(dst, l.records[name]...)
	}
	return dst
}

// load leaves it to the parser to find each library's name.
func (l *libraries) load(records string) bool {
	_, err := readRecords(redis70, records, &recordCollector{onRecord: func(r *parser.DumpRecord, record []byte) {
		if r.Kind == parser.LibraryRecord {
			l.records[string(r.Name)] = string(record)
		}
	}})
	return err == nil
}

// noteFunction need not check for conflicts, since a server logs only what succeeded.
func (s *survey) noteFunction(c *cursor) bool {
	l, args := &s.libraries, call{rest: c.words[1:]}
	switch args.oneOf("LOAD", "DELETE", "FLUSH", "RESTORE") {
	case "LOAD":
		return l.load(string(encode.Text([]byte{encode.OpFunction}, c.words[len(c.words)-1])))
	case "DELETE":
		l.records[strings.Clone(args.word())] = ""
	case "FLUSH":
		l.flush()
	case "RESTORE":
		records, _, ok := splitPayload(args.word())
		if args.option("FLUSH") {
			l.flush()
		}
		return ok && l.load(records)
	default:
		return false
	}
	return !args.failed
}

// A recordCollector joins the pieces of each record that belongs to no key.
type recordCollector struct {
	parser.NopVisitor
	record   []byte
	onRecord func(last *parser.DumpRecord, record []byte)
}

func (*recordCollector) BeginRecord(*parser.Entry, *parser.RecordHead) bool { return false }
func (*recordCollector) RecordValue([]byte)                                 {}

func (c *recordCollector) DumpRecord(r *parser.DumpRecord) {
	if r.First {
		c.record = c.record[:0]
	}
	if c.record = append(c.record, r.Piece...); r.Last {
		c.onRecord(r, c.record)
	}
}
