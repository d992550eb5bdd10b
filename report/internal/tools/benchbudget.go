//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/encode"

	"github.com/klauspost/compress/zstd"
)

const longWindow = 128 << 20 // of zstd --long

// budget measures peak memory on the inputs that strain it most, with as many goroutines as a large machine runs.
func (b *bench) budget(dumps []dump) (string, error) {
	var tenants, longShards []string
	var err error
	for shard := range 6 {
		tenants, longShards = append(tenants, b.path("tenants", shard)), append(longShards, b.path("long", shard))
		err = errors.Join(err,
			writeDump(tenants[shard], tenantNames(shard), 20, unchanged),
			writeDump(longShards[shard], numberedNames(fmt.Sprint("shard:", shard), 150_000, 0), 1000, withLongWindow))
	}
	var small []string
	for shard := range 400 {
		small = append(small, b.path("small", shard))
		err = errors.Join(err, writeDump(small[shard], numberedNames(fmt.Sprint("shard:", shard), 2000, 0), 200, unchanged))
	}
	huge, long := b.path("huge", 0), b.path("names", 0)
	err = errors.Join(err, writeDump(huge, numberedNames("\xff", 12, 16_000_000), 1, unchanged), writeDump(long, numberedNames("url", 40_000, 8000), 1, unchanged))
	if err != nil {
		return "", err
	}

	t := newTable("Peak memory at `GOMAXPROCS=16`", "Command", "Input", "Peak memory", "Its budget")
	const forADump, forShards = "64 MiB", "96 MiB"
	mixed, giant, wild := []string{named(dumps, "mixed").path}, []string{named(dumps, "giant").path}, []string{named(dumps, "wild").path}
	for _, c := range []struct {
		command, input string
		paths          []string
		budget         string
	}{
		{"report -f json", "wild", wild, forADump},
		{"check", "wild", wild, forADump},
		{"advise -f json", "mixed", mixed, forADump},
		{"keys -f parquet", "mixed", mixed, forADump},
		{"export -f resp", "giant", giant, forADump},
		{"report -f json", "six shards of 20,000 tenants", tenants, forShards},
		{"advise -f json", "the same", tenants, forShards},
		{"advise -f json", "400 small shards", small, forShards},
		{"report -f json", "six shards from `zstd --long`", longShards, forShards + " and a window of 128"},
		{"keys -f jsonl", "twelve binary names of 16 MB", []string{huge}, forADump + " and the names"},
		{"keys -f parquet", "the same", []string{huge}, forADump + " and the names"},
		{"report -f json --top 10000", "40,000 names of 8 KB", []string{long}, forADump + " and the lists"},
	} {
		if err := forgetPeakMemory(); err != nil {
			return "", err
		}
		peak, err := program(slices.Concat([]string{"env", "GOMAXPROCS=16", b.rdblens}, strings.Fields(c.command), c.paths)...)()
		if err != nil {
			return "", err
		}
		t.row("`"+c.command+"`", c.input, result{peakBytes: peak}.memory(), c.budget)
	}
	return t.String(), nil
}

func (b *bench) path(name string, number int) string {
	return filepath.Join(b.scratch, fmt.Sprintf("%s-%d.rdb", name, number))
}

// tenantNames start with a word of their tenant's own, so that each is a new branch until the tenants fold.
func tenantNames(shard int) iter.Seq[string] {
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, uint64(shard)))
		word := func(n int) string {
			return string([]byte{'g' + byte(n%20), 'g' + byte(n/20%20), 'g' + byte(n/400%20), 'g' + byte(n/8000)})
		}
		for id := range 500_000 {
			if !yield(fmt.Sprintf("%s-corp:%s:%d", word(random.IntN(20_000)), word(37*random.IntN(30)), 6*id+shard)) {
				return
			}
		}
	}
}

func numberedNames(prefix string, count, padding int) iter.Seq[string] {
	return func(yield func(string) bool) {
		tail := strings.Repeat(prefix[:1], padding)
		for id := range count {
			if !yield(fmt.Sprintf("%s:%d:%s", prefix, id, tail)) {
				return
			}
		}
	}
}

// writeDump writes a dump of strings with no checksum, through a compressor.
func writeDump(path string, names iter.Seq[string], valueBytes int, compress func(io.WriteCloser) (io.WriteCloser, error)) error {
	const typeString = 0
	const header, trailer = "REDIS0011", "\xff\x00\x00\x00\x00\x00\x00\x00\x00"
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	compressed, err := compress(file)
	if err != nil {
		return err
	}
	w, value := bufio.NewWriter(compressed), strings.Repeat("v", valueBytes)
	w.WriteString(header)
	for name := range names {
		w.Write(encode.Text(encode.Text([]byte{typeString}, name), value))
	}
	w.WriteString(trailer)
	return errors.Join(w.Flush(), compressed.Close())
}

func unchanged(w io.WriteCloser) (io.WriteCloser, error) { return w, nil }

func withLongWindow(w io.WriteCloser) (io.WriteCloser, error) {
	return zstd.NewWriter(w, zstd.WithWindowSize(longWindow), zstd.WithEncoderLevel(zstd.SpeedFastest))
}
