//go:build integration

package sample

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

func TestServersLoadIt(t *testing.T) {
	dump := written(t, Options{Keys: 2000, Seed: 1, SavedAt: time.Now()})
	path := filepath.Join(t.TempDir(), "sample.rdb")
	if err := os.WriteFile(path, dump, 0o644); err != nil {
		t.Fatal(err)
	}
	count := map[parser.Type]string{parser.String: "EXISTS", parser.List: "LLEN", parser.Set: "SCARD", parser.ZSet: "ZCARD", parser.Hash: "HLEN", parser.Stream: "XLEN"}
	keys := entries(t, dump)

	for _, name := range []string{testserver.Redis72, testserver.Redis88, testserver.Valkey91} {
		t.Run(name, func(t *testing.T) {
			// Deep sanitizing has the server walk every ziplist and listpack.
			s := testserver.New(t, name, testserver.Options{Load: path, Config: []string{"--sanitize-dump-payload", "yes"}})
			for key, e := range keys {
				replies, err := s.Pipeline([]string{"SELECT", itoa(e.DB)}, []string{count[e.Type], key}, []string{"TTL", key})
				if err != nil || replies[1].Int != e.Elements || replies[2].Int > 0 != e.Expires {
					t.Fatalf("%q: the server says %+v, %v; the dump has %+v", key, replies, err, e)
				}
			}

			// Reading backwards is what uses the counts that end each stream entry.
			s.Must(t, "SELECT", itoa(mainDB))
			forwards, backwards := s.Must(t, "XRANGE", "events:orders", "-", "+").Array, s.Must(t, "XREVRANGE", "events:orders", "+", "-").Array
			slices.Reverse(backwards)
			if int64(len(forwards)) != keys["events:orders"].Elements || !slices.EqualFunc(forwards, backwards, sameEntry) {
				t.Errorf("the stream has %d entries forwards and %d backwards, or they differ", len(forwards), len(backwards))
			}
			if pending := s.Must(t, "XPENDING", "events:payments", "analytics").Array[0].Int; pending != 1100 {
				t.Errorf("analytics has %d entries pending", pending)
			}
			if got, want := forwards[0].Array[1].Strings(), []string{"order", "7300001", "state", "created"}; !slices.Equal(got, want) {
				t.Errorf("the first entry is %q, want %q", got, want)
			}
		})
	}
}

func sameEntry(a, b testserver.Reply) bool {
	return a.Array[0].Text == b.Array[0].Text && slices.Equal(a.Array[1].Strings(), b.Array[1].Strings())
}
