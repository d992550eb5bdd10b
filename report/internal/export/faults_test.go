//go:build integration

package export_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// withoutParts returns the server's keys without the parts that a load has left to expire.
func withoutParts(t *testing.T, s *testserver.Server) state {
	t.Helper()
	keys := stateOf(t, s)
	maps.DeleteFunc(keys, func(id keyID, _ string) bool {
		return strings.HasPrefix(id.name, "rdblens:tmp:") && s.Must(t, "TTL", id.name).Int > 0
	})
	return keys
}

// transactions cuts commands into what a server runs at one go.
func transactions(t *testing.T, commands string) (all [][][]string) {
	t.Helper()
	open := false
	for _, command := range splitCommands(t, commands) {
		if !open {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], command)
		open = command[0] == "MULTI" || open && command[0] != "EXEC"
	}
	return all
}

// A server that is short of memory refuses a step, or evicts a part, and then takes the rest.
func TestAValueWithALostStepIsDiscarded(t *testing.T) {
	_, path := saved(t, testserver.Redis74, numbered("RPUSH list", "item#", 3500))
	target := testserver.New(t, testserver.Redis74, testserver.Options{})
	target.Must(t, "SET", "list", "live")
	live := stateOf(t, target)
	commands := splitCommands(t, export(t, "resp", "--replace", path))
	tried := 0
	for i, command := range commands {
		if command[0] != "PEXPIRE" {
			continue
		}
		refused := slices.Concat(commands[:i], [][]string{words("CONFIG SET")}, commands[i:]) // too few words fail the transaction
		evicted := slices.Concat(commands[:i+2], [][]string{{"DEL", command[1]}}, commands[i+2:])
		for _, load := range [][][]string{refused, evicted} {
			if output, err := pipe(target, joinCommands(load...)); err == nil {
				t.Errorf("redis-cli saw no error:\n%s", output)
			}
			if got := withoutParts(t, target); !maps.Equal(got, live) {
				t.Errorf("got %.200v", got)
			}
			for _, name := range target.Must(t, "KEYS", "rdblens:tmp:*").Strings() {
				target.Must(t, "DEL", name)
			}
			tried++
		}
	}
	if tried != 8 {
		t.Errorf("tried %d loads", tried)
	}
}

// Loads of the same file and of another backup take turns at random, are cut short, and lose steps.
func TestLoadsNeverSpoilEachOther(t *testing.T) {
	var loads [][][][]string
	var backups []state
	for _, item := range []string{"old#", "new#"} {
		source, path := saved(t, testserver.Redis74, numbered("RPUSH jobs", "first#", 1000), numbered("RPUSH jobs", item, 3500),
			[]string{"SET", "blob", strings.Repeat(item, 200_000)})
		load := transactions(t, export(t, "resp", "--replace", path))
		loads, backups = append(loads, load, load), append(backups, stateOf(t, source))
	}
	target := testserver.New(t, testserver.Redis74, testserver.Options{})
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 30 {
		target.Must(t, "DEL", "jobs", "blob") // the parts of earlier rounds stay
		isFaulty := round%2 == 0
		var commands [][]string
		for left := slices.Clone(loads); len(left) > 0; {
			i := random.IntN(len(left))
			if !isFaulty || random.IntN(8) > 0 {
				commands = append(commands, left[i][0]...)
			}
			if left[i] = left[i][1:]; len(left[i]) == 0 || isFaulty && random.IntN(12) == 0 {
				left = slices.Delete(left, i, i+1)
			}
		}
		_, _ = pipe(target, joinCommands(commands...)) // a load that finds its part taken shows an error
		got := withoutParts(t, target)
		for id, value := range got {
			if value != backups[0][id] && value != backups[1][id] {
				t.Fatalf("round %d: %q is %.100s, of length %d", round, id.name, value, len(value))
			}
		}
		if !isFaulty && len(got) != 2 {
			t.Fatalf("round %d: whole loads restored %d keys", round, len(got))
		}
	}
}

func TestAStringThatIsTooLongIsRefusedWhole(t *testing.T) {
	const limit = 2_000_000
	source, path := saved(t, testserver.Redis74, []string{"SET", "fits", strings.Repeat("x", limit)},
		[]string{"SET", "one over", strings.Repeat("x", limit+1)}, []string{"SET", "far over", strings.Repeat("x", 3_000_000)})
	for _, release := range []string{testserver.DebianRedis60, testserver.Redis62, testserver.Redis88, testserver.Valkey91} {
		target := testserver.New(t, release, testserver.Options{Config: []string{"--proto-max-bulk-len", strconv.Itoa(limit)}})
		target.Must(t, "MSET", "one over", "good", "far over", "good")
		want := stateOf(t, target)
		want[keyID{0, "fits"}] = stateOf(t, source)[keyID{0, "fits"}]
		if output, _ := pipe(target, export(t, "resp", "--replace", path)); !strings.Contains(output, "errors: 2,") {
			t.Errorf("%s: redis-cli said:\n%s", release, output)
		}
		requireState(t, target, want)
	}
}

func TestAKeyNeverLandsInAnotherDatabase(t *testing.T) {
	_, path := saved(t, testserver.Redis74, words("SET config production"), words("SELECT 3"), words("SET config staging"), words("SET only-3 x"),
		words("RPUSH short a"), numbered("RPUSH long", "item#", 2500))
	for why, target := range map[string]*testserver.Server{
		"one database": testserver.New(t, testserver.Redis62, testserver.Options{Config: []string{"--databases", "1"}}),
		"a cluster":    testserver.NewCluster(t, testserver.Valkey91, 1).Nodes[0],
		"an ACL":       testserver.New(t, testserver.Redis88, testserver.Options{Config: words("--user default on nopass ~* +@all -select +select|0")}),
	} {
		target.Must(t, "SET", "long", "live")
		for _, flags := range [][]string{{path}, {"--replace", path}} {
			if output, err := pipe(target, export(t, "resp", flags...)); err == nil {
				t.Errorf("%s: redis-cli saw no error:\n%s", why, output)
			}
			want := state{{0, "config"}: `string -1 ["production"]`, {0, "long"}: `string -1 ["live"]`}
			if got := withoutParts(t, target); !maps.Equal(got, want) {
				t.Errorf("%s: got %.200v", why, got)
			}
		}
	}
}

func TestAClusterWithDatabasesTakesEachKeyInItsOwn(t *testing.T) {
	source, path := saved(t, testserver.Redis74, words("SET config production"), words("SELECT 3"), words("SET config staging"),
		numbered("RPUSH long", "item#", 2500))
	target := testserver.NewCluster(t, testserver.Valkey91, 1, "--cluster-databases", "16").Nodes[0]
	mustPipe(t, target, export(t, "resp", "--replace", path))
	requireState(t, target, stateOf(t, source))
}
