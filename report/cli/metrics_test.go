//go:build integration

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	shop := filepath.Join(t.TempDir(), `sh"o\p.rdb`)
	if err := os.WriteFile(shop, outputOf(t, "sample", "--keys", "3000"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"report", "check"} {
		for _, args := range [][]string{
			{shop},
			{shop, "--policy", storedPolicy, "--baseline", serverDumps + "redis-7.2.11-all.rdb"},
			{serverDumps + "redis-8.8.0-edge.rdb"},
			{serverDumps + "redis-8.8.0-empty.rdb"},
			{serverDumps + "redis-8.8.0-cluster.rdb", serverDumps + "valkey-9.1.0-cluster.rdb", "--shards"},
		} {
			metrics := outputOf(t, append([]string{command, "-f", "prometheus"}, args...)...)
			promtool := exec.CommandContext(t.Context(), "promtool", "check", "metrics")
			promtool.Stdin = bytes.NewReader(metrics)
			if complaints, err := promtool.CombinedOutput(); err != nil {
				t.Errorf("%s %q: %v\n%s", command, args, err, complaints)
			}

			// promtool lets a repeated series pass, but node_exporter does not.
			seen := map[string]bool{}
			for line := range strings.Lines(string(metrics)) {
				if series := line[:strings.LastIndexByte(line, ' ')]; seen[series] {
					t.Errorf("%s %q repeats %s", command, args, series)
				} else {
					seen[series] = true
				}
			}
		}
	}
}
