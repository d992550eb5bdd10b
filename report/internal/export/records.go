package export

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/spool"
)

// A recordReader takes the records that belong to no key. It passes on those
// that an exported dump needs, and counts those that another format loses.
type recordReader struct {
	parser.NopVisitor
	output      *output
	spools      *spool.Set
	waitForTurn func() error // nil before the first key, when nothing else runs

	record *spool.Spool
	counts counts
}

func newRecordReader(o *output, spools *spool.Set, waitForTurn func() error) *recordReader {
	return &recordReader{output: o, spools: spools, waitForTurn: waitForTurn, record: spools.New(smallSpool)}
}

// staleAuxFields start the names of aux fields that are untrue of a part of a dump. With the
// position in replication, a replica that started from the export would not fetch the other keys.
var staleAuxFields = []string{"used-mem", "repl-", "aof-", "slot-info", "cluster-", "mvcc-tstamp", "keydb-subexpire-"}

func isStaleAux(name string) bool {
	return slices.ContainsFunc(staleAuxFields, func(start string) bool { return strings.HasPrefix(name, start) })
}

func (*recordReader) BeginRecord(*parser.Entry, *parser.RecordHead) bool { return false }
func (*recordReader) RecordValue([]byte)                                 {}

func (r *recordReader) DumpRecord(piece *parser.DumpRecord) {
	// The sizes of databases and slots no longer hold, and no import is under way in the export.
	if piece.Kind == parser.KeyspaceRecord || piece.Kind == parser.SlotImportRecord {
		return
	}
	if piece.First {
		r.record.Reset()
	}
	if r.output.isDump {
		r.record.Add(piece.Piece)
	}
	if piece.Last {
		r.endRecord(recordID{piece.Kind, string(piece.Name), piece.AfterKeys})
	}
}

func (r *recordReader) endRecord(id recordID) {
	switch {
	case id.kind == parser.AuxRecord && id.name == "keydb-subexpire-key":
		r.counts[memberTTLs]++
	case id.kind == parser.AuxRecord && isStaleAux(id.name):
	case r.output.isDump && r.isWanted(id):
		r.keep(id)
	case id.kind == parser.LibraryRecord:
		r.counts[libraries]++
	case id.kind == parser.ModuleAuxRecord:
		r.counts[moduleData]++
	}
}

func (r *recordReader) isWanted(id recordID) bool {
	switch o := &r.output.options; {
	case id.kind == parser.LibraryRecord, id.kind == parser.AuxRecord && id.name == "lua":
		return o.isWhole() || o.Functions
	case id.kind == parser.ModuleAuxRecord:
		return o.isWhole() || o.ModuleData
	}
	return true
}

func (r *recordReader) keep(id recordID) {
	dump := len(r.output.sources)
	if r.waitForTurn != nil {
		r.spools.Fail(r.waitForTurn())
		dump-- // it is among the sources by now
	}
	if r.spools.Err() == nil {
		r.output.merged.addRecord(r.record, id, dump)
	}
}
