//go:build integration

package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// The recipes of docs/contents.md, which rely on exports.

func TestRecipeSignOffAMove(t *testing.T) {
	const noDelay = "CONFIG SET repl-diskless-sync-delay 0"
	source, path := saved(t, testserver.Redis74, append(everyType(), words(noDelay))...)
	target := testserver.New(t, testserver.Valkey91, testserver.Options{})
	target.Must(t, words(noDelay)...)
	mustPipe(t, target, export(t, "resp", path))
	dir := t.TempDir()
	runRecipe(t, "Sign off a move from Redis to Valkey", dir, map[string]*testserver.Server{"redis-1": source, "valkey-1": target})
	if signoff := string(readFile(t, filepath.Join(dir, "signoff.md"))); !strings.Contains(signoff, "keys are the same") {
		t.Errorf("the sign-off is:\n%s", signoff)
	}

	target.Must(t, "SET", "stray", "1")
	check(t, target.Save(filepath.Join(dir, "new.rdb")))
	if stdout, _, code := run(t, "diff", "--keys", filepath.Join(dir, "old.rdb"), filepath.Join(dir, "new.rdb")); code != 1 || !strings.Contains(stdout, "stray") {
		t.Errorf("with a stray key, the exit code is %d:\n%s", code, stdout)
	}
}

func TestRecipeRestoreWhatWasRemoved(t *testing.T) {
	s, path := saved(t, testserver.Redis74, words("HSET cart:1 apples 3"), []string{"RPUSH", "odd \xff\n", "a"}, words("SET price 1"))
	dir := filepath.Dir(path)
	check(t, os.Rename(path, filepath.Join(dir, "last-night.rdb")))
	s.Must(t, "MSET", "price", "2", "new", "1")
	want := stateOf(t, s)
	s.Must(t, "DEL", "cart:1", "odd \xff\n")
	check(t, s.Save(filepath.Join(dir, "dump.rdb")))
	runRecipe(t, "Restore what was removed since last night", dir, map[string]*testserver.Server{"redis-1": s})
	requireState(t, s, want)
}

func TestRecipeFindOneCustomersData(t *testing.T) {
	_, path := saved(t, testserver.Redis74, words("HSET user:1 mail Ann.Lee@example.com city Oslo"), words("HSET user:2 mail bo@example.com city Rome"),
		words("SET inbox:ann.lee@example.com 3"), words("XADD events:orders 1-1 mail ann.lee@example.com item lamp"), words("XADD events:orders 2-1 mail bo@example.com item desk"))
	dir := filepath.Dir(path)
	check(t, os.Rename(path, filepath.Join(dir, "dump.rdb")))
	runRecipe(t, "Find one customer's data", dir, nil)
	for file, wanted := range map[string][]string{
		"named.txt": {"inbox:ann.lee@example.com"}, "found.jsonl": {"user:1", "events:orders"}, "own.jsonl": {"Oslo"}, "orders.jsonl": {"lamp"},
	} {
		got := string(readFile(t, filepath.Join(dir, file)))
		for _, want := range wanted {
			if !strings.Contains(got, want) || strings.Contains(got, "user:2") || strings.Contains(got, "bo@") || strings.Contains(got, "desk") {
				t.Errorf("%s should have %s, and nothing of another customer's:\n%s", file, want, got)
			}
		}
	}
}
