//go:build integration && unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

func TestTheRecipeRecoversFromFlushAll(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := recipeFile.FindAllStringSubmatch(string(page), -1)
	recipe := blocks[slices.IndexFunc(blocks, func(block []string) bool { return block[2] == "unflush.sh" })][1]
	for _, name := range []string{testserver.Redis62, testserver.Redis88, testserver.Valkey91} {
		server := testserver.New(t, name, testserver.Options{Config: []string{"--appendonly", "yes"}})
		for _, command := range []string{
			"MSET balance 100 gone 1 cart old", "SET balance 5", "DEL gone", "HSET user name ann", "EXPIRE user 9000", "SELECT 3", "RPUSH jobs a b",
			"FLUSHALL", "SELECT 0", "SET cart new", "SAVE",
		} {
			server.Must(t, strings.Fields(command)...)
		}
		script := exec.Command("sh", "-c", recipe, "unflush.sh", server.Dir, "-s", server.Socket)
		script.Dir = t.TempDir()
		script.Env = append(os.Environ(), "PATH="+filepath.Dir(server.Programs.CLI)+":"+os.Getenv("PATH"))
		if output, err := script.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, output)
		}
		got := server.Must(t, "MGET", "balance", "gone", "cart").Strings()
		got = append(got, server.Must(t, "HGET", "user", "name").Text)
		ttl := server.Must(t, "TTL", "user").Int
		server.Must(t, "SELECT", "3")
		got = append(got, server.Must(t, "LRANGE", "jobs", "0", "-1").Strings()...)
		if want := []string{"5", "", "new", "ann", "a", "b"}; !slices.Equal(got, want) || ttl < 8000 {
			t.Errorf("%s: got %q with a TTL of %d, want %q", name, got, ttl, want)
		}
	}
}
