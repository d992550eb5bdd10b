package keys_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

// rdblens returns the standard output of a run that must succeed.
func rdblens(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), args, &console.Env{Stdout: &stdout, Stderr: &stderr, Getenv: os.Getenv, Now: time.Now}); code != 0 {
		t.Fatalf("rdblens %.100q: exit code %d\n%s", args, code, &stderr)
	}
	return stdout.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// decode reads any number of JSON values.
func decode[T any](t *testing.T, text string) []T {
	t.Helper()
	var values []T
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		check(t, decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

// sampleDump returns the path of a dump that is read in several batches.
func sampleDump(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.rdb")
	rdblens(t, "sample", "--keys", "20000", "-o", path)
	return path
}
