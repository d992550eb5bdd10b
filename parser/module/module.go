// Package module knows what the values of common modules hold: JSON documents, time series,
// filters, sketches and vector sets.
//
// A dump stores such a value as a run of numbers and strings, which a [parser.ModuleVisitor] is
// shown. From those, a [Document] makes the text of a JSON value, and a [Reader] works out what
// any known value holds and what its module allocates for it. Both work in bounded memory.
package module

import (
	"iter"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

// A Type is a kind of value that some module defines.
type Type struct {
	Name    string   // what the TYPE command replies
	Aliases []string // what people call it
	Holds   string   // such as "Bloom filter"
	Unit    string   // what [Value.Elements] counts, in the singular

	newest uint16        // the last version of its encoding that read knows
	read   func(*Reader) // nil if only the name is known
}

const documentType = "ReJSON-RL"

// types is the registry. To add a type, add a row, and a file that opens with its layout.
var types = []Type{
	{documentType, []string{"json", "redisjson"}, "JSON document", "element", cborVersion, readDocument},
	{"TSDB-TYPE", []string{"timeseries"}, "time series", "sample", 9, readSeries},
	{"MBbloom--", []string{"bloom"}, "Bloom filter", "item", 4, readBloom},
	{"bloomfltr", nil, "Bloom filter", "item", 1, readValkeyBloom},
	{"MBbloomCF", []string{"cuckoo"}, "cuckoo filter", "item", 4, readCuckoo},
	{"CMSk-TYPE", []string{"cms"}, "count-min sketch", "counter", 0, readCountMin},
	{"TopK-TYPE", []string{"topk"}, "top-k list", "item", 0, readTopK},
	{"TDIS-TYPE", []string{"tdigest"}, "t-digest", "centroid", 0, readTDigest},
	{"vectorset", nil, "vector set", "vector", 0, readVectorSet},
	{parser.PathHashName, nil, "path hash", "field", 0, readPathHash},
	{Name: "graphdata", Holds: "graph"},
}

// Types returns the known types.
func Types() iter.Seq[Type] { return slices.Values(types) }

// Lookup returns the type with the given name, or nil.
func Lookup(name string) *Type {
	for i := range types {
		if types[i].Name == name {
			return &types[i]
		}
	}
	return nil
}
