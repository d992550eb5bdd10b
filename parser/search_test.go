package parser

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// moduleData is a record of a module's own. It takes strings, ints and a float64 for a double.
func moduleData(name string, items ...any) []byte {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	var id uint64
	for _, c := range name {
		id = id<<6 | uint64(strings.IndexRune(alphabet, c))
	}
	data := record(opModuleAux, lenOf(id<<10), lenOf(2), lenOf(1))
	for _, item := range items {
		switch item := item.(type) {
		case int:
			data = slices.Concat(data, lenOf(2), lenOf(uint64(item)))
		case float64:
			data = slices.Concat(data, lenOf(4), le64(0))
		case string:
			data = slices.Concat(data, lenOf(5), strOf(item))
		}
	}
	return append(data, 0)
}

// The items follow the modules' sources.
func TestSearchIndexes(t *testing.T) {
	rediSearch := moduleData("ft_index0", 2,
		"products\x00", 0x7b, 2,
		"title\x00", 1, "$.title\x00", 1, 0, 7, 0, 1.0, // a text field
		"JSON\x00", 0, 8, 0, 7, 1, ",", // a tag field with an awkward name
		"JSON\x00", 2, "product:\x00", "offer:\x00", 1, "@stock>0\x00", 0, 1, "__score\x00", 0, 1.0, 0, 0,
		2, "a", "the", 0, 1, "alias\x00", // stop words, the timeout and an alias
		"all\x00", 0x73, 1, "n\x00", 0, 2, 0, 7, "HASH\x00", 1, "\x00", 0, 0, 0, 0, 1.0, 0, 0, 0, 0)
	valkeySearch := moduleData("Vk-Search", 0x010000, 2,
		"\x08\x01\x10\x01\x1a\x12\x0a\x04docs\x12\x04doc:\x12\x02d:\x18\x01", "\x08\x01\x12\x00", "\x0a\x03\x08\x01\x1a", "",
		"\x08\x01\x1a\x05\x0a\x01v\x18\x01")
	_, info := mustRead(t, sealed("REDIS0012", rediSearch, moduleData("scdtype00"),
		record(0, strOf("k"), strOf("v")), moduleData("scdtype00", 0), valkeySearch), nil)
	want := []Index{{"products", []string{"product:", "offer:"}}, {"all", []string{""}}, {"docs", []string{"doc:", "d:"}}, {"v", nil}}
	if !reflect.DeepEqual(info.Indexes, want) || !slices.Equal(info.Modules, []string{"ft_index0", "scdtype00", "Vk-Search"}) {
		t.Errorf("got %q of %q", info.Indexes, info.Modules)
	}
}
