package aof

import (
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
)

// libraries are the changes that a log makes to the libraries of functions.
type libraries struct {
	flushed bool
	records map[string]string // by name; empty for one that was deleted
}

func (l *libraries) set(name, record string) {
	if l.records == nil {
		l.records = map[string]string{}
	}
	l.records[name] = record
}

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
	_, err := readRecords(redis70, records, &recordCollector{end: func(r *parser.DumpRecord, record []byte) {
		if r.Kind == parser.LibraryRecord {
			l.set(string(r.Name), string(record))
		}
	}})
	return err == nil
}

// noteFunction need not check for conflicts, since a server logs only what succeeded.
func (s *survey) noteFunction(c *cursor) bool {
	l, args := &s.libraries, call{rest: c.words[1:]}
	switch args.oneOf("LOAD", "DELETE", "FLUSH", "RESTORE") {
	case "LOAD":
		return l.load(string(appendText([]byte{opFunction}, c.words[len(c.words)-1])))
	case "DELETE":
		l.set(strings.Clone(args.word()), "")
	case "FLUSH":
		*l = libraries{flushed: true}
	case "RESTORE":
		records, _, ok := splitPayload(args.word())
		if args.option("FLUSH") {
			*l = libraries{flushed: true}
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
	record []byte
	end    func(last *parser.DumpRecord, record []byte)
}

func (*recordCollector) BeginRecord(*parser.Entry, *parser.RecordHead) bool { return false }
func (*recordCollector) RecordValue([]byte)                                 {}

func (c *recordCollector) DumpRecord(r *parser.DumpRecord) {
	if r.First {
		c.record = c.record[:0]
	}
	if c.record = append(c.record, r.Piece...); r.Last {
		c.end(r, c.record)
	}
}
