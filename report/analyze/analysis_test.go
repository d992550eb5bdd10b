package analyze

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/compare"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/internal/scan"
)

func TestTotals(t *testing.T) {
	keys := append(manyKeys(), madeKey{db: 1, name: "at:limit", itemBytes: 10240}, madeKey{db: 1, name: "big:string", itemBytes: 10241},
		madeKey{db: 1, name: "at:count", items: 5000}, madeKey{db: 1, name: "big:count", items: 5001},
		madeKey{db: 1, name: "big:bytes", items: 2, itemBytes: 1<<19 + 1})
	want := report.Stats{BigKeys: 3}
	for _, k := range keys {
		want.Add(&report.Stats{
			Keys: 1, Elements: int64(max(k.items, 1)), ValueBytes: int64(max(k.items, 1) * k.itemBytes),
			NoTTLKeys: scan.OneIf(k.ttl == 0), ExpiredKeys: scan.OneIf(k.ttl < 0),
		})
	}
	got := reportOn(t, DefaultOptions(), dumpOf(keys)).Totals
	if got.DumpBytes, got.MemoryBytes, got.NoTTLMemoryBytes = 0, 0, 0; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEverythingAddsUp(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/*/*.rdb")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		dump, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		r := reportOn(t, DefaultOptions(), dump)
		for name, got := range map[string]report.Stats{
			"sources":   sum(r.Sources, func(row report.Source) report.Stats { return row.Stats }),
			"types":     sum(r.Types, func(row report.TypeStats) report.Stats { return row.Stats }),
			"encodings": sum(r.Encodings, func(row report.EncodingStats) report.Stats { return row.Stats }),
			"databases": sum(r.Databases, func(row report.DatabaseStats) report.Stats { return row.Stats }),
			"families":  sum(r.Families, func(row report.Family) report.Stats { return row.Stats }),
			"prefixes":  sum(r.Prefixes.Children, func(row report.Prefix) report.Stats { return row.Stats }),
		} {
			if got != r.Totals {
				t.Errorf("%s: the %s add up to %+v, want %+v", path, name, got, r.Totals)
			}
		}
		for _, buckets := range [][]report.Bucket{r.Histograms.TTL, r.Histograms.Size} {
			got := sum(buckets, func(b report.Bucket) report.Stats { return report.Stats{Keys: b.Keys, MemoryBytes: b.MemoryBytes} })
			if got.Keys != r.Totals.Keys || got.MemoryBytes != r.Totals.MemoryBytes {
				t.Errorf("%s: a histogram adds up to %+v, want %+v", path, got, r.Totals)
			}
		}
	}
}

func sum[Row any](rows []Row, stats func(Row) report.Stats) (total report.Stats) {
	for _, row := range rows {
		total.Add(new(stats(row)))
	}
	return total
}

func TestHistogramEdges(t *testing.T) {
	var keys []madeKey
	for i, ttl := range []time.Duration{0, -time.Millisecond, time.Minute - time.Millisecond, time.Minute, 24 * time.Hour, 3650 * 24 * time.Hour} {
		keys = append(keys, madeKey{name: fmt.Sprint(i), ttl: ttl, idle: 58 + i})
	}
	r := reportOn(t, DefaultOptions(), dumpOf(keys))
	filled := func(buckets []report.Bucket) map[string]int64 {
		keys := map[string]int64{}
		for _, b := range buckets {
			if b.Keys > 0 {
				keys[b.Label] = b.Keys
			}
		}
		return keys
	}
	want := map[string]int64{"no TTL": 1, "expired": 1, "under 1m": 1, "under 10m": 1, "under 7d": 1, "10y or more": 1}
	if got := filled(r.Histograms.TTL); !maps.Equal(got, want) {
		t.Errorf("got the TTLs %v, want %v", got, want)
	}
	if got, want := filled(r.Histograms.Idle), (map[string]int64{"under 1m": 2, "under 1h": 4}); !maps.Equal(got, want) {
		t.Errorf("got the idle times %v, want %v", got, want)
	}
	if got := warningCodes(r); !slices.Equal(got, []string{report.WarningAbsurdTTL}) {
		t.Errorf("got the warnings %v", got)
	}
}

func TestSameReportOnAnyCoresAndReadSize(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	keys := manyKeys()
	for i := range keys[:20_000] { // enough words to outgrow the tree
		keys[i].name = fmt.Sprintf("profile:%c%c%c%c:avatar", 'g'+i%20, 'g'+i/20%20, 'g'+i/400%20, 'g'+i/8000)
	}
	whole, o := dumpOf(keys), optionsWith(func(o *Options) { o.Sharded = true })
	for _, dump := range [][]byte{whole, whole[:len(whole)/2]} {
		var want *report.Report
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			d := Dump{Src: bytes.NewReader(dump)}
			if cores == 2 {
				d.Src = iotest.OneByteReader(d.Src)
			}
			a := newAnalysis(t, o)
			scan, err := Open(d, &o)
			if err != nil {
				t.Fatal(err)
			}
			if err := a.Read(t.Context(), scan); (err == nil) != (len(dump) == len(whole)) {
				t.Fatalf("reading %d of %d bytes gave the error %v", len(dump), len(whole), err)
			}
			if got := a.Report(); want == nil {
				want = got
			} else if !reflect.DeepEqual(got, want) {
				t.Errorf("the report on %d bytes differs on %d cores", len(dump), cores)
			}
		}
	}
}

func TestPartialReadKeepsTheKeysBeforeTheDamage(t *testing.T) {
	const whole, trailerBytes = 21_000, 9
	keys := manyKeys()
	cut := len(dumpOf(keys[:whole])) - trailerBytes + 3
	a := newAnalysis(t, DefaultOptions())
	if err := readDump(t, a, "cut", dumpOf(keys)[:cut]); !errors.Is(err, parser.ErrTruncated) {
		t.Fatalf("got %v, want ErrTruncated", err)
	}
	r := a.Report()
	if r.Complete || r.Totals.Keys != whole || r.Sources[0].Checksum != report.ChecksumUnverified || !slices.Contains(warningCodes(r), report.WarningPartial) {
		t.Errorf("got complete %v, %d keys, the source %+v and the warnings %v", r.Complete, r.Totals.Keys, r.Sources[0], r.Warnings)
	}
}

func TestCancelledRead(t *testing.T) {
	o := DefaultOptions()
	scan, err := Open(Dump{Src: bytes.NewReader(dumpOf(manyKeys()))}, &o)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := newAnalysis(t, o).Read(ctx, scan); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestTooManyDatabases(t *testing.T) {
	const maxDatabases = 1 << 16
	keys := make([]madeKey, maxDatabases+1)
	for db := range keys {
		keys[db].db = db
	}
	if err := readDump(t, newAnalysis(t, DefaultOptions()), "", dumpOf(keys)); !errors.Is(err, parser.ErrLimit) {
		t.Errorf("got %v, want ErrLimit", err)
	}
}

func TestAllocationsDoNotGrowWithKeys(t *testing.T) {
	allocations := func(keys int) float64 {
		made := make([]madeKey, keys)
		for i := range made {
			made[i] = madeKey{name: fmt.Sprintf("user:%07d", i), itemBytes: 20, items: 1 + i%2}
		}
		dump := dumpOf(made)
		return testing.AllocsPerRun(1, func() { reportOn(t, DefaultOptions(), dump) })
	}
	const few, many = 100_000, 300_000
	if more := allocations(many) - allocations(few); more > (many-few)/100 {
		t.Errorf("%d more keys took %v more allocations", many-few, more)
	}
}

func TestAScanRunsOnce(t *testing.T) {
	o := DefaultOptions()
	s, err := Open(Dump{Src: bytes.NewReader(dumpOf([]madeKey{{name: "a"}}))}, &o)
	if err != nil {
		t.Fatal(err)
	}
	a := newAnalysis(t, o)
	if err := a.Read(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	if s.Run(t.Context(), scan.Lanes) == nil || a.Read(t.Context(), s) == nil || len(a.Report().Sources) != 1 || !s.Source().Complete {
		t.Errorf("a second run succeeded, or left the sources %+v", a.Report().Sources)
	}
}

func TestReportLeavesTheAnalysisAsItWas(t *testing.T) {
	keys := manyKeys()
	for i := range keys[:300] {
		keys[i].name = fmt.Sprintf("shop:%c%c:price", 'g'+i%20, 'g'+i/20)
	}
	first, second := dumpOf(keys[:200]), dumpOf(keys[200:3000])
	a := newAnalysis(t, DefaultOptions())
	err := readDump(t, a, "0", first)
	a.Report()
	if err = errors.Join(err, readDump(t, a, "1", second)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(derived(a), reportOn(t, DefaultOptions(), first, second)) {
		t.Error("a report between two reads changed the last one")
	}
}

func TestShowingASavedReportLeavesItAsItWas(t *testing.T) {
	advised := reportOn(t, optionsWith(func(o *Options) { o.Advise, o.Cluster = true, 3 }), dumpOf(manyKeys()))
	saved := savedAndLoaded(t, advised)
	a := newAnalysis(t, optionsWith(func(o *Options) { o.Top, o.MaxMemory, o.Cluster = 5, 1<<20, 3 }))
	if err := a.AddReport("saved", saved); err != nil {
		t.Fatal(err)
	}
	r := a.Report()
	if err := compare.SetBaseline(r, a.Report(), "itself"); err != nil {
		t.Fatal(err)
	}
	Derive(redact.Hide(r, redact.Redact, redact.Of(r)))
	Derive(r)
	if !reflect.DeepEqual(saved, savedAndLoaded(t, advised)) {
		t.Error("the saved report has changed")
	}
}

func TestLongNamesShortenTheRankings(t *testing.T) {
	keys := make([]madeKey, 1500)
	for i := range keys {
		keys[i] = madeKey{name: fmt.Sprintf("%08d:%s", i, strings.Repeat("x", 8000)), itemBytes: i}
	}
	r := reportOn(t, optionsWith(func(o *Options) { o.Top = maxTop }), dumpOf(keys))
	top := r.Top.ValueBytes
	if len(top) != r.Settings.Top || len(top) >= len(keys) || !slices.Contains(warningCodes(r), report.WarningTopShortened) {
		t.Fatalf("got %d keys for a top of %d, and the warnings %v", len(top), r.Settings.Top, r.Warnings)
	}
	for i, k := range top {
		if want := keys[len(keys)-1-i]; k.Key != want.name {
			t.Fatalf("place %d has %.8s, want %.8s", i, k.Key, want.name)
		}
	}
}
