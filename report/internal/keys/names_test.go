//go:build integration

package keys_test

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

func draw(random *rand.Rand, parts []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestMatchAgreesWithKEYS(t *testing.T) {
	letters := []string{"a", "a", "b", "c", "A", ":", "*", "?", "[", "]", "^", "-", `\`, "\n", "\xc3\xa9", "\xff"}
	parts := append([]string{"*", "*", "*", "*", "?", "[", "[", "[^", "]", "]", "a-c", "-", "!"}, letters...)
	onServers(t, testserver.Names(), func(t *testing.T, server *testserver.Server) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 600 {
			server.Must(t, "SET", draw(random, append(letters, "\x00"), 4), "v")
		}
		dump := save(t, server)
		patterns := []string{"", "*", "**", "[", "[]", "[^", "[^]", "[]]", "[a-", "[a-]", "[c-a]", `[a\`, `\`, `*\`, "[a-\xff]", "[^^]"}
		for range 400 {
			patterns = append(patterns, draw(random, parts, 6))
		}
		for _, pattern := range patterns {
			var got []string
			for _, key := range decode[report.Key](t, rdblens(t, "keys", "--match", pattern, "-f", "jsonl", "--columns", "key", dump)) {
				got = append(got, string(key.Name()))
			}
			if got, want := sorted(got), sorted(server.Must(t, "KEYS", pattern).Strings()); !slices.Equal(got, want) {
				t.Errorf("%q matches %d keys, and on the server %d", pattern, len(got), len(want))
			}
		}
	})
}

func TestPrintedNamesAreReadBack(t *testing.T) {
	onServers(t, []string{testserver.Redis62, testserver.Valkey91}, func(t *testing.T, server *testserver.Server) {
		names := []string{"", `""`, "a", `"a"`, "'a'", `\x61`, "a b", "用户 一", "\u202e", "-n", strings.Repeat("long\xff", 5000)}
		for c := range 256 {
			names = append(names, string([]byte{byte(c), '.'}))
		}
		for _, name := range names {
			server.Must(t, "SET", name, "v")
		}
		dump := save(t, server)

		var commands strings.Builder
		var shown []string
		for line := range strings.Lines(rdblens(t, "keys", dump)) {
			commands.WriteString("UNLINK " + line)
			found := inspect(t, dump, strings.TrimSuffix(line, "\n"))
			shown = append(shown, string(found.Name()))
		}
		if !slices.Equal(sorted(shown), sorted(names)) {
			t.Errorf("show found other keys than those named: %.40q", shown)
		}

		client := exec.CommandContext(t.Context(), server.Programs.CLI, "-s", server.Socket)
		client.Stdin = strings.NewReader(commands.String())
		replies, err := client.Output()
		check(t, err)
		if left := server.Must(t, "KEYS", "*").Strings(); len(left) > 0 || string(replies) != strings.Repeat("1\n", len(names)) {
			t.Errorf("redis-cli left %.40q, and replied %q", left, replies)
		}
	})
}
