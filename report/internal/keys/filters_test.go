//go:build integration

package keys_test

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
	"github.com/rdblens/rdblens/report/internal/view"
)

type listedKey struct {
	report.Key
	SavedAt    time.Time `json:"saved_at"`
	TTLSeconds *int64    `json:"ttl_seconds"`
}

// A filter is a condition in SQL, and the same condition in Go.
type filter struct {
	where string
	keeps func(k *listedKey) bool
}

// An engine returns how many rows of a Parquet file meet each condition.
type engine func(file string, conditions []string) []int

// requireFilters holds an engine to the JSON listing. Engines skip row groups by what the footer says, so a wrong footer loses rows.
func requireFilters(t *testing.T, count engine) {
	t.Helper()
	server := testserver.New(t, testserver.Redis74, testserver.Options{
		Load: sampleDump(t), Config: []string{"--maxmemory-policy", "allkeys-lfu"},
	})
	// Each long name is a row group of its own, and so cuts the rest into several.
	long := strings.Repeat("long", 200_000)
	for _, name := range []string{"", "\xff\xfe", "用户", "session:" + long, "\xff" + long, long} {
		server.Must(t, "SET", name, "v")
	}
	file := filepath.Join(t.TempDir(), "keys.parquet")
	keys := decode[listedKey](t, rdblens(t, "keys", save(t, server), "../../../testdata/shop.rdb", "--shards",
		"--columns", strings.Join(view.KeyColumnNames(), ","), "-f", "jsonl", "-o", file))

	filters := slices.Concat(textFilters(keys), numberFilters(keys))
	var conditions []string
	for _, f := range filters {
		conditions = append(conditions, f.where)
	}
	for _, name := range view.KeyColumnNames() {
		if !slices.ContainsFunc(conditions, func(where string) bool { return strings.HasPrefix(where, name+" ") }) {
			t.Errorf("no filter is on %s", name)
		}
	}
	counts := count(file, conditions)
	if len(counts) != len(filters) {
		t.Fatalf("%d counts for %d filters", len(counts), len(filters))
	}
	for i, f := range filters {
		want := 0
		for j := range keys {
			if f.keeps(&keys[j]) {
				want++
			}
		}
		if counts[i] != want {
			t.Errorf("WHERE %s: %d rows, want %d", f.where, counts[i], want)
		}
	}
}

func textFilters(keys []listedKey) []filter {
	last := keys[len(keys)-1]
	saved := fmt.Sprintf("TIMESTAMP '%s'", last.SavedAt.Format(time.DateTime))
	return []filter{
		{"key LIKE 'session:%'", func(k *listedKey) bool { return strings.HasPrefix(k.Key.Key, "session:") }},
		{"key = '用户'", func(k *listedKey) bool { return k.Key.Key == "用户" }},
		{"key = ''", func(k *listedKey) bool { return k.Key.Key == "" }},
		{"key > 'longlong'", func(k *listedKey) bool { return k.Key.Key > "longlong" }},
		{"key_base64 IS NOT NULL", func(k *listedKey) bool { return k.KeyBase64 != nil }},
		{"key_base64 IS NULL", func(k *listedKey) bool { return k.KeyBase64 == nil }},
		{"key_base64 = '//4='", func(k *listedKey) bool { return base64.StdEncoding.EncodeToString(k.KeyBase64) == "//4=" }},
		{"type = 'zset'", func(k *listedKey) bool { return k.Type == "zset" }},
		{"type <> 'string'", func(k *listedKey) bool { return k.Type != "string" }},
		{"encoding LIKE 'list%'", func(k *listedKey) bool { return strings.HasPrefix(k.Encoding, "list") }},
		{string("source = '" + last.Source + "'"), func(k *listedKey) bool { return k.Source == last.Source }},
		{"big = true", func(k *listedKey) bool { return k.Big }},
		{"big = false", func(k *listedKey) bool { return !k.Big }},
		{"saved_at = " + saved, func(k *listedKey) bool { return k.SavedAt.Equal(last.SavedAt) }},
		{"saved_at <> " + saved, func(k *listedKey) bool { return !k.SavedAt.Equal(last.SavedAt) }},
	}
}

// numberFilters probe each column at its least and its greatest value, where wrong bounds would show.
func numberFilters(keys []listedKey) (filters []filter) {
	for name, read := range map[string]func(k *listedKey) *int64{
		"db":                    func(k *listedKey) *int64 { return new(int64(k.DB)) },
		"slot":                  func(k *listedKey) *int64 { return new(int64(k.Slot)) },
		"elements":              func(k *listedKey) *int64 { return &k.Elements },
		"value_bytes":           func(k *listedKey) *int64 { return &k.ValueBytes },
		"dump_bytes":            func(k *listedKey) *int64 { return &k.DumpBytes },
		"memory_bytes":          func(k *listedKey) *int64 { return &k.MemoryBytes },
		"memory_usage":          func(k *listedKey) *int64 { return &k.MemoryUsage },
		"largest_element_bytes": func(k *listedKey) *int64 { return &k.LargestElementBytes },
		"expires_at_ms":         func(k *listedKey) *int64 { return k.ExpiresAtMs },
		"idle_seconds":          func(k *listedKey) *int64 { return k.IdleSeconds },
		"lfu_counter":           func(k *listedKey) *int64 { return k.LFUCounter },
		"ttl_seconds":           func(k *listedKey) *int64 { return k.TTLSeconds },
	} {
		var values []int64
		for i := range keys {
			if n := read(&keys[i]); n != nil {
				values = append(values, *n)
			}
		}
		for _, bound := range []int64{slices.Min(values), slices.Max(values)} {
			filters = append(filters, filter{fmt.Sprint(name, " = ", bound), func(k *listedKey) bool { return read(k) != nil && *read(k) == bound }})
		}
		filters = append(filters, filter{name + " IS NULL", func(k *listedKey) bool { return read(k) == nil }})
	}
	return filters
}

// countQuery returns one query with a row for each condition: the number of rows that meet it.
func countQuery(table string, conditions []string) string {
	var counts []string
	for i, where := range conditions {
		counts = append(counts, fmt.Sprintf("SELECT %d AS i, count(*) AS n FROM %s WHERE %s", i, table, where))
	}
	return "SELECT n FROM (" + strings.Join(counts, " UNION ALL ") + ") ORDER BY i"
}

func TestDuckDBFiltersEveryColumn(t *testing.T) {
	requireFilters(t, func(file string, conditions []string) (counts []int) {
		for _, row := range decode[struct{ N int }](t, duckdb(t, t.TempDir(), countQuery("'"+file+"'", conditions))) {
			counts = append(counts, row.N)
		}
		return counts
	})
}
