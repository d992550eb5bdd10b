//go:build integration

package plan_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// hostileNames each mean something to a shell, awk, Lua, redis-cli or the plan itself.
// Any that a shell ran would leave a file called ran.
func hostileNames() []string {
	names := []string{
		"", " ", "two words", `"`, `'`, `\`, `\x41`, `a"b'c`, "$(touch ran)", "`touch ran`", "'; touch ran; '", "\ntouch ran\n",
		"\r\n", "a\x00b", "\xff\xfe", "\x1b[2J", "*", "?", "[a]", "-n", "--apply", "%s%n", "&", "]]", "\u202e", "用户 一",
		"\n#key 0 0 \"bystander\"\n", "\n#end of the plan\n", "\nEND_OF_LUA\n", "end", "rdblens:d", "{{.Header}}",
		"{}", "{tag}", "}{", "007", "1e3", strings.Repeat("long ", 30_000),
	}
	for c := range 256 {
		names = append(names, string([]byte{'<', byte(c), '>'}))
	}
	return names
}

// runEveryAction takes the hostile names through each kind of plan.
func runEveryAction(s *site) {
	s.Helper()
	names := s.setAll(hostileNames()...)
	s.setAll("bystander", "bystander:1")
	var indexed, members []string
	for _, name := range names {
		if name != "" && !strings.Contains(name, ":") {
			indexed, members = append(indexed, s.setAll("id:"+name)...), append(members, name)
		}
	}
	const index = "the '$(touch ran)' \"index\"\n"
	keys := s.keyspace()

	s.plan("index", "--into", index, "--family", "id:*", "--batch", "100")
	s.run(0, "This was a dry run")
	s.requireChanges(keys, changes{})
	s.apply(len(indexed), 0, 0)
	keys = s.requireChanges(keys, changes{written: []string{index}})
	s.requireSame("members", s.do("SMEMBERS", index).Strings(), members)

	chosen := slices.Concat(names, indexed, []string{index})
	s.plan("expire", "--ttl", "1h", "--exclude", "bystander*")
	s.apply(len(chosen), 0, 0)
	keys = s.requireChanges(keys, changes{retimed: chosen})

	s.plan("delete", "--expires-within", "2h", "--gradual", "--big-elements", "100")
	s.apply(len(chosen), 0, 0)
	s.requireChanges(keys, changes{deleted: chosen})

	if _, err := os.Stat(s.path("ran")); err == nil {
		s.Error("a name reached the shell")
	}
}

func TestEveryServer(t *testing.T) {
	t.Parallel()
	for _, server := range testserver.Names() {
		t.Run(server, func(t *testing.T) { runEveryAction(newSite(t, server)) })
	}
}

func TestCluster(t *testing.T) {
	t.Parallel()
	for _, server := range []string{testserver.Redis62, testserver.Redis88, testserver.Valkey91} {
		t.Run(server, func(t *testing.T) { runEveryAction(newClusterSite(t, server)) })
	}
}

func TestEveryShellAndAwk(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ shell, awk string }{
		{"dash", "mawk"}, {"bash", "gawk"}, {"bash --posix", "mawk"}, {"busybox sh", "busybox"},
	} {
		t.Run(c.shell+"+"+c.awk, func(t *testing.T) {
			s := newSite(t, testserver.Redis74)
			awk, err := exec.LookPath(c.awk)
			s.check(err)
			s.check(os.Symlink(awk, s.path("awk")))
			s.shell = strings.Fields(c.shell)
			s.env = []string{"PATH=" + s.dir + ":" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
			runEveryAction(s)

			s.plan("delete", "--match", "bystander*")
			s.do("ACL", "SETUSER", "default", "-unlink")
			s.run(1, "did not report success", "--apply")
		})
	}
}

func TestShellcheck(t *testing.T) {
	s := newSite(t, testserver.Redis74)
	s.setAll("user:1", "user:$(touch ran)")
	for _, args := range [][]string{{"delete", "--gradual"}, {"expire", "--ttl", "1h"}, {"index", "--into", "index:user"}} {
		s.plan(append(args, "--family", "user:*")...)
		if out, err := exec.CommandContext(t.Context(), "shellcheck", s.path("plan.sh")).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", args[0], err, out)
		}
	}
}
