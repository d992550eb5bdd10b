package memory

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// The fixtures hold the sizes of these sets against the server's.
func TestVectorSetFacts(t *testing.T) {
	dump := readDump("redis-8.8.0.rdb.gz")
	meter, got := must(Pick(infoOf(dump), "", nil)).NewMeter(), map[string]string{}
	walk(t, dump, meter, func(e *parser.Entry) {
		meter.Measure(e)
		if e.Type == parser.Module {
			got[string(e.Key)] = fmt.Sprint(meter.Modules().Facts())
		}
	})
	want := map[string]string{
		"vectors:NOQUANT": "[{vectors 30} {dimension 64} {quantization f32}]",
		"vectors:Q8":      "[{vectors 30} {dimension 33} {quantization int8}]",
		"vectors:BIN":     "[{vectors 30} {dimension 64} {quantization bin}]",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestVectorSetOfAnotherLayoutIsRough(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	meter := must(Pick(parser.Info{}, "redis-8.8", nil)).NewMeter()
	for range 2000 {
		e := &parser.Entry{Key: []byte("v"), Type: parser.Module, Module: "vectorset", ValueBytes: 1024}
		meter.Begin(e)
		for range random.IntN(12) {
			kind := []parser.ModuleItemKind{parser.ModuleUnsigned, parser.ModuleUnsigned, parser.ModuleString}[random.IntN(3)]
			meter.ModuleItem(&parser.ModuleItem{Kind: kind, Uint: random.Uint64() >> random.IntN(64), Text: parser.Text{Len: 9}})
		}
		if cost := meter.Measure(e); cost.Bytes != 1024+24 || !meter.Rough(e) {
			t.Fatalf("got %+v", cost)
		}
	}
}
