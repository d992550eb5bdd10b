//go:build integration

package plan_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// A site is a server or a cluster, and a folder in which to plan.
type site struct {
	*testing.T
	nodes   []*testserver.Server
	cluster *testserver.Cluster // or nil
	dir     string
	client  string   // REDIS_CLI
	shell   []string // the command that runs a plan
	env     []string
}

func newSite(t *testing.T, server string, config ...string) *site {
	t.Helper()
	t.Parallel()
	node := testserver.New(t, server, testserver.Options{Config: config})
	return &site{T: t, nodes: []*testserver.Server{node}, dir: t.TempDir(), client: node.Programs.CLI + " -s " + node.Socket, shell: []string{"sh"}}
}

func newClusterSite(t *testing.T, server string) *site {
	t.Helper()
	t.Parallel()
	c := testserver.NewCluster(t, server, 3)
	client := fmt.Sprintf("%s -h 127.0.0.1 -p %d -c", c.Nodes[0].Programs.CLI, c.Nodes[0].Port)
	return &site{T: t, nodes: c.Nodes, cluster: c, dir: t.TempDir(), client: client, shell: []string{"sh"}}
}

// onOldAndNew runs test on the oldest and newest Redis, and on Valkey.
func onOldAndNew(t *testing.T, test func(*site), config ...string) {
	t.Helper()
	t.Parallel()
	for _, server := range []string{testserver.Redis62, testserver.Redis88, testserver.Valkey91} {
		t.Run(server, func(t *testing.T) { test(newSite(t, server, config...)) })
	}
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) do(command ...string) testserver.Reply {
	s.Helper()
	if s.cluster == nil {
		return s.nodes[0].Must(s, command...)
	}
	reply, err := s.cluster.Do(command...)
	s.check(err)
	return reply
}

// fill creates a collection of n elements, each of at least size bytes.
func (s *site) fill(kind, key string, n, size int) {
	s.Helper()
	node := s.nodes[0]
	if s.cluster != nil {
		var err error
		node, err = s.cluster.Owner(key)
		s.check(err)
	}
	commands := make([][]string, n)
	for i := range commands {
		element := fmt.Sprintf("e%0*d", size, i)
		commands[i] = map[string][]string{
			"list": {"RPUSH", key, element}, "set": {"SADD", key, element}, "zset": {"ZADD", key, "1", element},
			"hash": {"HSET", key, element, "v"}, "stream": {"XADD", key, "*", "f", element},
		}[kind]
	}
	s.check(node.Run(slices.Values(commands)))
}

// plan saves every node, and writes plan.sh from the dumps.
func (s *site) plan(args ...string) {
	s.Helper()
	if out, code := s.tryPlan(args...); code != 0 {
		s.Fatalf("rdblens plan %q: exit code %d\n%s", args, code, out)
	}
}

func (s *site) tryPlan(args ...string) (output string, code int) {
	s.Helper()
	args = append([]string{"plan", "-o", s.path("plan.sh"), "--pause", "0"}, args...)
	for i, node := range s.nodes {
		dump := s.path(fmt.Sprintf("node%d.rdb", i))
		s.check(node.Save(dump))
		args = append(args, dump)
	}
	var out strings.Builder
	code = cli.Run(s.Context(), args, &console.Env{Stdout: &out, Stderr: &out, Getenv: os.Getenv, Now: time.Now})
	return out.String(), code
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), s.shell[0], slices.Concat(s.shell[1:], []string{"plan.sh"}, args)...)
	cmd.Dir, cmd.Env = s.dir, slices.Concat(os.Environ(), s.env, []string{"REDIS_CLI=" + s.client})
	return cmd
}

// run runs plan.sh, and requires an exit code and a piece of output.
func (s *site) run(code int, output string, args ...string) {
	s.Helper()
	cmd := s.command(args...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		s.check(err)
	}
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), output) {
		s.Fatalf("got %v, want exit code %d and %q in:\n%s", cmd.ProcessState, code, output, out)
	}
}

// apply carries out plan.sh, and requires its counts.
func (s *site) apply(done, skipped, gone int) {
	s.Helper()
	s.run(0, fmt.Sprintf(" %d, skipped %d (no longer as selected), already gone %d\n", done, skipped, gone), "--apply")
}

// A keyspace maps each key's label to what it holds.
type keyspace map[string]value

type value struct {
	content string
	expiry  time.Time // zero with no TTL
}

// label tells apart the keys of one name in several databases.
func label(db int, name string) string {
	if db == 0 {
		return name
	}
	return fmt.Sprintf("db%d %s", db, name)
}

// keyspace reads every key of every node. It resets idle times.
func (s *site) keyspace() keyspace {
	s.Helper()
	keys := keyspace{}
	for _, node := range s.nodes {
		for line := range strings.Lines(node.Must(s, "INFO", "keyspace").Text) {
			var db int
			if _, err := fmt.Sscanf(line, "db%d:", &db); err != nil {
				continue
			}
			node.Must(s, "SELECT", strconv.Itoa(db))
			for _, name := range node.Must(s, "KEYS", "*").Strings() {
				keys[label(db, name)] = s.read(node, name)
			}
		}
		node.Must(s, "SELECT", "0")
	}
	return keys
}

func (s *site) read(node *testserver.Server, name string) (v value) {
	kind := node.Must(s, "TYPE", name).Text
	reader := map[string]string{"list": "LLEN", "set": "SCARD", "zset": "ZCARD", "hash": "HLEN", "stream": "XLEN"}[kind]
	v.content = fmt.Sprint(kind, node.Must(s, cmp.Or(reader, "GET"), name))
	if left := node.Must(s, "PTTL", name).Int; left >= 0 {
		v.expiry = time.Now().Add(time.Duration(left) * time.Millisecond)
	}
	return v
}

// changes are the labels of the keys that differ between two keyspaces.
type changes struct{ deleted, retimed, written []string }

// requireChanges requires that since before, these keys have changed and no others. It returns the keys as they are.
func (s *site) requireChanges(before keyspace, want changes) keyspace {
	s.Helper()
	var got changes
	after := s.keyspace()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if is, exists := after[name]; !exists {
			got.deleted = append(got.deleted, name)
		} else if is.expiry.Sub(before[name].expiry).Abs() > 5*time.Second {
			got.retimed = append(got.retimed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name].content != before[name].content {
			got.written = append(got.written, name)
		}
	}
	s.requireSame("deleted", got.deleted, want.deleted)
	s.requireSame("given another TTL", got.retimed, want.retimed)
	s.requireSame("written", got.written, want.written)
	return after
}

func (s *site) requireSame(what string, got, want []string) {
	s.Helper()
	if got, want := slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		s.Fatalf("%s:\n got %.60q\nwant %.60q", what, got, want)
	}
}

// calls counts how often the nodes have run a command.
func (s *site) calls(command string) (total int) {
	for _, node := range s.nodes {
		_, stats, _ := strings.Cut(node.Must(s, "INFO", "commandstats").Text, "cmdstat_"+command+":calls=")
		digits, _, _ := strings.Cut(stats, ",")
		n, _ := strconv.Atoi(digits) // none if it never ran
		total += n
	}
	return total
}

// setAll creates a string under each name, and returns the names.
func (s *site) setAll(names ...string) []string {
	for _, name := range names {
		s.do("SET", name, "v")
	}
	return names
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}
