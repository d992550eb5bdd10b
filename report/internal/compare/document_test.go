package compare

import (
	"slices"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

func digestOfDocument(text string) digest {
	var d digester
	e := &parser.Entry{Type: parser.Module, Module: "ReJSON-RL", ModuleVersion: 3}
	d.Begin(e)
	for piece := range slices.Chunk([]byte(text), 3) {
		d.Bytes(parser.Value, piece)
	}
	d.ModuleItem(&parser.ModuleItem{Kind: parser.ModuleString, Text: parser.Text{Len: int64(len(text))}})
	return d.end(e)
}

func TestDocumentsAreComparedByMeaning(t *testing.T) {
	// Each line spells one document.
	documents := [][]string{
		{`{"a":1000.0,"b":"é/"}`, `{"b":"\u00e9\/", "a":1e3}`},
		{`{"a":1000,"b":"é/"}`}, {`{"a":"é/","b":1000}`},
		{`[1,2]`, `[1, 2]`}, {`[2,1]`}, {`[[1],2]`}, {`[[1,2]]`}, {`{"0":1,"1":2}`},
		{`{"a":{"b":1}}`}, {`{"a.b":1}`}, {`[]`}, {`{}`}, {`null`}, {`"null"`}, {`""`}, {`true`}, {`"true"`},
		{`9007199254740993`}, {`9007199254740992`}, {`18446744073709551615`}, {`-1`},
		{`{"cut":`}, {`{"cut short":`},
	}
	seen := map[digest]string{}
	for _, spellings := range documents {
		sum := digestOfDocument(spellings[0])
		if other, ok := seen[sum]; ok {
			t.Errorf("%s and %s count as the same", other, spellings[0])
		}
		seen[sum] = spellings[0]
		for _, other := range spellings[1:] {
			if digestOfDocument(other) != sum {
				t.Errorf("%s and %s count as different", other, spellings[0])
			}
		}
	}
}
