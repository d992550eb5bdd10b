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
	sequence       = 0   // of every ID
)

// A streamValue has entries with the same fields. Fields and values are shorter than 64 bytes.
type streamValue struct {
	fields  []string
	entries []streamEntry // by rising time
	groups  []streamGroup
}

// A streamGroup has one consumer, which got each of the first entries as soon as it was written.
type streamGroup struct {
	name               string
	read, acknowledged int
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
		record = appendString(appendString(record, entries[0].id()), v.node(entries))
	}
	for _, n := range []int64{int64(len(v.entries)), v.entries[len(v.entries)-1].ms, sequence, int64(len(v.groups))} {
		record = appendLength(record, uint64(n))
	}
	for _, g := range v.groups {
		record = g.append(record, v.entries)
	}
	_, err := d.raw.Write(record)
	return err
}

// append adds the group's record:
//
//	name, last ID, pending count, (ID, delivery time, deliveries)...
//	consumer count, name, seen time, pending count, ID...
func (g streamGroup) append(dst []byte, entries []streamEntry) []byte {
	const deliveries, consumers = 1, 1
	pending, lastMs := entries[g.acknowledged:g.read], uint64(entries[g.read-1].ms)
	dst = appendLength(appendLength(appendString(dst, []byte(g.name)), lastMs), sequence)
	dst = appendLength(dst, uint64(len(pending)))
	for _, e := range pending {
		dst = appendLength(binary.LittleEndian.AppendUint64(append(dst, e.id()...), uint64(e.ms)), deliveries)
	}
	dst = binary.LittleEndian.AppendUint64(appendString(appendLength(dst, consumers), []byte(g.name+"-1")), lastMs)
	dst = appendLength(dst, uint64(len(pending)))
	for _, e := range pending {
		dst = append(dst, e.id()...)
	}
	return dst
}

func (e streamEntry) id() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(e.ms)), sequence)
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
