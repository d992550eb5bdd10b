package export

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/encode"
	"github.com/rdblens/rdblens/report/internal/spool"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A mergedDump writes all of an exported dump but its keys, and checks that its sources fit together.
type mergedDump struct {
	out      *output
	first    parser.Info
	checksum uint64

	kept        map[recordID]keptRecord
	conflict    *conflict    // the first, if any
	records     *spool.Spool // that belong to no key, and come before the next one
	lastRecords *spool.Spool // that come after all keys
}

// A recordID tells which records of two dumps stand for the same thing.
type recordID struct {
	kind      parser.DumpRecordKind
	name      string
	afterKeys bool // a module may save its data both before the keys and after them
}

// A keptRecord is one that is in the export already.
type keptRecord struct {
	dump   int
	digest [sha256.Size]byte
}

// A conflict is a record that differs between two dumps.
type conflict struct {
	recordID
	first, second int
}

func newMergedDump(o *output) *mergedDump {
	return &mergedDump{out: o, kept: map[recordID]keptRecord{}, records: o.spools.New(smallSpool), lastRecords: o.spools.New(smallSpool)}
}

// begin writes the first dump's header, and holds every later one to it.
func (m *mergedDump) begin(d *dump) error {
	this := encode.Header(d.info.Valkey, d.info.Version)
	if d.number == 0 {
		m.first = d.info
		m.out.write([]byte(this))
	}
	if first := encode.Header(m.first.Valkey, m.first.Version); this != first {
		return fmt.Errorf("%w: %s has the format %s, but %s has %s", ErrCannotMerge, m.out.sources[0], first, d.name, this)
	}
	return m.checkRecords()
}

// addRecord takes a record of the dump with the given number, unless an earlier dump had the same.
func (m *mergedDump) addRecord(record *spool.Spool, id recordID, dump int) {
	if id.kind == parser.AuxRecord {
		if dump == 0 || id.name == "lua" {
			record.CopyTo(m.records.Add)
		}
		return
	}
	digest := sha256.New()
	record.CopyTo(func(p []byte) { digest.Write(p) })
	this := keptRecord{dump, [sha256.Size]byte(digest.Sum(nil))}
	if first, seen := m.kept[id]; seen && first.dump != dump {
		if first.digest != this.digest && m.conflict == nil {
			m.conflict = &conflict{id, first.dump, dump}
		}
		return
	}
	m.kept[id] = this
	if id.afterKeys {
		record.CopyTo(m.lastRecords.Add)
	} else {
		record.CopyTo(m.records.Add)
	}
}

var recordNouns = map[parser.DumpRecordKind]string{
	parser.LibraryRecord:      "function library",
	parser.ModuleAuxRecord:    "data of the module",
	parser.HashTemplateRecord: "hash template",
}

// checkRecords comes once the dumps have their names, which is after their first records.
func (m *mergedDump) checkRecords() error {
	c, sources := m.conflict, m.out.sources
	if c == nil {
		return nil
	}
	return fmt.Errorf("%w: the %s %s differs between %s and %s",
		ErrCannotMerge, recordNouns[c.kind], text.Printable(c.name), sources[c.first], sources[c.second])
}

func (m *mergedDump) writeRecords() {
	m.records.CopyTo(m.out.write)
	m.records.Reset()
}

// end leaves the dump without its end if the sources do not fit together, so that no server loads it.
func (m *mergedDump) end() error {
	if err := m.checkRecords(); err != nil {
		return err
	}
	m.writeRecords()
	m.lastRecords.CopyTo(m.out.write)
	m.out.write([]byte{encode.OpEnd})
	const firstChecksummed = 5
	if m.first.Version >= firstChecksummed {
		m.out.write(binary.LittleEndian.AppendUint64(nil, m.checksum))
	}
	return nil
}
