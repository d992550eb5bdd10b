//go:build integration

package compare_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/cli"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

var debuggable = testserver.Options{Config: []string{"--enable-debug-command", "yes"}}

// unpacked makes a server store even the smallest collection as a table.
var unpacked = testserver.Options{Config: []string{
	"--hash-max-ziplist-entries", "0", "--zset-max-ziplist-entries", "0", "--set-max-intset-entries", "0", "--set-max-listpack-entries", "0",
	"--list-max-ziplist-size", "1", "--stream-node-max-entries", "1", "--rdbcompression", "no", "--enable-debug-command", "yes",
}}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, server *testserver.Server) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump.rdb")
	check(t, server.Save(path))
	return path
}

func describe(d report.Difference) string {
	if d.Status == report.StatusChanged {
		return strings.Trim(fmt.Sprint(d.Changes), "[]")
	}
	return string(d.Status)
}

// diffKeys returns the summary, and what the listing says of each key.
func diffKeys(t *testing.T, args ...string) (d report.KeyDiff, listed map[string]string) {
	t.Helper()
	var stdout, stderr strings.Builder
	path := filepath.Join(t.TempDir(), "summary.json")
	code := cli.Run(t.Context(), append([]string{"diff", "--keys", "-f", "jsonl", "-o", path}, args...),
		&console.Env{Stdout: &stdout, Stderr: &stderr, Getenv: os.Getenv, Now: time.Now})
	listed = map[string]string{}
	for line := range strings.Lines(stdout.String()) {
		var k report.KeyDifference
		check(t, json.Unmarshal([]byte(line), &k))
		listed[string(k.Name())] = describe(k.Difference)
	}
	if code != min(len(listed), 1) {
		t.Fatalf("exit code %d with %d differences\n%s", code, len(listed), &stderr)
	}
	summary, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(summary, &d))
	return d, listed
}

func requireListed(t *testing.T, got, want map[string]string) {
	t.Helper()
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))))) {
		if got[key] != want[key] {
			t.Errorf("%q: got %q, want %q", key, got[key], want[key])
		}
	}
}

// randomWrites draws from so few words that two draws often give the same value, or nearly the same.
func randomWrites(random *rand.Rand, key string, typ int) (commands [][]string) {
	words := [][]string{{"", "1"}, {"a", "aa"}, {"7", "07"}, {"-5", strings.Repeat("long ", 30)}}[len(key)%4]
	word := func() string { return words[random.IntN(len(words))] }
	for i := range random.IntN(4) {
		commands = append(commands, [][]string{
			{"APPEND", key, word()}, {"RPUSH", key, word()}, {"SADD", key, word()}, {"HSET", key, word(), word()},
			{"ZADD", key, []string{"1", "1.0000000000000002"}[random.IntN(2)], word()},
			{"XADD", key, strconv.Itoa(i+1) + "-1", word(), "v", "f", word()},
		}[typ])
	}
	return commands
}

func TestDiffKeysAgreesWithDigestValue(t *testing.T) {
	t.Parallel()
	const keys, types = 3000, 6
	random := rand.New(rand.NewPCG(1, 2))
	sides := []*testserver.Server{testserver.New(t, testserver.Redis62, testserver.Options{}), testserver.New(t, testserver.Valkey91, unpacked)}
	judge := testserver.New(t, testserver.Redis74, debuggable)
	var names []string
	for i := range keys {
		names = append(names, "key\xff"+strings.Repeat(":", i/types%4)+strconv.Itoa(10_000+i))
	}
	var digests [2][]string
	for side, server := range sides {
		var commands [][]string
		for i, name := range names {
			commands = append(commands, randomWrites(random, name, i%types)...)
		}
		check(t, server.Run(slices.Values(commands)))
		judge.Must(t, "FLUSHALL")
		check(t, judge.Run(slices.Values(commands)))
		digests[side] = judge.Must(t, append([]string{"DEBUG", "DIGEST-VALUE"}, names...)...).Strings()
	}
	want, same, missing := map[string]string{}, int64(0), strings.Repeat("0", 40)
	for i, name := range names {
		switch before, after := digests[0][i], digests[1][i]; {
		case before == missing && after == missing:
		case before == after:
			same++
		case before == missing:
			want[name] = "added"
		case after == missing:
			want[name] = "removed"
		default:
			want[name] = "value"
		}
	}
	d, listed := diffKeys(t, save(t, sides[0]), save(t, sides[1]))
	requireListed(t, listed, want)
	if d.Totals.Same != same || same < keys/20 || d.Totals.Differences() != int64(len(want)) {
		t.Errorf("the totals are %+v, want %d the same and %d not", d.Totals, same, len(want))
	}
}

// run sends commands that are apart by semicolons. In them K is the key, and T a far time to which digits can be added.
func run(t *testing.T, server *testserver.Server, key, commands string) {
	t.Helper()
	for command := range strings.SplitSeq(commands, ";") {
		words := strings.Fields(command)
		for i, word := range words {
			if digits, isTime := strings.CutPrefix(word, "T+"); isTime {
				words[i] = "410244480" + digits
			} else if word == "K" {
				words[i] = key
			}
		}
		if len(words) > 0 {
			server.Must(t, words...)
		}
	}
}

func TestDiffKeysCountsWhatAClientCanSee(t *testing.T) {
	t.Parallel()
	const (
		stream = "XADD K 1-1 f a; XADD K 2-1 f b; XGROUP CREATE K g 0; XREADGROUP GROUP g ann STREAMS K >;"
		hash   = "HSET K a 1 b 2;"
	)
	cases := map[string]struct{ before, after, want string }{
		"type":              {"SADD K a", "RPUSH K a", "type"},
		"value and ttl":     {"SET K a", "SET K b PXAT T+0000", "value ttl"},
		"ttl within":        {"SET K a PXAT T+0000", "SET K a PXAT T+2000", ""},
		"ttl beyond":        {"SET K a PXAT T+2001", "SET K a PXAT T+0000", "ttl"},
		"expired":           {"SET K a PX 1", "", ""},
		"expired in both":   {"SET K a PX 1", "SET K b PX 1", ""},
		"expired, set anew": {"SET K a PX 1", "SET K a", "added"},
		"field within":      {hash + "HPEXPIREAT K T+0000 FIELDS 1 a", hash + "HPEXPIREAT K T+1999 FIELDS 1 a", ""},
		"field beyond":      {hash + "HPEXPIREAT K T+0000 FIELDS 1 a", hash + "HPEXPIREAT K T+5000 FIELDS 1 a", "ttl"},
		"field persists":    {hash + "HPEXPIREAT K T+0000 FIELDS 1 a", hash, "ttl"},
		"other field":       {hash + "HPEXPIREAT K T+0000 FIELDS 1 a", hash + "HPEXPIREAT K T+0000 FIELDS 1 b", "ttl"},
		"field removed":     {hash + "HPEXPIREAT K T+0000 FIELDS 1 a", "HSET K b 2", "value"},
		"field expired":     {hash + "HPEXPIRE K 50 FIELDS 1 a", "HSET K b 2", ""},
		"all fields":        {hash + "HPEXPIRE K 50 FIELDS 2 a b", "", ""},
		"values swapped":    {hash, "HSET K a 2 b 1", "value"},
		"fields reordered":  {"XADD K 1-1 a 1 b 2", "XADD K 1-1 b 2 a 1", "value"},
		"entry deleted":     {"XADD K 1-1 f a; XADD K 2-1 f b; XDEL K 1-1", "XADD K 2-1 f b", ""},
		"last ID":           {"XADD K 1-1 f a", "XADD K 1-1 f a; XSETID K 9-9", "value"},
		"empty stream":      {"XGROUP CREATE K g 0 MKSTREAM", "", "removed"},
		"delivered again":   {stream, stream + "XCLAIM K g ann 0 1-1 RETRYCOUNT 9; XGROUP CREATECONSUMER K g idle", ""},
		"acknowledged":      {stream, stream + "XACK K g 1-1", "value"},
		"claimed":           {stream, stream + "XCLAIM K g bo 0 1-1", "value"},
		"group moved":       {stream, stream + "XGROUP SETID K g 0", "value"},
		"group added":       {stream, stream + "XGROUP CREATE K h 0", "value"},
	}
	before, after := testserver.New(t, testserver.Redis88, debuggable), testserver.New(t, testserver.Valkey91, unpacked)
	before.Must(t, "DEBUG", "SET-ACTIVE-EXPIRE", "0")
	after.Must(t, "DEBUG", "SET-ACTIVE-EXPIRE", "0")
	want := map[string]string{}
	for key, c := range cases {
		run(t, before, key, c.before)
		run(t, after, key, c.after)
		if c.want != "" {
			want[key] = c.want
		}
	}
	time.Sleep(50 * time.Millisecond) // for the fields to expire
	earlier, later := save(t, before), save(t, after)
	d, listed := diffKeys(t, earlier, later)
	requireListed(t, listed, want)
	if d.ExpiredKeys != 3 {
		t.Errorf("%d keys have expired", d.ExpiredKeys)
	}

	// A key that leaves the selection is not removed.
	_, listed = diffKeys(t, "--type", "set", earlier, later)
	requireListed(t, listed, map[string]string{"type": "type"})
	_, listed = diffKeys(t, "--match", "*within", "--ttl-tolerance", "0s", earlier, later)
	requireListed(t, listed, map[string]string{"ttl within": "ttl", "field within": "ttl"})

	for key, want := range map[string]string{
		"other field": "field a ttl, field b ttl", "field removed": "field a removed", "fields reordered": "entry 1-1 value",
		"claimed": "pending g1-1 value", "group added": "group h added", "last ID": "last-id  value", "value and ttl": "",
	} {
		d, _ := diffKeys(t, "--match", key, earlier, later)
		if got := describeElements(d.Elements); got != want {
			t.Errorf("%s: the elements that differ are %q, want %q", key, got, want)
		}
	}
}

func describeElements(d *report.ElementDiff) string {
	if d == nil {
		return ""
	}
	var all []string
	for _, e := range d.Examples {
		all = append(all, fmt.Sprintf("%s %s%s %s", e.Kind, e.Name, e.Position, describe(e.Difference)))
	}
	return strings.Join(all, ", ")
}

func TestDiffKeysBeyondWhatFitsInMemory(t *testing.T) {
	t.Parallel()
	const keys, fields = 60_000, 50_000
	server := testserver.New(t, testserver.Redis88, debuggable)
	server.Must(t, "DEBUG", "POPULATE", strconv.Itoa(keys))
	server.Must(t, "EVAL", "for i = 1, ARGV[1] do redis.call('HSETEX', 'big', 'PXAT', '4102444800000', 'FIELDS', 1, 'f'..i, i) end", "0", strconv.Itoa(fields))
	run(t, server, "", "SETRANGE long 3000000 a; ARSET array 5 a b; ZADD ranks 1 ann 2 bo; RPUSH queue a b c")
	earlier := save(t, server)
	run(t, server, "", "DEL key:7; SET key:8 x; SET key:new x; HPEXPIREAT big T+9000 FIELDS 1 f77; HDEL big f5; SETRANGE long 1500000 b;"+
		"ARDEL array 6; ARSET array 7 b; ZADD ranks 3 bo; LSET queue 2 z; SELECT 1; SET key:9 value:9")
	later := save(t, server)
	d, listed := diffKeys(t, earlier, later)
	requireListed(t, listed, map[string]string{
		"key:7": "removed", "key:8": "value", "key:new": "added", "key:9": "added",
		"big": "value ttl", "long": "value", "array": "value", "ranks": "value", "queue": "value",
	})
	if d.Totals.Same != keys-2 || d.Families[0].Pattern != "key:*" {
		t.Errorf("the totals are %+v, and the first family is %+v", d.Totals, d.Families[0])
	}
	for key, want := range map[string]string{
		"big": "field f5 removed, field f77 ttl", "array": "item 6 removed, item 7 added", "ranks": "member bo value", "queue": "item 2 value",
	} {
		if d, _ := diffKeys(t, "--match", key, earlier, later); describeElements(d.Elements) != want {
			t.Errorf("%s: the elements that differ are %q, want %q", key, describeElements(d.Elements), want)
		}
	}
}

func TestDiffKeysFindsNothingAfterALoad(t *testing.T) {
	t.Parallel()
	server := testserver.New(t, testserver.Redis88, testserver.Options{})
	run(t, server, "", "HSET hash a 1 b x; HPEXPIREAT hash T+0000 FIELDS 1 a; SADD set 1 2; ZADD zset 0.1 a -inf b; RPUSH list a 1; PFADD hll a b;"+
		"ARINSERT array a 1 1.5; XADD stream 1-1 f a; XGROUP CREATE stream g 0; XREADGROUP GROUP g ann STREAMS stream >")
	for i := range 50 {
		run(t, server, "vectors", fmt.Sprintf(`VADD K VALUES 2 %d 7 v%[1]d SETATTR {"n":%[1]d}`, i))
	}
	earlier := save(t, server)
	loaded := testserver.New(t, testserver.Redis88, testserver.Options{Load: earlier, Config: unpacked.Config})
	if d, listed := diffKeys(t, earlier, save(t, loaded)); d.Totals.Same != 8 {
		t.Errorf("%d keys are the same, and these are not: %q", d.Totals.Same, listed)
	}
	// The second vector points the same way as the one that it replaces.
	run(t, loaded, "vectors", `VSETATTR K v1 {}; VREM K v2; VADD K VALUES 2 4 14 v2 SETATTR {"n":2}; VREM K v3`)
	d, _ := diffKeys(t, "--match", "vectors", earlier, save(t, loaded))
	if got, want := describeElements(d.Elements), "vector v3 removed, vector v1 value, vector v2 value"; got != want {
		t.Errorf("the elements that differ are %q, want %q", got, want)
	}
}

func TestDiffKeysOfALogAndADump(t *testing.T) {
	t.Parallel()
	server := testserver.New(t, testserver.Redis74, testserver.Options{Config: []string{"--appendonly", "yes", "--appendfsync", "always"}})
	run(t, server, "", "SET a 1 EX 600; INCR a; HSET h a 1 b 2; HEXPIRE h 600 FIELDS 1 a; SADD s 1 2 3; SPOP s; ZINCRBY z 0.1 m; RPUSH l a b;"+
		"XADD x * f a; XGROUP CREATE x g 0; XREADGROUP GROUP g ann STREAMS x >")
	dump := save(t, server)
	run(t, server, "", "LMOVE l l LEFT RIGHT")
	d, listed := diffKeys(t, dump, filepath.Join(server.Dir, "appendonlydir"))
	if requireListed(t, listed, map[string]string{"l": "value"}); d.Totals.Same != 5 {
		t.Errorf("%d keys are the same", d.Totals.Same)
	}
}
