//go:build integration && linux

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoCommandOpensASocket(t *testing.T) {
	dir := t.TempDir()
	program, trace := filepath.Join(dir, "rdblens"), filepath.Join(dir, "trace")
	if printed, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../cmd/rdblens").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	const dump = "../../testdata/shop.rdb"
	runs := map[string][]string{
		"report":     {dump, "-o", dir + "/r.html", "-o", dir + "/r.json", "-o", dir + "/r.prom", "-f", "table"},
		"advise":     {dump, "-o", dir + "/a.html", "-f", "table"},
		"keys":       {dump, "-o", dir + "/k.parquet", "-o", dir + "/k.csv"},
		"show":       {"inventory:stock", dump},
		"log":        {"../../testdata/aof/redis-7.2.11-appendonlydir"},
		"check":      {dump, "--family", "session:*", "-f", "slack"},
		"diff":       {dump, dump},
		"trend":      {dump, "-o", dir + "/t.html", "-f", "table"},
		"plan":       {"delete", "--big", dump},
		"export":     {dump, "-o", dir + "/e.rdb.zst", "-o", dir + "/e.resp", "-f", "jsonl"},
		"sample":     {"--keys", "1000"},
		"completion": {"bash"},
		"help":       {"keys"},
	}
	for _, name := range commandNames() {
		// Tracing openat too shows that the trace works.
		args := append([]string{"-f", "-qq", "-e", "trace=%network,openat", "-e", "signal=none", "-o", trace, program, name}, runs[name]...)
		printed, err := exec.CommandContext(t.Context(), "strace", args...).CombinedOutput()
		if err != nil || runs[name] == nil {
			t.Fatalf("%s: %v: %s", name, err, printed)
		}
		calls, err := os.ReadFile(trace)
		if err != nil || !strings.Contains(string(calls), "openat(") {
			t.Fatalf("%s left no trace (%v)", name, err)
		}
		for call := range strings.Lines(string(calls)) {
			if !strings.Contains(call, "openat") && !strings.Contains(call, "???(") { // a thread caught by the exit
				t.Errorf("%s: %s", name, call)
			}
		}
	}
}
