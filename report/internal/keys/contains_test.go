//go:build integration

package keys_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

const address = "ann.lee@example.com"

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a Buffer never fails
	_ = w.Close()
	return packed.String()
}

// plant puts who in every place of a value where text can be, in keys whose names start with prefix. It returns those names.
func plant(t *testing.T, server *testserver.Server, prefix, who string) (names []string) {
	t.Helper()
	letter := strings.Repeat("Dear ann.lee, ", 10) + who
	for _, command := range [][]string{
		{"SET", "string", "to " + who}, {"SET", "gzip", gzipped(letter)}, {"SET", "lzf", letter},
		{"SET", "long", strings.Repeat("x", 1<<20-5) + who + strings.Repeat("y", 1<<20)},
		{"RPUSH", "list", "a", who, "b"}, {"SADD", "set", "a", who}, {"ZADD", "zset", "1", who},
		{"HSET", "field", who, "1"}, {"HSET", "hash", "name", "Ann", "mail", who}, {"HSET", "table", "letter", gzipped(letter), "pad", strings.Repeat("p", 100)},
		{"XADD", "stream", "1-1", "order", "7", "mail", who}, {"XADD", "streamfield", "1-1", who, "1"},
	} {
		command[1] = prefix + command[1]
		server.Must(t, command...)
		names = append(names, command[1])
	}
	return sorted(names)
}

func TestContainsFindsWhatAServerHolds(t *testing.T) {
	onServers(t, []string{testserver.Redis62, testserver.Redis88, testserver.Valkey91}, func(t *testing.T, server *testserver.Server) {
		hers, his := plant(t, server, "ann:", address), plant(t, server, "bo:", "bo@example.com")
		server.Must(t, "SET", address, "only in the name")
		server.Must(t, "SADD", "numbers", "4711", "12")
		server.Must(t, "XADD", "bo:stream", "2-1", "mail", address)
		server.Must(t, "XDEL", "bo:stream", "2-1")
		server.Must(t, "XADD", "ann:stream", "2-1", "order", "8", "mail", "cy@example.com")
		for i := range 30 {
			server.Must(t, "SET", "cut:"+strconv.Itoa(i), gzipped(address)[:15])
		}
		dump := save(t, server)
		for args, want := range map[string][]string{
			"--contains " + address: hers, "-i --contains " + strings.ToUpper(address): hers, "--contains ANN.LEE@": nil,
			`--contains-regex (ann\.lee|bo)@example`: slices.Concat(hers, his), "--contains 471": {"numbers"},
			"--contains bo@ --contains-regex ^Ann$": {"bo:hash"}, "--contains bo@ --contains cy@ --type stream": {"ann:stream", "bo:stream", "bo:streamfield"},
		} {
			if got := sorted(strings.Fields(rdblens(t, append(strings.Fields("keys "+args), dump)...))); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", args, got, want)
			}
		}

		r := decode[report.Report](t, rdblens(t, "report", "-f", "json", "--contains", address, dump))[0]
		if r.Totals.Keys != int64(len(hers)) || len(r.Warnings) != 1 || r.Warnings[0].Unsearched.Families[0] != (report.FamilyCount{Pattern: "cut:*", Keys: 30}) {
			t.Errorf("the report has %d keys, and the warnings %+v", r.Totals.Keys, r.Warnings)
		}
		var exported []string
		for _, k := range decode[struct{ Key string }](t, rdblens(t, "export", "-f", "jsonl", "--contains", address, dump)) {
			exported = append(exported, k.Key)
		}
		if !slices.Equal(sorted(exported), hers) {
			t.Errorf("exported %q", exported)
		}

		for _, name := range hers {
			m := decode[report.Lookup](t, rdblens(t, "show", "-f", "json", "--contains", address, name, dump))[0].Keys[0].Matches
			if m.Elements != 1 || !strings.Contains(m.First[0].Match, address) {
				t.Errorf("%s: the matches are %+v", name, m)
			}
		}
		want := `{"db":0,"id":"1-1","field":"order","value":"7"}` + "\n" + `{"db":0,"id":"1-1","field":"mail","value":"` + address + "\"}\n"
		if got := rdblens(t, "show", "--all", "--contains", address, "ann:stream", dump); got != want {
			t.Errorf("the matching entries are:\n%s", got)
		}
		for name, want := range map[string]string{"ann:gzip": "Dear ann.lee, " + address, "ann:table": `letter = (gzip) "Dear ann.lee`} {
			if got := strings.Join(strings.Fields(rdblens(t, "show", name, dump)), " "); !strings.Contains(got, want) {
				t.Errorf("%s is shown as: %s", name, got)
			}
		}
	})
}
