package memory

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// A fixture is what a real server said of a dump; testdata/README.md has the format.
type fixture struct {
	dump, server, config string
	rise                 int64
	keys                 map[string]reply
}

type reply struct {
	encoding string
	usage    int64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readFixture(path string) fixture {
	f := fixture{keys: map[string]reply{}}
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		switch words := strings.Fields(line); words[0] {
		case "dump":
			f.dump = words[1]
		case "server":
			f.server = words[1]
		case "rise":
			f.rise = must(strconv.ParseInt(words[1], 10, 64))
		case "config":
			f.config += strings.TrimPrefix(line, "config ")
		case "key":
			f.keys[words[1]] = reply{words[2], must(strconv.ParseInt(words[3], 10, 64))}
		}
	}
	return f
}

func readDump(name string) []byte {
	packed := must(os.ReadFile(filepath.Join("testdata", name)))
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
}

func infoOf(dump []byte) parser.Info {
	return must(parser.NewReader(bytes.NewReader(dump), nil)).Info()
}

func configOf(text string) *Config { return must(ReadConfig(strings.NewReader(text))) }

// walk passes each key of a dump to visit, once the visitor has seen it.
func walk(tb testing.TB, dump []byte, visitor parser.Visitor, visit func(*parser.Entry)) {
	tb.Helper()
	reader := must(parser.NewReader(bytes.NewReader(dump), visitor))
	for {
		e, err := reader.Next()
		if err == io.EOF {
			return
		} else if err != nil {
			tb.Fatal(err)
		}
		visit(e)
	}
}

func (c *Count) add(e *parser.Entry) {
	c.Keys++
	if e.Expires {
		c.Expiring++
	}
}

func offBy(got, want int64) float64 { return math.Abs(float64(got-want)) / float64(want) }

// chance returns how far a server's own random draws can move its reply.
func chance(m *Model, e *parser.Entry, want reply) float64 {
	switch {
	case e.Module == "TSDB-TYPE":
		return 0.02 // its dict keeps a few bytes of a chunk that the load has dropped
	case want.encoding == "quicklist":
		return 1 / float64(want.usage) // it multiplies a mean in floating point, and may lose a byte
	case want.encoding != "skiplist" && want.encoding != "hashtable":
		return 0
	case want.usage > 100_000:
		return 0.05
	case want.encoding == "skiplist" || m.bucketed:
		return 0.15
	}
	return 0.05 // a rehash may end a few steps sooner or later
}

func TestAgainstServers(t *testing.T) {
	paths := must(filepath.Glob("testdata/*.txt"))
	covered := map[string]bool{}
	for _, path := range paths {
		f := readFixture(path)
		covered[must(serverNamed(f.server)).name] = true
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), f.check)
	}
	for _, s := range servers {
		if s.measured != covered[s.name] {
			t.Errorf("%s: measured is %t, but having a fixture is %t", s.name, s.measured, covered[s.name])
		}
	}
}

func (f fixture) check(t *testing.T) {
	dump := readDump(f.dump)
	// The dumps come from nodes of a cluster.
	model := must(Pick(infoOf(dump), f.server, configOf("cluster-enabled no\n"+f.config)))
	if strings.HasSuffix(f.server, "-debian") {
		model = model.WithAllocator(Debian)
	}
	meter := model.NewMeter()
	var total int64
	var database Count
	slots := make([]Count, keyname.Slots)
	usage := map[string][2]int64{} // ours and the server's, by encoding
	walk(t, dump, meter, func(e *parser.Entry) {
		got, want := meter.Measure(e), f.keys[string(e.Key)]
		if got.Encoding.String() != want.encoding || offBy(got.Usage, want.usage) > chance(model, e, want) {
			t.Errorf("%s: %d bytes as %s, want %d as %s", e.Key, got.Usage, got.Encoding, want.usage, want.encoding)
		}
		sums := usage[want.encoding]
		usage[want.encoding] = [2]int64{sums[0] + got.Usage, sums[1] + want.usage}
		total += got.Bytes
		database.add(e)
		slots[keyname.Slot(e.Key)].add(e)
	})
	if database.Keys != int64(len(f.keys)) {
		t.Errorf("the dump has %d keys, and the server had %d", database.Keys, len(f.keys))
	}
	for encoding, sums := range usage {
		if offBy(sums[0], sums[1]) > 0.02 {
			t.Errorf("%s: %d bytes in all, want %d", encoding, sums[0], sums[1])
		}
	}
	total += model.KeyspaceBytes([]Count{database}, slots)
	tolerance := 0.005
	if strings.Contains(f.dump, "time-series") || strings.Contains(f.dump, "json") {
		tolerance = 0.03 // keys share labels and names
	}
	if offBy(total, f.rise) > tolerance {
		t.Errorf("the total is %d, but used_memory rose by %d", total, f.rise)
	}
}
