package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
)

// runWith runs a command line in this process, and returns its exit code and messages.
func runWith(t *testing.T, stdin io.Reader, stdout io.Writer, args ...string) (code int, stderr string) {
	t.Helper()
	var messages strings.Builder
	code = Run(t.Context(), args, &console.Env{Stdin: stdin, Stdout: stdout, Stderr: &messages, Getenv: func(string) string { return "" }, Now: time.Now})
	return code, messages.String()
}

func readFixture(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func putFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

// yesterdaysReport returns the path of an earlier output. The test fails if that changes, or gains a neighbour.
func yesterdaysReport(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "report.json")
	putFile(t, path, []byte("yesterday"))
	t.Cleanup(func() {
		content, readErr := os.ReadFile(path)
		files, listErr := os.ReadDir(folder)
		if err := errors.Join(readErr, listErr); err != nil || string(content) != "yesterday" || len(files) != 1 {
			t.Errorf("the folder has %v, and the report %.40q; error %v", files, content, err)
		}
	})
	return path
}

func TestEveryCutAndFlippedBitExits3(t *testing.T) {
	whole, output := readFixture(t, "reported/idle-time.rdb"), yesterdaysReport(t)
	refused := func(damage string, dump []byte) {
		code, stderr := runWith(t, bytes.NewReader(dump), io.Discard, "-", "-o", output)
		// The second line is the next step.
		if code != console.ExitFailure || !strings.HasPrefix(stderr, "rdblens: stdin: ") || strings.Count(stderr, "\n") != 2 {
			t.Errorf("%s: exit code %d: %s", damage, code, stderr)
		}
	}
	for at := range whole {
		refused(fmt.Sprint("cut at ", at), whole[:at])
		for bit := range 8 {
			flipped := bytes.Clone(whole)
			flipped[at] ^= 1 << bit
			refused(fmt.Sprintf("bit %d of byte %d", bit, at), flipped)
		}
	}
}

func TestOneBadShardAmongFifty(t *testing.T) {
	dump, folder := readFixture(t, "reported/idle-time.rdb"), t.TempDir()
	for i := range 50 {
		putFile(t, filepath.Join(folder, fmt.Sprintf("shard-%d.rdb", i)), dump)
	}
	for _, bad := range [][]byte{nil, dump[:20], dump[:len(dump)-1]} {
		putFile(t, filepath.Join(folder, "shard-31.rdb"), bad)
		code, stderr := runWith(t, nil, io.Discard, folder, "-o", yesterdaysReport(t))
		if code != console.ExitFailure || strings.Count(stderr, "shard-") != 1 || !strings.Contains(stderr, "shard-31.rdb: ") {
			t.Errorf("%d bytes: exit code %d: %s", len(bad), code, stderr)
		}
		var stdout strings.Builder
		code, _ = runWith(t, nil, &stdout, folder, "--partial", "--shards")
		if code != console.ExitFailure || !strings.Contains(stdout.String(), "INCOMPLETE: Reading failed in 1 of the 50 dumps") {
			t.Errorf("%d bytes, with --partial: exit code %d: %.400s", len(bad), code, &stdout)
		}
	}
}

// A meddler calls a function before the first write, when a listing has begun and most of its dump is unread.
type meddler struct {
	meddle func()
	lines  int
}

func (m *meddler) Write(p []byte) (int, error) {
	m.meddle()
	m.lines += bytes.Count(p, []byte("\n"))
	return len(p), nil
}

func TestADumpThatChangesMidRead(t *testing.T) {
	const keys = 50_000
	var dump bytes.Buffer
	if code, stderr := runWith(t, nil, &dump, "sample", "--keys", fmt.Sprint(keys)); code != console.ExitOK {
		t.Fatal(stderr)
	}
	path := filepath.Join(t.TempDir(), "dump.rdb")
	for _, c := range []struct {
		change  func() error
		code    int
		message string
	}{
		{func() error { return os.Truncate(path, int64(dump.Len()-1000)) }, console.ExitFailure, "written to or cut while it was read"},
		{func() error { return os.WriteFile(path, bytes.Repeat([]byte{7}, dump.Len()+1), 0o666) }, console.ExitFailure, "written to or cut while it was read"},
		// This is how a server saves, and the file that is open stays whole.
		{func() error { return errors.Join(os.WriteFile(path+".new", nil, 0o666), os.Rename(path+".new", path)) }, console.ExitOK, "replaced while it was read"},
	} {
		putFile(t, path, dump.Bytes())
		var changeErr error
		stdout := &meddler{meddle: sync.OnceFunc(func() { changeErr = c.change() })}
		code, stderr := runWith(t, nil, stdout, "keys", "-f", "jsonl", path)
		if changeErr != nil || code != c.code || !strings.Contains(stderr, c.message) || code == console.ExitOK && stdout.lines != keys {
			t.Errorf("want %q: exit code %d after %d keys, error %v: %s", c.message, code, stdout.lines, changeErr, stderr)
		}
	}
}

func TestAnUnwritableOutputIsNoticedBeforeTheRead(t *testing.T) {
	output := yesterdaysReport(t)
	folder := t.TempDir()
	for _, command := range [][]string{{"report", "-f", "json"}, {"keys", "-f", "jsonl"}, {"show", "k", "-f", "json"}, {"check", "-f", "json"}} {
		for _, path := range []string{filepath.Join(folder, "missing", "r"), folder, filepath.Join(output, "r")} {
			stdin := strings.NewReader("REDIS0011")
			code, stderr := runWith(t, stdin, io.Discard, append(command, "-", "-o", output, "-o", path)...)
			if code != console.ExitFailure || !strings.Contains(stderr, "cannot write "+path) || stdin.Len() != int(stdin.Size()) {
				t.Errorf("%s -o %s: exit code %d, %d bytes unread: %s", command[0], path, code, stdin.Len(), stderr)
			}
		}
	}
}

func TestAHistoryOfBackupsIsNotTakenForShards(t *testing.T) {
	// A dump that does not say when it was saved goes by the time of its file.
	const undated = "REDIS0003\xff"
	folder := t.TempDir()
	older := filepath.Join(folder, "older.rdb")
	putFile(t, older, []byte(undated))
	putFile(t, filepath.Join(folder, "newer.rdb"), []byte(undated))
	for age, want := range map[time.Duration]int{11 * time.Hour: console.ExitOK, 13 * time.Hour: console.ExitUsage} {
		if err := os.Chtimes(older, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		for _, command := range []string{"report", "keys", "check"} {
			if code, stderr := runWith(t, nil, io.Discard, command, folder); code != want || want != console.ExitOK && !strings.Contains(stderr, "--shards") {
				t.Errorf("%s, %v apart: exit code %d: %s", command, age, code, stderr)
			}
			if code, stderr := runWith(t, nil, io.Discard, command, folder, "--shards"); code != console.ExitOK {
				t.Errorf("%s --shards: exit code %d: %s", command, code, stderr)
			}
		}
	}
}

func TestAnOversizedReportIsRefusedBySize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	putFile(t, path, []byte(`{"schema_version": 1, "complete": true,`+strings.Repeat(" ", 1000)))
	if err := os.Truncate(path, report.MaxSavedBytes+1); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	code, stderr := runWith(t, nil, io.Discard, path)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; code != console.ExitFailure || !strings.Contains(stderr, "at most 256 MiB") || taken > 32<<20 {
		t.Errorf("exit code %d after %d bytes were allocated: %s", code, taken, stderr)
	}
}
