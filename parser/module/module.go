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
	// IsCollection is set if a command that reads or deletes a value goes through its elements one by one.
	IsCollection bool

	newest uint16        // the last version of its encoding that read knows
	read   func(*Reader) // nil if only the name is known
}

// SeriesType is the name of a time series' type.
const SeriesType = "TSDB-TYPE"

const documentType = "ReJSON-RL"

// types is the registry. To add a type, add a row, and a file that opens with its layout.
var types = []Type{
	{Name: documentType, Aliases: []string{"json", "redisjson"}, Holds: "JSON document", Unit: "element", IsCollection: true, newest: cborVersion, read: readDocument},
	{Name: SeriesType, Aliases: []string{"timeseries"}, Holds: "time series", Unit: "sample", IsCollection: true, newest: 9, read: readSeries},
	{Name: "vectorset", Holds: "vector set", Unit: "vector", IsCollection: true, read: readVectorSet},
	{Name: "MBbloom--", Aliases: []string{"bloom"}, Holds: "Bloom filter", Unit: "item", newest: 4, read: readBloom},
	{Name: "bloomfltr", Holds: "Bloom filter", Unit: "item", newest: 1, read: readValkeyBloom},
	{Name: "MBbloomCF", Aliases: []string{"cuckoo"}, Holds: "cuckoo filter", Unit: "item", newest: 4, read: readCuckoo},
	{Name: "CMSk-TYPE", Aliases: []string{"cms"}, Holds: "count-min sketch", Unit: "counter", read: readCountMin},
	{Name: "TopK-TYPE", Aliases: []string{"topk"}, Holds: "top-k list", Unit: "item", read: readTopK},
	{Name: "TDIS-TYPE", Aliases: []string{"tdigest"}, Holds: "t-digest", Unit: "centroid", read: readTDigest},
	{Name: parser.PathHashName, Holds: "path hash", Unit: "field", read: readPathHash},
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
