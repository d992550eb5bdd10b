//go:build integration

package aof

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

var seed = flag.Uint64("seed", 1, "of the random writes")

func TestAReplayIsWhatAServerLoads(t *testing.T) {
	for i, name := range testserver.Names() {
		for j, preamble := range []string{"yes", "no"} {
			t.Run(name+"/preamble="+preamble, func(t *testing.T) {
				server := loggingServer(t, name, "--aof-use-rdb-preamble", preamble)
				w := &writer{Rand: rand.New(rand.NewPCG(*seed, uint64(2*i+j)))}
				writeAtRandom(server, w)
				rewrite(t, server)
				server.Must(t, "SELECT", "2")
				server.Must(t, "MOVE", "set:0", "0")
				server.Must(t, "FLUSHDB")
				writeAtRandom(server, w)
				compareWithLoad(t, server)
			})
		}
	}
}

func TestEntriesAtTheEdgesOfAListpack(t *testing.T) {
	for _, name := range []string{testserver.Redis62, testserver.Redis86, testserver.Redis88, testserver.Valkey90, testserver.Valkey91} {
		server := loggingServer(t, name)
		for _, length := range []int{63, 64, 125, 126, 4095, 4096, 16377, 16378, 16379, 2097146} {
			server.Must(t, "XADD", "stream", "*", "f", strings.Repeat("x", length), "g", "1")
		}
		compareWithLoad(t, server)
	}
}

func TestAConsumerWhoseOnlyEntryWasDeleted(t *testing.T) {
	for _, name := range []string{testserver.Redis62, testserver.Redis88} {
		server := loggingServer(t, name, "--aof-use-rdb-preamble", "no")
		for _, command := range []string{"XADD stream 1-1 f v", "XGROUP CREATE stream g 0", "XREADGROUP GROUP g c STREAMS stream >", "XDEL stream 1-1"} {
			server.Must(t, strings.Fields(command)...)
		}
		rewrite(t, server)
		compareWithLoad(t, server)
	}
}

func TestWideGeoSearchesMissWhatTheServerMisses(t *testing.T) {
	for _, name := range []string{testserver.Redis62, testserver.Redis88} {
		server, random := loggingServer(t, name), rand.New(rand.NewPCG(*seed, 0))
		for i := range 300 {
			server.Must(t, "GEOADD", "places", fmt.Sprint(random.IntN(360)-180), fmt.Sprint(random.IntN(170)-85), fmt.Sprint(i))
		}
		for i := range 300 {
			server.Must(t, "GEORADIUSBYMEMBER", "places", fmt.Sprint(i), fmt.Sprint(500+random.IntN(6000)), "km", "STORE", fmt.Sprint("circle", i))
			server.Must(t, "GEOSEARCHSTORE", fmt.Sprint("box", i), "places", "FROMMEMBER", fmt.Sprint(i), "BYBOX", fmt.Sprint(500+random.IntN(9000)), "3000", "km")
		}
		compareWithLoad(t, server)
	}
}

func TestAFlushedSlotLosesItsKeys(t *testing.T) {
	for name, flush := range map[string][]string{
		testserver.Redis88:  {"TRIMSLOTS", "RANGES", "1", "15000", "15999"},
		testserver.Valkey91: {"CLUSTER", "FLUSHSLOT", "15495"},
	} {
		server := testserver.NewCluster(t, name, 1, "--appendonly", "yes").Nodes[0]
		server.Must(t, "MSET", "{a}base", "1", "{a}changed", "1") // in slot 15495
		server.Must(t, "SET", "b", "1")
		rewrite(t, server)
		server.Must(t, "INCR", "{a}changed")
		if name == testserver.Redis88 { // which trims only slots that are not its own
			server.Must(t, "CLUSTER", "DELSLOTSRANGE", "15000", "15999")
		}
		server.Must(t, flush...)
		if got := replayed(t, logOf(t, copyOfFolder(t, server))); got != "0 b=1" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// neverLogged are the writes that a server turns into others, since they block, depend on chance or on the machine, or
// are shorthand. TestAReplayIsWhatAServerLoads would fail if one were in a log. The last three are a module's.
var neverLogged = strings.Fields(`BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN DELEX DELIFEQ GEOADD GETEX HGETEX
	HINCRBYFLOAT INCRBYFLOAT INCREX LMPOP MIGRATE SPOP XAUTOCLAIM XREADGROUP ZMPOP VADD VREM VSETATTR`)

func TestEveryWriteCommandHasARule(t *testing.T) {
	for _, name := range testserver.Names() {
		for _, command := range testserver.New(t, name, testserver.Options{}).Must(t, "COMMAND").Array {
			forms := []testserver.Reply{command}
			if len(command.Array) > 9 {
				forms = append(forms, command.Array[9].Array...)
			}
			for _, form := range forms {
				word, _, _ := strings.Cut(strings.ToUpper(form.Array[0].Text), "|")
				r, least := ruleOf([]string{word}), max(form.Array[1].Int, -form.Array[1].Int)
				switch {
				case !slices.Contains(form.Array[2].Strings(), "write") || slices.Contains(neverLogged, word):
				case !r.isSupported():
					t.Errorf("%s: %s has no rule", name, word)
				case !r.fits(make([]string, least)) && word != "XGROUP": // its HELP writes nothing
					t.Errorf("%s: %s has the arity %d, and its rule %d", name, word, form.Array[1].Int, r.arity)
				}
			}
		}
	}
}

func loggingServer(t *testing.T, name string, config ...string) *testserver.Server {
	t.Helper()
	return testserver.New(t, name, testserver.Options{Config: append(config, "--appendonly", "yes", "--appendfsync", "no", "--auto-aof-rewrite-percentage", "0")})
}

func writeAtRandom(server *testserver.Server, w *writer) {
	for round := range 30 {
		var commands [][]string
		for range 200 {
			commands = append(commands, w.command())
		}
		library := fmt.Sprintf("#!lua name=lib\nredis.register_function('f', function() return %d end)", w.IntN(100))
		_, _ = server.Pipeline(append(commands, // many are refused
			[]string{"MULTI"}, []string{"INCR", "count:0"}, []string{"RPUSH", "list:0", "1"}, []string{"EXEC"},
			[]string{"EVAL", "redis.call('INCR', KEYS[1]) redis.call('SADD', KEYS[2], redis.call('GET', KEYS[1]))", "2", "count:1", "set:1"},
			[]string{"FUNCTION", "LOAD", "REPLACE", library})...)
		name := w.placeholder("<pair>")
		if payload, err := server.Do("DUMP", name[0]); err == nil && !payload.Nil {
			_, _ = server.Do("RESTORE", name[1], []string{"0", "4000000000000"}[round%2], payload.Text, "REPLACE", "ABSTTL")
		}
	}
}

func rewrite(t *testing.T, server *testserver.Server) {
	t.Helper()
	server.Must(t, "BGREWRITEAOF")
	for info := ""; !strings.Contains(info, "aof_rewrite_in_progress:0\r\naof_rewrite_scheduled:0"); time.Sleep(10 * time.Millisecond) {
		info = server.Must(t, "INFO", "persistence").Text
	}
}

func copyOfFolder(t *testing.T, server *testserver.Server) string {
	t.Helper()
	server.Must(t, "PING") // the log is written before a reply
	folder := t.TempDir()
	names, _ := filepath.Glob(filepath.Join(server.Dir, "appendonlydir", "*"))
	for _, name := range append(names, filepath.Join(server.Dir, "appendonly.aof")) {
		if content, err := os.ReadFile(name); err == nil {
			path := filepath.Join(folder, strings.TrimPrefix(name, server.Dir))
			check(t, os.MkdirAll(filepath.Dir(path), 0o700))
			check(t, os.WriteFile(path, content, 0o600))
		}
	}
	return folder
}

func logOf(t *testing.T, folder string) *Log {
	t.Helper()
	sources, _, err := input.Search{}.Find(folder)
	check(t, err)
	var files []File
	for _, source := range append(sources[:1:1], sources[0].Increments...) {
		content, err := os.ReadFile(source.Path)
		check(t, err)
		files = append(files, fileOf(source.Path, string(content)))
	}
	log, err := Open(t.Context(), files, Options{Manifest: sources[0].Manifest, Now: time.Now()})
	check(t, err)
	return log
}

// compareWithLoad also replays with limits so small that it needs many partitions and segments.
func compareWithLoad(t *testing.T, server *testserver.Server) {
	t.Helper()
	folder := copyOfFolder(t, server)
	log := logOf(t, folder)
	want := stateOf(t, testserver.New(t, server.Name, testserver.Options{Config: []string{"--appendonly", "yes", "--dir", folder}}))
	for _, limits := range []limits{log.limits, {partitionBytes: 64 << 10, joinedKeys: 100, valueBytes: 1 << 30}} {
		log.limits = limits
		dump, err := log.Dump(t.Context())
		check(t, err)
		content, err := io.ReadAll(dump)
		check(t, err)
		check(t, dump.Close())
		path := filepath.Join(t.TempDir(), "dump.rdb")
		check(t, os.WriteFile(path, content, 0o600))
		got := stateOf(t, testserver.New(t, server.Name, testserver.Options{Load: path, Config: []string{"--sanitize-dump-payload", "yes"}}))
		both := maps.Clone(got)
		maps.Copy(both, want)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			if a, b := got[key], want[key]; a != b {
				for len(a) > 60 && len(b) > 60 && a[:61] == b[:61] {
					a, b = a[1:], b[1:]
				}
				t.Errorf("%v: %s:\n got %.200q\nwant %.200q", limits, key, a, b)
			}
		}
	}
}

// stateOf returns all that a client can see of each key.
func stateOf(t *testing.T, server *testserver.Server) map[string]string {
	t.Helper()
	state := map[string]string{}
	if libraries, err := server.Do("FUNCTION", "LIST", "WITHCODE"); err == nil {
		state["functions"] = flatten(libraries)
	}
	for db := range 3 {
		server.Must(t, "SELECT", strconv.Itoa(db))
		for _, key := range server.Must(t, "KEYS", "*").Strings() {
			kind := server.Must(t, "TYPE", key).Text
			expiry, err := server.Do("PEXPIRETIME", key)
			if err != nil { // Redis 6
				expiry.Int = min(server.Must(t, "TTL", key).Int, 1)
			}
			state[fmt.Sprint(db, " ", key)] = fmt.Sprint(kind, " ", expiry.Int, " ", valueIn(t, server, key, kind))
		}
	}
	return state
}

func valueIn(t *testing.T, server *testserver.Server, key, kind string) string {
	t.Helper()
	switch kind {
	case "string":
		return server.Must(t, "GET", key).Text
	case "list":
		return flatten(server.Must(t, "LRANGE", key, "0", "-1"))
	case "set":
		return flatten(server.Must(t, "SORT", key, "ALPHA"))
	case "stream":
		return flatten(server.Must(t, "XINFO", "STREAM", key, "FULL", "COUNT", "0"))
	case "array":
		return flatten(server.Must(t, "ARSCAN", key, "0", "1000000")) + flatten(server.Must(t, "ARNEXT", key))
	}
	var pairs []string
	if kind == "zset" {
		for pair := range slices.Chunk(server.Must(t, "ZRANGE", key, "0", "-1", "WITHSCORES").Strings(), 2) {
			score, _ := strconv.ParseFloat(pair[1], 64)
			if key == "distances" { // the last digit of a sine depends on the library
				score = float64(float32(score))
			}
			pairs = append(pairs, fmt.Sprint(pair[0], " ", score+0))
		}
		return fmt.Sprint(pairs)
	}
	for pair := range slices.Chunk(server.Must(t, "HGETALL", key).Strings(), 2) {
		expiry, _ := server.Do("HPEXPIRETIME", key, "FIELDS", "1", pair[0]) // an older server has none
		pairs = append(pairs, fmt.Sprint(pair, flatten(expiry)))
	}
	slices.Sort(pairs)
	return fmt.Sprint(pairs)
}

// flatten leaves out what a server takes from the time of its load, and how it indexes a stream.
func flatten(reply testserver.Reply) string {
	words := []string{reply.Text, strconv.FormatInt(reply.Int, 10)}
	for i, item := range reply.Array {
		if i == 0 || !slices.Contains([]string{"seen-time", "active-time", "radix-tree-keys", "radix-tree-nodes"}, reply.Array[i-1].Text) {
			words = append(words, flatten(item))
		}
	}
	return strings.TrimSuffix(strings.TrimSpace(strings.Join(words, " ")), " 0")
}
