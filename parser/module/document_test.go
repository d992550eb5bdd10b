package module

import (
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// An item is a number or a string that a module saved.
type item struct {
	parser.ModuleItem
	text string
}

func whole64(n int64) item {
	return item{ModuleItem: parser.ModuleItem{Kind: parser.ModuleUnsigned, Uint: uint64(n)}}
}

func double(f float64) item {
	return item{ModuleItem: parser.ModuleItem{Kind: parser.ModuleDouble, Float: f}}
}

func str(text string) item {
	measure := parser.Text{Len: int64(len(text))}
	if text == "1" {
		measure.IsInt, measure.Int = true, 1
	}
	return item{parser.ModuleItem{Kind: parser.ModuleString, Text: measure}, text}
}

type itemVisitor interface {
	Bytes(piece []byte)
	ModuleItem(item *parser.ModuleItem)
}

// feed passes items on as the parser does, with their strings in pieces of the given length.
func feed(v itemVisitor, pieceBytes int, items ...item) {
	for _, it := range items {
		for text := it.text; text != ""; text = text[min(pieceBytes, len(text)):] {
			v.Bytes([]byte(text[:min(pieceBytes, len(text))]))
		}
		v.ModuleItem(&it.ModuleItem)
	}
}

func textOf(version uint16, pieceBytes int, items ...item) (text string, isWhole bool) {
	var d Document
	d.Begin(&parser.Entry{Module: documentType, ModuleVersion: version}, func(piece []byte) { text += string(piece) })
	feed(&d, pieceBytes, items...)
	return text, d.Whole()
}

func cbor(digits string) item {
	data, err := hex.DecodeString(digits)
	if err != nil {
		panic(err)
	}
	return str(string(data))
}

func TestDocumentFromCBOR(t *testing.T) {
	for digits, want := range map[string]string{
		// From appendix A of RFC 8949.
		"00": "0", "1818": "24", "1903e8": "1000", "1bffffffffffffffff": "18446744073709551615", "3903e7": "-1000",
		"f90000": "0.0", "f98000": "-0.0", "f93e00": "1.5", "f97bff": "65504.0", "f90001": "5.960464477539063e-8", "f9c400": "-4.0",
		"fa47c35000": "100000.0", "fb3ff199999999999a": "1.1", "fb7e37e43c8800759c": "1e300",
		"f4": "false", "f5": "true", "f6": "null", "60": `""`, "62225c": `"\"\\"`, "63e6b0b4": `"水"`,
		"80": "[]", "a0": "{}", "8301820203820405": "[1,[2,3],[4,5]]", "a26161016162820203": `{"a":1,"b":[2,3]}`,
		"826161a161626163": `["a",{"b":"c"}]`,
		// Typed arrays.
		"d8404201ff": "[1,255]", "d8484201ff": "[1,-1]", "d84d44feff0001": "[-2,256]", "d84040": "[]",
		"82d85444003c00c101": "[[1.0,-2.5],1]", "d855440000c03f": "[1.5]", "da0001000042c03f": "[1.5]",
		"a16176d856489a9999999999f13f": `{"v":[1.1]}`,
		"630a0b09":                     `"\n\u000b\t"`,
	} {
		for _, pieceBytes := range []int{1, 3, 100} {
			if got, isWhole := textOf(cborVersion, pieceBytes, cbor(digits)); got != want || !isWhole {
				t.Errorf("%s in pieces of %d: got %s (whole: %t), want %s", digits, pieceBytes, got, isWhole, want)
			}
		}
	}
	for _, digits := range []string{"", "8201", "9f01ff", "4101", "c101", "d84001", "f7", "6261"} {
		if got, isWhole := textOf(cborVersion, 1, cbor(digits)); isWhole {
			t.Errorf("%s passed for %s", digits, got)
		}
	}
}

func TestDocumentFromNodes(t *testing.T) {
	n := whole64
	items := []item{
		n(objectNode), n(3),
		n(memberNode), str(`a"`), n(arrayNode), n(5), n(nullNode), n(integerNode), n(-7), n(floatNode), double(2),
		n(booleanNode), str("1"), n(booleanNode), str("0"),
		n(memberNode), str(""), n(objectNode), n(0),
		n(memberNode), str("s"), n(stringNode), str("line\n"),
	}
	const want = `{"a\"":[null,-7,2.0,true,false],"":{},"s":"line\n"}`
	if got, isWhole := textOf(nodesVersion, 2, items...); got != want || !isWhole {
		t.Errorf("got %s (whole: %t)", got, isWhole)
	}
	for cut := range items {
		if _, isWhole := textOf(nodesVersion, 2, items[:cut]...); isWhole {
			t.Errorf("%d items passed for a document", cut)
		}
	}
}

func TestDocumentLeavesOutItsIndex(t *testing.T) {
	if got, isWhole := textOf(2, 4, str(`{"a":1}`), whole64(1), str("key"), str("index")); got != `{"a":1}` || !isWhole {
		t.Errorf("got %s (whole: %t)", got, isWhole)
	}
}

func TestWholeDocumentIsJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	heads := []byte{0x01, 0x20, 0x41, 0x42, 0x60, 0x61, 0x80, 0x81, 0x82, 0xa0, 0xa1, 0xd8, 0x40, 0x45, 0xf5, 0xf9}
	for range 20000 {
		data := make([]byte, 1+random.IntN(8))
		for i := range data {
			data[i] = heads[random.IntN(len(heads))]
		}
		if text, isWhole := textOf(cborVersion, 2, str(string(data))); isWhole && !json.Valid([]byte(text)) {
			t.Fatalf("%x gives %s", data, text)
		}
	}
}
