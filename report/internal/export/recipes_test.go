//go:build integration

package export_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// runRecipe runs the first shell block under a heading of docs/export.md or docs/contents.md, in dir. Its
// clients are the real ones, but reach each named host through a test server's socket.
func runRecipe(t *testing.T, heading, dir string, hosts map[string]*testserver.Server) string {
	t.Helper()
	_, section, _ := strings.Cut(string(readFile(t, "../../../docs/export.md"))+string(readFile(t, "../../../docs/contents.md")), "# "+heading+"\n")
	_, block, _ := strings.Cut(section, "```sh\n")
	recipe, _, found := strings.Cut(block, "```")
	if !found {
		t.Fatalf("no recipe under %q", heading)
	}
	var cases []string
	for host, s := range hosts {
		cases = append(cases, fmt.Sprintf(`%s) '%s' -s '%s' "$@";;`, host, s.Programs.CLI, s.Socket))
	}
	client := `client() { host=$2; shift 2; case $host in ` + strings.Join(cases, " ") + ` *) exit 9;; esac; }
redis-cli() { client "$@"; }
valkey-cli() { client "$@"; }
`
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", client+recipe)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestRecipeRestoreOneKey(t *testing.T) {
	s, path := saved(t, testserver.Redis74, words("HSET user:42:cart apples 3"), words("PEXPIREAT user:42:cart "+farFuture), words("SET other 1"))
	want := stateOf(t, s)
	delete(want, keyID{0, "other"})
	s.Must(t, "FLUSHALL")
	runRecipe(t, "Restore one key", filepath.Dir(path), map[string]*testserver.Server{"cache-1": s})
	requireState(t, s, want)
}

func TestRecipeMoveAFamily(t *testing.T) {
	source, _ := saved(t, testserver.Redis74, words("CONFIG SET repl-diskless-sync-delay 0"), words("SET user:1 kept"),
		words("HSET session:1 user 1 code 9"), words("HPEXPIREAT session:1 "+farFuture+" FIELDS 1 code"), words("SET session:2 b PXAT "+farFuture))
	target := testserver.New(t, testserver.Valkey91, testserver.Options{})
	runRecipe(t, "Move a family from Redis 7.4 to Valkey 9", t.TempDir(), map[string]*testserver.Server{"redis-1": source, "valkey-1": target})
	want := stateOf(t, source)
	delete(want, keyID{0, "user:1"})
	requireState(t, target, want)
}

func TestRecipeMakeASnapshot(t *testing.T) {
	_, path := saved(t, testserver.Redis74, numbered("MSET", "user:#:name a order:# b session:# c", 10_000))
	output := runRecipe(t, "Make a snapshot for CI", filepath.Dir(path), nil)
	if !strings.Contains(output, "user:*:name") || !strings.Contains(output, "order:*") || strings.Contains(output, "session:") {
		t.Errorf("the snapshot's report is:\n%s", output)
	}
	snapshot := tempFile(t, export(t, "rdb", filepath.Join(filepath.Dir(path), "snapshot.rdb.zst")))
	if keys := testserver.New(t, testserver.Redis74, testserver.Options{Load: snapshot}).Must(t, "DBSIZE").Int; keys < 150 || keys > 250 {
		t.Errorf("the snapshot has %d of 20,000 keys", keys)
	}
}

func TestRecipeLoadACluster(t *testing.T) {
	source, path := saved(t, testserver.Redis74, append(everyType(), words("SELECT 9"), words("FLUSHDB"))...)
	nodes := testserver.NewCluster(t, testserver.Redis74, 3).Nodes
	runRecipe(t, "Loading a cluster", filepath.Dir(path), map[string]*testserver.Server{"node-1": nodes[0], "node-2": nodes[1], "node-3": nodes[2]})
	got := state{}
	for _, node := range nodes {
		maps.Copy(got, stateOf(t, node))
	}
	if want := stateOf(t, source); !maps.Equal(got, want) {
		t.Errorf("the cluster's %d keys differ from the %d of the dump", len(got), len(want))
	}
}

func TestRecipeReadHashesWithJq(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "backup.rdb"), []byte(dumpOf("REDIS0011", "\x04"+str("user:1")+"\x01"+str("name")+str("Ada"))), 0o666))
	if output := runRecipe(t, "jsonl", dir, nil); !strings.Contains(output, `{"key":"user:1","name":"Ada"}`) {
		t.Errorf("got %s", output)
	}
}
