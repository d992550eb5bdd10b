//go:build integration

package keys_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// An element is a line of show --all.
type element struct {
	ID           string          `json:"id"`
	Field        string          `json:"field"`
	FieldBase64  []byte          `json:"field_base64"`
	Value        string          `json:"value"`
	ValueBase64  []byte          `json:"value_base64"`
	Member       string          `json:"member"`
	MemberBase64 []byte          `json:"member_base64"`
	Score        json.RawMessage `json:"score"`
	ExpiresAtMs  int64           `json:"expires_at_ms"`
}

func (e *element) field() string { return cmp.Or(e.Field, string(e.FieldBase64)) }

func (e *element) value() string {
	return cmp.Or(e.Value, string(e.ValueBase64), e.Member, string(e.MemberBase64))
}

func score(t *testing.T, text string) string {
	t.Helper()
	f, err := strconv.ParseFloat(strings.Trim(text, `"`), 64)
	check(t, err)
	return fmt.Sprint(f)
}

// fill gives a key one element for each text.
func fill(t *testing.T, server *testserver.Server, kind, key string, texts []string) {
	t.Helper()
	scores := []string{"inf", "-inf", "0.1", "-3", "1e300", "5e-324", "9007199254740993"}
	commands := make([][]string, len(texts))
	for i, text := range texts {
		commands[i] = map[string][]string{
			"string": {"APPEND", key, text}, "list": {"RPUSH", key, text}, "set": {"SADD", key, text},
			"zset": {"ZADD", key, scores[i%len(scores)], text}, "hash": {"HSET", key, text, texts[len(texts)-1-i]},
			"stream": {"XADD", key, "*", text, "first", "second", text},
		}[kind]
	}
	check(t, server.Run(slices.Values(commands)))
}

// serverValue returns a key's elements, each as one text.
func serverValue(t *testing.T, server *testserver.Server, kind, key string) (elements []string) {
	t.Helper()
	switch kind {
	case "string":
		return []string{server.Must(t, "GET", key).Text}
	case "list":
		return server.Must(t, "LRANGE", key, "0", "-1").Strings()
	case "set":
		return server.Must(t, "SMEMBERS", key).Strings()
	case "zset":
		for pair := range slices.Chunk(server.Must(t, "ZRANGE", key, "0", "-1", "WITHSCORES").Strings(), 2) {
			elements = append(elements, pair[0]+score(t, pair[1]))
		}
	case "hash":
		for pair := range slices.Chunk(server.Must(t, "HGETALL", key).Strings(), 2) {
			elements = append(elements, pair[0]+pair[1])
		}
	case "stream":
		for _, entry := range server.Must(t, "XRANGE", key, "-", "+").Array {
			for pair := range slices.Chunk(entry.Array[1].Strings(), 2) {
				elements = append(elements, entry.Array[0].Text+pair[0]+pair[1])
			}
		}
	}
	return elements
}

func TestShowAllAgreesWithTheServer(t *testing.T) {
	awkward := []string{"", "7", "-9223372036854775808", "007", "a\x00b", "\xff\xfe", "用户\n\"", "\u2028"}
	many := slices.Clone(awkward)
	for i := range 2000 {
		many = append(many, strconv.Itoa(i*i)+strings.Repeat("x", i%90))
	}
	contents := map[string][]string{
		"numbers": {"1", "70000", "5000000000"}, "awkward": awkward, "many": many,
		"long": {"short", strings.Repeat("é", 2<<20+1), strings.Repeat("text ", 100_000)},
	}
	onServers(t, testserver.Names(), func(t *testing.T, server *testserver.Server) {
		for name, texts := range contents {
			for _, kind := range []string{"string", "list", "set", "zset", "hash", "stream"} {
				server.Must(t, "FLUSHALL")
				fill(t, server, kind, name, texts)
				var got []string
				for _, e := range decode[element](t, rdblens(t, "show", "--all", name, save(t, server))) {
					if got = append(got, e.ID+e.field()+e.value()); kind == "zset" {
						got[len(got)-1] += score(t, string(e.Score))
					}
				}
				want := serverValue(t, server, kind, name)
				if kind != "list" && kind != "stream" {
					got, want = sorted(got), sorted(want)
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s of %s: %d elements differ from the server's %d", kind, name, len(got), len(want))
				}
			}
		}
	})
}

func inspect(t *testing.T, dump, key string) report.Inspection {
	t.Helper()
	var found struct{ Keys []report.Inspection }
	check(t, json.Unmarshal([]byte(rdblens(t, "show", "-f", "json", "--", key, dump)), &found))
	return found.Keys[0]
}

func TestShowGroupsAgreeWithXPENDING(t *testing.T) {
	onServers(t, testserver.Names(), func(t *testing.T, server *testserver.Server) {
		fill(t, server, "stream", "events", slices.Repeat([]string{"f"}, 300))
		for group, reads := range map[string][]string{"idle": nil, "mail": {"5"}, "billing": {"120", "30"}} {
			server.Must(t, "XGROUP", "CREATE", "events", group, "0")
			for i, count := range reads {
				read := server.Must(t, "XREADGROUP", "GROUP", group, "worker"+strconv.Itoa(i), "COUNT", count, "STREAMS", "events", ">")
				server.Must(t, "XACK", "events", group, read.Array[0].Array[1].Array[0].Array[0].Text)
			}
		}
		stream := inspect(t, save(t, server), "events").Stream
		if stream.GroupCount != 3 || len(stream.Groups) != 3 || stream.Pending != 152 {
			t.Fatalf("got %+v", stream)
		}
		for _, group := range stream.Groups {
			pending := server.Must(t, "XPENDING", "events", group.Name.Text).Array
			got, want := fmt.Sprint(group.Pending, group.OldestPendingID), fmt.Sprint(pending[0].Int, pending[1].Text)
			for _, consumer := range group.Consumers {
				got += fmt.Sprint([]string{consumer.Name.Text, strconv.FormatInt(consumer.Pending, 10)})
			}
			for _, consumer := range pending[3].Array {
				want += fmt.Sprint(consumer.Strings())
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", group.Name.Text, got, want)
			}
		}
	})
}

func TestShowFieldTTLsAgreeWithHPEXPIRETIME(t *testing.T) {
	servers := []string{testserver.Redis74, testserver.Redis86, testserver.Redis88, testserver.Valkey90, testserver.Valkey91}
	onServers(t, servers, func(t *testing.T, server *testserver.Server) {
		for key, last := range map[string]string{"packed": "c", "table": strings.Repeat("c", 100)} {
			fill(t, server, "hash", key, []string{"late", "soon", last})
			server.Must(t, "HEXPIRE", key, "9000", "FIELDS", "1", "late")
			server.Must(t, "HEXPIRE", key, "600", "FIELDS", "1", "soon")
			expiry := func(field string) int64 {
				return max(0, server.Must(t, "HPEXPIRETIME", key, "FIELDS", "1", field).Array[0].Int)
			}
			dump := save(t, server)
			ttls := inspect(t, dump, key).FieldTTLs
			if ttls.Fields != 2 || ttls.EarliestMs != expiry("soon") || ttls.LatestMs != expiry("late") || ttls.Soonest[0].Field.Text != "soon" {
				t.Errorf("%s: got %+v", key, ttls)
			}
			for _, e := range decode[element](t, rdblens(t, "show", "--all", key, dump)) {
				if want := expiry(e.Field); e.ExpiresAtMs != want {
					t.Errorf("%s: %s expires at %d, want %d", key, e.Field, e.ExpiresAtMs, want)
				}
			}
		}
	})
}

func TestFollowingSplitAdviceLeavesNoBigKey(t *testing.T) {
	server := testserver.New(t, testserver.Redis74, testserver.Options{})
	texts := make([]string, 12_000)
	for i := range texts {
		texts[i] = strconv.Itoa(i) + strings.Repeat("x", i*i%1500)
	}
	for _, kind := range []string{"list", "set"} {
		fill(t, server, kind, kind, texts)
		found := inspect(t, save(t, server), kind)
		if longest := slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }); found.Largest[0].Bytes != int64(len(longest)) {
			t.Errorf("%s: the largest element has %d bytes, want %d", kind, found.Largest[0].Bytes, len(longest))
		}
		parts := make([][]string, found.Split.Parts)
		for i, text := range texts {
			part := int64(crc32.ChecksumIEEE([]byte(text))) % found.Split.Parts
			if found.Split.Method == report.SplitSlices {
				part = int64(i) / found.Split.PerSlice
			}
			parts[part] = append(parts[part], text)
		}
		for i, part := range parts {
			fill(t, server, kind, kind+":"+strconv.Itoa(i), part)
		}
		if server.Must(t, "EXISTS", found.Split.FirstName, found.Split.LastName).Int != 2 {
			t.Errorf("%s: the parts are not named as in %+v", kind, found.Split)
		}
		server.Must(t, "DEL", kind)
	}
	if big := rdblens(t, "keys", "--big", save(t, server)); big != "" {
		t.Errorf("still big:\n%s", big)
	}
}
