//go:build integration

package export_test

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

const farFuture = "4102444800000"

func words(line string) []string { return strings.Fields(line) }

// numbered returns a command that ends with the words of format, for each number below n.
func numbered(start, format string, n int) []string {
	command := words(start)
	for i := range n {
		command = append(command, words(strings.ReplaceAll(format, "#", strconv.Itoa(i)))...)
	}
	return command
}

// everyType returns commands that every release takes. Each type comes small, and large enough for several steps.
func everyType() [][]string {
	random := rand.New(rand.NewPCG(1, 2))
	scores := words("ZADD scores inf a -inf b 0 c -0 d 5e-324 e 1.7976931348623157e308 f 9007199254740993 g 0.1 h")
	for i := range 3000 {
		if score := math.Float64frombits(random.Uint64()); !math.IsNaN(score) {
			scores = append(scores, strconv.FormatFloat(score, 'g', -1, 64), strconv.Itoa(i))
		}
	}
	commands := [][]string{
		words("SET plain text"), words("SET number -12"), {"SET", "", ""}, {"SET", "\xff\r\n\x00{}}", "\r\n$3\r\n\xfe"},
		{"SET", "long", strings.Repeat("0123456789", 60_000)}, words("SET {tag}expiring 1"),
		words("RPUSH list a 1 a"), numbered("RPUSH long-list", "item#", 2500), {"RPUSH", "wide-list", "a", strings.Repeat("w", 3<<20), ""},
		words("SADD set 1 2 3"), numbered("SADD long-set", "member#", 2500),
		words("HSET hash a 1 b 2"), numbered("HSET long-hash", "field# value#", 2500),
		words("ZADD zset 1.5 a 2 b"), scores,
		words("XGROUP CREATE empty-stream g 5-5 MKSTREAM"), words("XADD emptied 7-1 a b"), words("XDEL emptied 7-1"),
	}
	for i := range 1500 {
		commands = append(commands, words(fmt.Sprintf("XADD stream %d-%d a %d a b", i/2+1, i%2, i)))
	}
	for _, line := range []string{
		"XDEL stream 2-0 750-1", "XGROUP CREATE stream workers 0", "XGROUP CREATE stream unread $", "XGROUP CREATECONSUMER stream workers idle",
		"XREADGROUP GROUP workers bob COUNT 700 STREAMS stream >", "XREADGROUP GROUP workers alice COUNT 600 STREAMS stream >",
		"XACK stream workers 3-0", "XCLAIM stream workers alice 0 1-0 5-1 TIME 1700000000000 RETRYCOUNT 7",
		"PEXPIREAT {tag}expiring " + farFuture, "PEXPIREAT long-set " + farFuture, "PEXPIREAT list " + farFuture,
		"SELECT 9", "SET plain other", "SELECT 0",
	} {
		commands = append(commands, words(line))
	}
	return commands
}

func fieldTTLs() [][]string {
	return [][]string{
		words("HPEXPIREAT hash " + farFuture + " FIELDS 1 a"),
		numbered("HPEXPIREAT long-hash 4102444800123 FIELDS 2000", "field#", 2000),
	}
}

// saved runs commands on a new server, and returns it with its dump.
func saved(t *testing.T, release string, commands ...[]string) (*testserver.Server, string) {
	t.Helper()
	s := testserver.New(t, release, testserver.Options{})
	check(t, s.Run(slices.Values(commands)))
	path := filepath.Join(t.TempDir(), "backup.rdb")
	check(t, s.Save(path))
	return s, path
}

func TestCommandsMoveKeysBetweenReleases(t *testing.T) {
	for _, move := range []struct {
		from, to  string
		fieldTTLs bool
	}{
		{testserver.Redis74, testserver.Valkey91, true},
		{testserver.Valkey90, testserver.Redis86, true},
		{testserver.Redis88, testserver.Redis74, true},
		{testserver.Redis62, testserver.Redis88, false},
		{testserver.Valkey91, testserver.Redis70, false},
	} {
		t.Run(move.from+" to "+move.to, func(t *testing.T) {
			commands := everyType()
			if move.fieldTTLs {
				commands = append(commands, fieldTTLs()...)
			}
			source, path := saved(t, move.from, commands...)
			target := testserver.New(t, move.to, testserver.Options{})
			mustPipe(t, target, export(t, "resp", path))
			requireState(t, target, stateOf(t, source))
		})
	}
}

func TestAnOldServerLacksOnlyAStreamsCounters(t *testing.T) {
	source, path := saved(t, testserver.Redis74, everyType()...)
	for _, release := range []string{testserver.Redis62, testserver.DebianRedis60} {
		if release == testserver.DebianRedis60 { // no command of it creates a consumer with nothing pending
			source.Must(t, "XGROUP", "DELCONSUMER", "stream", "workers", "idle")
		}
		target := testserver.New(t, release, testserver.Options{})
		output, _ := pipe(target, export(t, "resp", path))
		if !strings.Contains(output, "errors: 2,") || strings.Count(output, "'xsetid'") != 2 {
			t.Errorf("%s: redis-cli said:\n%s", release, output)
		}
		requireState(t, target, stateOf(t, source))
	}
}

func TestTheNewestTypesAndStreamCounters(t *testing.T) {
	commands := append(everyType(), words("XNACK stream workers FAIL IDS 2 4-0 9-1"), words("VADD vectors VALUES 3 1 2 3 e1"),
		words("PEXPIREAT vectors "+farFuture), words("ARINSERT ring a b"), words("ARSET sparse 18446744073709551610 -12 3.5 1.0 text"),
		numbered("ARSET long-array 5", "item#", 2500))
	source, path := saved(t, testserver.Redis88, commands...)
	stdout, stderr, _ := run(t, "export", "-f", "resp", path)
	for _, warning := range []string{"RESTORE carries 1 key", "2 pending messages that XNACK", "over 1 MiB for 1 key"} {
		if !strings.Contains(stderr, warning) {
			t.Errorf("no warning has %q:\n%s", warning, stderr)
		}
	}
	target := testserver.New(t, testserver.Redis88, testserver.Options{})
	mustPipe(t, target, stdout)
	requireState(t, target, stateOf(t, source))
	counters := func(s *testserver.Server) string {
		stream := fieldsOf(s.Must(t, "XINFO", "STREAM", "stream"))
		return fmt.Sprint(stream["entries-added"], stream["max-deleted-entry-id"], s.Must(t, "XINFO", "GROUPS", "stream"))
	}
	if got, want := counters(target), counters(source); got != want {
		t.Errorf("the counters are\n%s, want\n%s", got, want)
	}
	if got := decodeLines(t, export(t, "jsonl", path))[keyID{0, "vectors"}].DumpBase64; len(got) == 0 {
		t.Error("jsonl has no payload for the vector set")
	} else {
		target.Must(t, "RESTORE", "from-json", "0", string(got))
	}
}

func TestLiveKeysStayUnlessReplaced(t *testing.T) {
	source, path := saved(t, testserver.Redis74, append(everyType(), fieldTTLs()...)...)
	backup := stateOf(t, source)
	target := testserver.New(t, testserver.Redis74, testserver.Options{})
	for id := range backup {
		target.Must(t, "SELECT", strconv.Itoa(id.db))
		target.Must(t, "RPUSH", id.name, "written since")
	}
	live := stateOf(t, target)
	mustPipe(t, target, export(t, "resp", path))
	requireState(t, target, live)

	mustPipe(t, target, export(t, "resp", "--replace", path))
	requireState(t, target, backup)

	mustPipe(t, target, export(t, "resp", "--db", "0", "--add-prefix", "old:", "--to-db", "2", path))
	both := maps.Clone(backup)
	for id, value := range backup {
		if id.db == 0 {
			both[keyID{2, "old:" + id.name}] = value
		}
	}
	requireState(t, target, both)
}

func TestExpiredKeysAndFields(t *testing.T) {
	const past = "\x01\x00\x00\x00\x00\x00\x00\x00"
	const none = "\xff\xff\xff\xff\xff\xff\xff\xff"
	path := tempFile(t, dumpOf("VALKEY080", "\xfc"+past+"\x00"+str("gone")+str("v"),
		"\x16"+str("half")+"\x02"+str("a")+str("1")+past+str("b")+str("2")+none, "\x16"+str("all")+"\x01"+str("a")+str("1")+past))
	target := testserver.New(t, testserver.Redis72, testserver.Options{})
	stdout, stderr, _ := run(t, "export", "-f", "resp", path)
	if !strings.Contains(stderr, "2 expired keys") || !strings.Contains(stderr, "2 expired hash fields") {
		t.Errorf("the warnings are:\n%s", stderr)
	}
	mustPipe(t, target, stdout)
	requireState(t, target, state{{0, "half"}: `hash -1 ["b=2"]`})
	mustPipe(t, target, export(t, "resp", "--persist", "--replace", path))
	requireState(t, target, state{{0, "gone"}: `string -1 ["v"]`, {0, "half"}: `hash -1 ["a=1" "b=2"]`, {0, "all"}: `hash -1 ["a=1"]`})
}

// Fields can also expire between the export and the load.
func TestAHashOutlivesItsFirstFields(t *testing.T) {
	_, path := saved(t, testserver.Redis74, words("CONFIG SET hash-max-listpack-entries 5000"), numbered("HSET h", "f# v", 1501),
		numbered("HPEXPIREAT h "+farFuture+" FIELDS 1500", "f#", 1500))
	target := testserver.New(t, testserver.Redis74, testserver.Options{})
	mustPipe(t, target, strings.ReplaceAll(export(t, "resp", path), farFuture, "1000000000000"))
	requireState(t, target, state{{0, "h"}: `hash -1 ["f1500=v"]`})
}

// send writes commands to a connection of their own, and returns once the server has dealt with them all.
func send(t *testing.T, s *testserver.Server, commands string) {
	t.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: s.Socket})
	check(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, commands)
	check(t, err)
	check(t, conn.CloseWrite())
	_, err = io.Copy(io.Discard, conn)
	check(t, err)
}

func TestALoadThatIsCutShortLeavesNothingWrong(t *testing.T) {
	source, path := saved(t, testserver.Redis74, append(everyType(), fieldTTLs()...)...)
	want, commands := stateOf(t, source), export(t, "resp", "--exclude", "wide-list", path)
	delete(want, keyID{0, "wide-list"})
	target := testserver.New(t, testserver.Redis74, testserver.Options{})
	random, temporaries := rand.New(rand.NewPCG(3, 4)), 0
	for range 25 {
		target.Must(t, "FLUSHALL")
		send(t, target, commands[:random.IntN(len(commands))])
		for id, value := range stateOf(t, target) {
			if !strings.HasPrefix(id.name, "rdblens:tmp:") {
				if value != want[id] {
					t.Fatalf("%q is %.200s", id.name, value)
				}
				continue
			}
			temporaries++
			if ttl := target.Must(t, "TTL", id.name).Int; ttl <= 0 || ttl > 600 {
				t.Fatalf("%q has the TTL %d", id.name, ttl)
			}
		}
	}
	if temporaries == 0 {
		t.Error("no cut fell inside a large value")
	}
	mustPipe(t, target, commands)
	got := stateOf(t, target)
	maps.DeleteFunc(got, func(id keyID, _ string) bool { return strings.HasPrefix(id.name, "rdblens:tmp:") })
	if !maps.Equal(got, want) {
		t.Error("a second load does not finish the first")
	}
}

// splitCommands returns the words of each command.
func splitCommands(t *testing.T, text string) (commands [][]string) {
	t.Helper()
	in := bufio.NewReader(strings.NewReader(text))
	for count := 0; ; {
		if _, err := fmt.Fscanf(in, "*%d\r\n", &count); err != nil {
			return commands
		}
		command := make([]string, count)
		for i := range command {
			var size int
			_, err := fmt.Fscanf(in, "$%d\r\n", &size)
			check(t, err)
			word := make([]byte, size+2)
			_, err = io.ReadFull(in, word)
			check(t, err)
			command[i] = string(word[:size])
		}
		commands = append(commands, command)
	}
}

func joinCommands(commands ...[]string) string {
	var text strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&text, "*%d\r\n", len(command))
		for _, word := range command {
			fmt.Fprintf(&text, "$%d\r\n%s\r\n", len(word), word)
		}
	}
	return text.String()
}

func TestNoCommandIsLarge(t *testing.T) {
	_, path := saved(t, testserver.Redis74, everyType()...)
	for _, command := range splitCommands(t, export(t, "resp", "--exclude", "wide-list", path)) {
		if size := len(joinCommands(command)); len(command) > 2002 || size > 300<<10 {
			t.Errorf("%s has %d words and %d bytes", command[0], len(command), size)
		}
	}
}

func TestServersLoadExportedDumps(t *testing.T) {
	for _, release := range []string{testserver.Redis62, testserver.Redis74, testserver.Redis88, testserver.Valkey91} {
		t.Run(release, func(t *testing.T) {
			commands := everyType()
			if release != testserver.Redis62 {
				commands = append(commands, []string{"FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('f', function() return 7 end)"})
			}
			source, path := saved(t, release, commands...)
			long, others := tempFile(t, export(t, "rdb", "--functions", "--match", "long*", path)), tempFile(t, export(t, "rdb", "--exclude", "long*", path))
			merged := tempFile(t, export(t, "rdb", others, long))
			if output, err := exec.Command(source.Programs.CheckRDB, merged).CombinedOutput(); err != nil || !strings.Contains(string(output), "Checksum OK") {
				t.Errorf("redis-check-rdb: %v\n%s", err, output)
			}
			target := testserver.New(t, release, testserver.Options{Load: merged})
			requireState(t, target, stateOf(t, source))
			if release != testserver.Redis62 && target.Must(t, "FCALL", "f", "0").Int != 7 {
				t.Error("the function is gone")
			}
		})
	}
}
