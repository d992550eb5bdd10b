package sample

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

const (
	typeStream     = 15 // the first layout, which every server still reads
	sameFieldsFlag = 2
	entriesPerNode = 100 // the servers' default
)

// A streamValue has entries with the same fields, and no consumer group. Fields and values
// are shorter than 64 bytes.
type streamValue struct {
	fields  []string
	entries []streamEntry // by rising time
}

type streamEntry struct {
	ms     int64 // its ID is ms-0
	values []string
}

func (v streamValue) write(d *dump, name string) error {
	record := appendString([]byte{typeStream}, []byte(name))
	nodes := slices.Collect(slices.Chunk(v.entries, entriesPerNode))
	record = appendLength(record, uint64(len(nodes)))
	for _, entries := range nodes {
		var firstID [16]byte
		binary.BigEndian.PutUint64(firstID[:], uint64(entries[0].ms))
		record = appendString(appendString(record, firstID[:]), v.node(entries))
	}
	const lastSequence, groups = 0, 0
	for _, n := range []int64{int64(len(v.entries)), v.entries[len(v.entries)-1].ms, lastSequence, groups} {
		record = appendLength(record, uint64(n))
	}
	_, err := d.raw.Write(record)
	return err
}

// node returns the listpack of some entries:
//
//	live, deleted, field count, fields..., 0
//	flags, ms - first ms, sequence, values..., items in this entry   (for each entry)
func (v streamValue) node(entries []streamEntry) []byte {
	items := slices.Concat([]string{itoa(len(entries)), "0", itoa(len(v.fields))}, v.fields, []string{"0"})
	for _, e := range entries {
		items = append(items, itoa(sameFieldsFlag), strconv.FormatInt(e.ms-entries[0].ms, 10), "0")
		items = append(append(items, e.values...), itoa(3+len(e.values)))
	}
	pack := make([]byte, 6) // its size in bytes and its count of items
	for _, item := range items {
		start := len(pack)
		pack = appendListpackItem(pack, item)
		pack = append(pack, byte(len(pack)-start))
	}
	pack = append(pack, 0xff)
	binary.LittleEndian.PutUint32(pack, uint32(len(pack)))
	binary.LittleEndian.PutUint16(pack[4:], uint16(len(items)))
	return pack
}

// appendListpackItem stores a number as one, which a node's counters must be.
func appendListpackItem(dst []byte, item string) []byte {
	switch n, err := strconv.ParseUint(item, 10, 31); {
	case err != nil:
		return append(append(dst, 0x80|byte(len(item))), item...)
	case n <= math.MaxInt8:
		return append(dst, byte(n))
	default:
		return binary.LittleEndian.AppendUint32(append(dst, 0xf3), uint32(n))
	}
}

func appendString(dst, text []byte) []byte {
	return append(appendLength(dst, uint64(len(text))), text...)
}
