package forecast_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
)

const day = 24 * time.Hour

var firstNight = time.Date(2027, 1, 1, 2, 0, 0, 0, time.UTC)

func night(n int) time.Time { return firstNight.Add(time.Duration(n) * day) }

// A run is string keys whose names differ in a number.
type run struct {
	format            string
	count, valueBytes int
	ttl               time.Duration // 0 for none
}

// steady is the keys of a night. Its two growing families wobble by a few percent of a night's growth.
func steady(n int) []run {
	wobble := n * 7 % 5
	return []run{{"session:%d", 600 + 50*n + wobble, 300, 0}, {"user:%d:cart", 300 + 20*n - wobble/2, 500, 0}, {"cache:page:%d", 400, 900, 0}}
}

func appendString(dump []byte, text string) []byte {
	return append(binary.BigEndian.AppendUint32(append(dump, 0x80), uint32(len(text))), text...)
}

// writeDump writes what Redis 7.4 would, but with no checksum.
func writeDump(t *testing.T, path string, savedAt time.Time, runs []run) string {
	t.Helper()
	dump := []byte("REDIS0012")
	for _, field := range [][2]string{{"redis-ver", "7.4.7"}, {"ctime", strconv.FormatInt(savedAt.Unix(), 10)}} {
		dump = appendString(appendString(append(dump, 0xfa), field[0]), field[1])
	}
	for _, r := range runs {
		for i := range r.count {
			if r.ttl > 0 {
				dump = binary.LittleEndian.AppendUint64(append(dump, 0xfc), uint64(savedAt.Add(r.ttl).UnixMilli()))
			}
			dump = appendString(appendString(append(dump, 0), fmt.Sprintf(r.format, 100_000+i)), strings.Repeat("v", r.valueBytes))
		}
	}
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, append(dump, 0xff, 0, 0, 0, 0, 0, 0, 0, 0), 0o666))
	return path
}

// writeNights returns a folder with a dump for each night.
func writeNights(t *testing.T, nights int, keys func(n int) []run) string {
	t.Helper()
	dir := t.TempDir()
	for n := range nights {
		writeDump(t, nightIn(dir, n), night(n), keys(n))
	}
	return dir
}

func nightIn(dir string, n int) string { return filepath.Join(dir, fmt.Sprintf("%02d.rdb", n)) }

// exits returns the two outputs of a run, which must have the exit code.
func exits(t *testing.T, code int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages strings.Builder
	if got := cli.Run(t.Context(), args, &console.Env{Stdout: &out, Stderr: &messages, Getenv: os.Getenv, Now: func() time.Time { return night(14) }}); got != code {
		t.Fatalf("rdblens %q: exit code %d, want %d\n%s", args, got, code, &messages)
	}
	return out.String(), messages.String()
}

func result[T report.Trend | report.Report](t *testing.T, args ...string) *T {
	t.Helper()
	text, _ := exits(t, 0, append(args, "-f", "json")...)
	value := new(T)
	check(t, json.Unmarshal([]byte(text), value))
	return value
}

func trendOf(t *testing.T, args ...string) *report.Trend {
	t.Helper()
	return result[report.Trend](t, append([]string{"trend"}, args...)...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireText(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%.1500s", want, text)
		}
	}
}
