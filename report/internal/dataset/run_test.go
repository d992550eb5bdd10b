package dataset_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

// run returns what a run has written, and its exit code.
func run(t *testing.T, stdin string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, messages strings.Builder
	code = cli.Run(t.Context(), args, &console.Env{Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &messages, Getenv: os.Getenv, Now: time.Now})
	return out.String(), messages.String(), code
}

// rdblens returns the standard output of a run that must succeed.
func rdblens(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, code := run(t, "", args...)
	if code != 0 {
		t.Fatalf("rdblens %.100q: exit code %d\n%s", args, code, stderr)
	}
	return stdout
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func str(text string) string {
	return string(binary.BigEndian.AppendUint32([]byte{0x80}, uint32(len(text)))) + text
}

// stringKeys returns the records of keys, each after the given records of its attributes.
func stringKeys(attributes string, names ...string) string {
	var records strings.Builder
	for _, name := range names {
		records.WriteString(attributes + "\x00" + str(name) + "\x01v")
	}
	return records.String()
}

// dumpOf returns the path of a dump with no checksum.
func dumpOf(t *testing.T, records ...string) string {
	t.Helper()
	return tempFile(t, "dump.rdb", "REDIS0009"+strings.Join(records, "")+"\xff\x00\x00\x00\x00\x00\x00\x00\x00")
}

func numbered(prefix string, from, to int) (names []string) {
	for i := from; i < to; i++ {
		names = append(names, prefix+strconv.Itoa(i))
	}
	return names
}
