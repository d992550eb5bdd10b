package memory

import (
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// No such server could be run, so these sizes are worked out by hand from the structs in their sources.
func TestValuesOfTheNewestServers(t *testing.T) {
	const key = 24 // an object with the name "k"
	for _, c := range []struct {
		server   string
		entry    parser.Entry
		bytes    int64
		encoding string
	}{
		{"redis-8.10", parser.Entry{Type: parser.Hash, Templated: true, Elements: 2, PackedBytes: 33}, 40, "template-listpack"},
		{"redis-8.10", parser.Entry{Type: parser.Hash, Templated: true, Elements: 2}, 32 + 2*16, "template-array"},
		{"redis-8.8", parser.Entry{Type: parser.Hash, Templated: true, Elements: 2, PackedBytes: 33}, 48, "listpack"},
	} {
		e, meter := c.entry, must(Pick(parser.Info{}, c.server, nil)).NewMeter()
		if e.Key = []byte("k"); meter.Begin(&e) >= parser.Lengths {
			for range e.Elements {
				meter.Element(&parser.Element{Name: parser.Text{Len: 4}, Value: parser.Text{Len: 10}})
			}
		}
		if got := meter.Measure(&e); got.Bytes != key+c.bytes || got.Encoding.String() != c.encoding {
			t.Errorf("%s: got %d bytes as %s, want %d as %s", c.server, got.Bytes, got.Encoding, key+c.bytes, c.encoding)
		}
	}
	for members, want := range map[int64]int64{1: 512, 61: 512, 62: 2*512 + 2048, 61 * 61: 61*512 + 2048, 61 * 62: 62*512 + 3*2048} {
		if got := btreeBytes(members) - 64; got != want {
			t.Errorf("a tree of %d members takes %d bytes, want %d", members, got, want)
		}
	}
}

func TestNewestIsMeasured(t *testing.T) {
	for own, want := range map[string]string{"redis-7.2": "redis-8.8", "redis-8.10": "redis-8.10", "valkey-9.0": "valkey-9.1"} {
		if got := must(Pick(parser.Info{}, own, nil)).Newest().Name(); got != want {
			t.Errorf("after %s comes %s, want %s", own, got, want)
		}
	}
}
