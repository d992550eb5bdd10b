//go:build integration

package keys_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// duckdb runs a query in dir, and returns its rows as JSON lines. The shell's own JSON modes quote booleans.
func duckdb(t *testing.T, dir, query string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "duckdb", "-no-init", "-list", "-noheader", "-c",
		"SELECT to_json(q) FROM ("+strings.TrimRight(query, ";\n")+") q")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TZ=UTC")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", query, err, out)
	}
	return string(out)
}

func TestDuckDBReadsEveryRow(t *testing.T) {
	server := testserver.New(t, testserver.Redis74, testserver.Options{
		Load: sampleDump(t), Config: []string{"--maxmemory-policy", "allkeys-lfu"},
	})
	for _, name := range []string{"", "=1+1", "nul\x00", "\xff\xfe", "用户", strings.Repeat("long", 100_000)} {
		server.Must(t, "SET", name, "v")
	}
	dump, dir := save(t, server), t.TempDir()
	want := decode[report.Key](t, rdblens(t, "keys", dump, "-f", "jsonl", "-o", filepath.Join(dir, "keys.parquet")))
	got := decode[report.Key](t, duckdb(t, dir, "FROM 'keys.parquet'"))
	if len(got) != len(want) {
		t.Fatalf("%d rows for %d keys", len(got), len(want))
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("row %d:\n got %.200v\nwant %.200v", i, got[i], want[i])
		}
	}

	rdblens(t, "keys", dump, "--match", "no such key", "-o", filepath.Join(dir, "none.parquet"))
	if got := duckdb(t, dir, "SELECT count(*) AS n FROM 'none.parquet'"); got != `{"n":0}`+"\n" {
		t.Errorf("no keys give %s", got)
	}
}

func TestParquetPage(t *testing.T) {
	page, err := os.ReadFile("../../../docs/keys.md")
	check(t, err)
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "fleet"), 0o755))
	shards := []string{sampleDump(t), "../../../testdata/servers/valkey-9.1.0-all.rdb"}
	for _, shard := range shards {
		rdblens(t, "keys", shard, "-o", filepath.Join(dir, "fleet", filepath.Base(shard)+".parquet"))
	}

	type column struct {
		Name string `json:"column_name"`
		Type string `json:"column_type"`
	}
	for _, c := range decode[column](t, duckdb(t, dir, "DESCRIBE FROM 'fleet/*.parquet'")) {
		if !regexp.MustCompile("(?m)^\\|.*`" + c.Name + "`.*\\| `" + c.Type + "` \\|").Match(page) {
			t.Errorf("the page does not give %s the type %s", c.Name, c.Type)
		}
	}

	type row struct {
		Source  string `json:"source"`
		SavedAt string `json:"saved"`
		report.Stats
	}
	query := regexp.MustCompile("(?s)```sql\n(.*?)```").FindSubmatch(page)[1]
	rows := decode[row](t, duckdb(t, dir, string(query)))
	if len(rows) != len(shards) {
		t.Fatalf("got %+v", rows)
	}
	for i, shard := range shards {
		s := decode[report.Report](t, rdblens(t, "report", "-f", "json", shard))[0].Sources[0]
		want := row{s.Name, s.SavedAt.UTC().Format("2006-01-02 15:04:05+00"), report.Stats{
			Keys: s.Keys, MemoryBytes: s.MemoryBytes, NoTTLKeys: s.NoTTLKeys, BigKeys: s.BigKeys,
		}}
		if rows[i] != want {
			t.Errorf("got %+v\nwant %+v", rows[i], want)
		}
	}
}
