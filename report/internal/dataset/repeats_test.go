package dataset_test

import (
	"slices"
	"strings"
	"testing"
)

var commandsOnShards = []string{
	"report", "advise", "check", "keys", "keys --count", "show user:1", "show --all user:1", "export", "export -f resp", "plan delete --match user:1",
	"keys --match user:1", "report --match nothing",
}

func TestTheSameDataTwiceIsRefused(t *testing.T) {
	keys := func(from, to int) string { return stringKeys("", numbered("user:", from, to)...) }
	replica := "\xfa" + str("repl-id") + str("5f1e")
	for name, dumps := range map[string][]string{
		"growth":         {dumpOf(t, keys(0, 3000)), dumpOf(t, keys(0, 9000))},
		"turnover":       {dumpOf(t, keys(0, 3000)), dumpOf(t, keys(2200, 5200))},
		"a tiny copy":    {dumpOf(t, keys(0, 2)), dumpOf(t, keys(0, 2))},
		"among shards":   {dumpOf(t, keys(0, 500)), dumpOf(t, keys(500, 1000)), dumpOf(t, keys(0, 500))},
		"replication ID": {dumpOf(t, replica, keys(0, 5)), dumpOf(t, replica, keys(5, 10))},
	} {
		for _, command := range commandsOnShards {
			args := slices.Concat(strings.Fields(command), dumps)
			if stdout, stderr, code := run(t, "", args...); code != 2 || stdout != "" || !strings.Contains(stderr, "the same data twice") {
				t.Errorf("%s, %s: exit code %d, %d bytes of output, and %q", name, command, code, len(stdout), stderr)
			}
		}
		rdblens(t, append([]string{"keys", "--shards"}, dumps...)...)
	}
}

func TestShardsMayBeEmptyOrShareAFewKeys(t *testing.T) {
	common := stringKeys("", numbered("config:", 0, 10)...)
	dumps := []string{
		dumpOf(t), dumpOf(t), dumpOf(t, common, stringKeys("", numbered("user:", 0, 300)...)), dumpOf(t, common, stringKeys("", numbered("user:", 300, 600)...)),
		dumpOf(t, "\xfe\x01", stringKeys("", numbered("user:", 0, 300)...)),
	}
	for _, command := range append(commandsOnShards[:2:2], "keys", "export", "report --match config:*") {
		rdblens(t, append(strings.Fields(command), dumps...)...)
	}
}

func TestSavedReportsOfTheSameDataAreRefused(t *testing.T) {
	for _, hiding := range []string{"--no-mask", "--mask", "--redact"} {
		save := func(from int) string {
			dump := dumpOf(t, stringKeys("", numbered("session:9f86d081884c7d659a2feaa0c55a", from, from+100)...))
			return tempFile(t, "report.json", rdblens(t, "report", hiding, "-f", "json", dump))
		}
		first := save(1000)
		rdblens(t, first, save(2000))
		if hiding != "--no-mask" {
			continue // hidden names tell nothing
		}
		if _, stderr, code := run(t, "", first, save(1000)); code != 2 || !strings.Contains(stderr, "the same data twice") {
			t.Errorf("exit code %d and %q", code, stderr)
		}
	}
}
