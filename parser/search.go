package parser

import (
	"bytes"
	"encoding/binary"
)

// An Index is a search index. A dump holds its definition, and a server builds it anew from the keys.
type Index struct {
	Name     string
	Prefixes []string // of the keys that it covers; an empty one, or none, covers all
}

const (
	maxIndexes        = 1000
	maxPrefixes       = 100      // that are kept of one index
	maxDefinitionText = 64 << 10 // a longer string in a module's data is no part of a definition
)

// An indexFinder takes the items of one module's data. Text is a string's, if that is short.
type indexFinder interface {
	item(item *ModuleItem, text []byte, found []Index) []Index
}

func newIndexFinder(module string) indexFinder {
	switch module {
	case "ft_index0":
		return new(rediSearchFinder)
	case "Vk-Search":
		return valkeySearchFinder{}
	}
	return nil
}

// rediSearchFinder reads RediSearch's data, in which strings end in a NUL:
//
//	indexes*{name flags fields*{name ...} "HASH"|"JSON" prefixes*{prefix} ...}
//
// What the dots stand for changes with most releases, so it looks only for the two runs that never have.
type rediSearchFinder struct {
	next     searchItem
	name     string
	prefixes uint64 // that are left
}

type searchItem uint8

const (
	indexName searchItem = iota
	indexFlags
	fieldCount
	keyType
	prefixCount
	keyPrefix
)

func (f *rediSearchFinder) item(item *ModuleItem, text []byte, found []Index) []Index {
	text, isText := bytes.CutSuffix(text, []byte{0})
	isCount := item.Kind == ModuleUnsigned && item.Uint > 0
	switch {
	case f.next <= fieldCount && isText:
		f.next, f.name = indexFlags, clipped(text)
	case f.next == keyType && (string(text) == "HASH" || string(text) == "JSON"):
		f.next = prefixCount
	case f.next == prefixCount && isCount:
		f.next, f.prefixes = keyPrefix, item.Uint
		return append(found, Index{Name: f.name})
	case f.next == keyType || f.next == prefixCount:
		f.next = keyType
	case f.next == keyPrefix:
		found[len(found)-1].addPrefix(text)
		if f.prefixes--; f.prefixes == 0 {
			f.next = indexName
		}
	case f.next != indexName && isCount:
		f.next++
	default:
		f.next = indexName
	}
	return found
}

func (x *Index) addPrefix(prefix []byte) {
	if len(x.Prefixes) < maxPrefixes {
		x.Prefixes = append(x.Prefixes, clipped(prefix))
	}
}

func clipped(name []byte) string {
	const longest = 256
	return string(name[:min(len(name), longest)])
}

// valkeySearchFinder reads valkey-search's data, whose strings are protocol buffers. Field 3 of a section
// of type 1 is an index, with its name in field 1 and its prefixes in field 2. The other strings hold its contents.
type valkeySearchFinder struct{}

func (valkeySearchFinder) item(_ *ModuleItem, text []byte, found []Index) []Index {
	if !bytes.HasPrefix(text, []byte{1 << 3, 1}) {
		return found
	}
	for _, schema := range protoStrings(text, 3) {
		for _, name := range protoStrings(schema, 1) {
			index := Index{Name: clipped(name)}
			for _, prefix := range protoStrings(schema, 2) {
				index.addPrefix(prefix)
			}
			found = append(found, index)
		}
	}
	return found
}

// protoStrings returns the values of a field of a message, up to the first field that is neither a varint nor a string.
func protoStrings(message []byte, field uint64) (values [][]byte) {
	const varint, delimited = 0, 2
	for {
		tag, tagBytes := binary.Uvarint(message)
		n, numberBytes := binary.Uvarint(message[max(tagBytes, 0):])
		if tagBytes <= 0 || numberBytes <= 0 {
			return values
		}
		switch message = message[tagBytes+numberBytes:]; {
		case tag&7 == varint:
		case tag&7 != delimited || n > uint64(len(message)):
			return values
		case tag>>3 == field:
			values = append(values, message[:n])
			fallthrough
		default:
			message = message[n:]
		}
	}
}
