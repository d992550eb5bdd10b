package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

const testdata = "../../../testdata/"

// TestMain puts the test binary on the PATH as rdblens, for the recipes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rdblens": cli.Main})
}

// run returns what a run has written, and its exit code.
func run(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, messages strings.Builder
	code = cli.Run(t.Context(), args, &console.Env{Stdout: &out, Stderr: &messages, Getenv: os.Getenv, Now: time.Now})
	return out.String(), messages.String(), code
}

// rdblens returns the standard output of a run that must succeed.
func rdblens(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, code := run(t, args...)
	if code != 0 {
		t.Fatalf("rdblens %.100q: exit code %d\n%s", args, code, stderr)
	}
	return stdout
}

func export(t *testing.T, format string, args ...string) string {
	t.Helper()
	return rdblens(t, append([]string{"export", "-f", format}, args...)...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// tempFile returns the path of a new dump.
func tempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump.rdb")
	check(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// forFixtures runs test on every dump that a server has written.
func forFixtures(t *testing.T, test func(t *testing.T, path string)) {
	t.Helper()
	paths, err := filepath.Glob(testdata + "[rs]e*/*.rdb")
	if err != nil || len(paths) < 40 {
		t.Fatalf("found %d fixtures: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}

// sampleDump returns the path of a dump that is read in several batches.
func sampleDump(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.rdb")
	rdblens(t, "sample", "--keys", "20000", "-o", path)
	return path
}
