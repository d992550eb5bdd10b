//go:build integration

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// A secret is text that is planted in one position. Masking must hide it if it looks like a token or an address, and redaction always.
type secret struct {
	text     string
	isMasked bool
}

// plantSecrets writes two dumps and a log, with a secret in each position that text can have, and returns their folder.
func plantSecrets(t *testing.T) (folder string, secrets []secret) {
	t.Helper()
	server := testserver.New(t, testserver.Redis74, testserver.Options{Config: []string{"--appendonly", "yes"}})
	run := func(command ...string) { server.Must(t, command...) }
	var firstDay [][]string
	for i, name := range []secret{{"Zk3xQp9Lm2vR7tYw0NcHs8", true}, {"ann.lee@example.org", true}, {"198.51.100.77", true}, {"falconwing", false}} {
		s, n := name.text, strconv.Itoa(i)
		secrets = append(secrets, name)
		large := strings.Repeat("a word or two ", 3000)
		firstDay = append(firstDay, []string{"SET", "gone:" + s, large})
		run("SET", s+":head", large)
		run("SET", "tail:"+s, large, "EX", "600")
		run("SET", "tagged:{"+s+"}:a", large)
		run("SET", "tagged:{"+s+"}:b", large)
		run("SET", "value"+n, s+large)
		run("SET", "json"+n, `{"`+s+`":{"note":"`+large+`"}}`)
		run("HSET", "fields"+n, s, large, "other", "1")
		run("SADD", "members"+n, s+large)
		for _, stream := range [][2]string{{"events:" + s, "workers"}, {"events" + n, s}} {
			run("XGROUP", "CREATE", stream[0], stream[1], "0", "MKSTREAM")
			run("EVAL", "for i = 1, 12000 do redis.call('XADD', KEYS[1], i .. '-0', ARGV[1], 'x') end", "1", stream[0], s)
			run("XREADGROUP", "GROUP", stream[1], s, "STREAMS", stream[0], ">")
			run("EVAL", "for i = 1, 12000 do redis.call('XCLAIM', KEYS[1], ARGV[1], ARGV[2], 0, i .. '-0', 'IDLE', 9e8, 'JUSTID') end", "1", stream[0], stream[1], s)
		}
		run("EVAL", `for i = 1, 9000 do redis.call('RPUSH', KEYS[1], '{"jid":"' .. i .. '","class":"Mail","enqueued_at":1700000000}') end`, "1", "queue:"+s)
	}
	// Enough ordinary keys that redaction shows something, and hashes that one long field makes tables.
	run("EVAL", "for i = 1, 3000 do redis.call('HSET', 'user:' .. i, 'name', 'x', 'bio', string.rep('b', 70)) end", "0")
	folder = t.TempDir()
	for _, command := range firstDay {
		run(command...)
	}
	save := func(name string) {
		if err := server.Save(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	save("old.rdb")
	for _, command := range firstDay {
		run("DEL", command[1])
	}
	time.Sleep(time.Second) // two points of a trend are saved in different seconds
	save("new.rdb")
	if err := os.CopyFS(filepath.Join(folder, "appendonlydir"), os.DirFS(filepath.Join(server.Dir, "appendonlydir"))); err != nil {
		t.Fatal(err)
	}
	return folder, secrets
}

func TestNoSecretShows(t *testing.T) {
	folder, secrets := plantSecrets(t)
	t.Chdir(folder)
	putFile(t, "policy.yaml", []byte("rules: {stuck-group: {max_pending: 1}, expiry-storm: {max_keys: 1}}\n"+
		"families: [{pattern: 'tail:ann.lee@example.org', max_keys: 0}, {pattern: 'absent:falconwing'}]"))
	reports := []string{"table", "json", "html", "markdown", "prometheus"}
	for _, c := range []struct {
		line    string
		formats []string
	}{
		{"report new.rdb --shards --top 500 --cluster 1000 --baseline old.rdb --policy policy.yaml", reports},
		{"report new.rdb --maxmemory 1mb --maxmemory-policy allkeys-random --tree", reports},
		{"advise new.rdb --top 500 --maxmemory 2mb", reports},
		{"advise new.rdb --match tail:ann.lee@* --match *Zk3xQp9L* --match *falconw* --exclude x:198.51.100.* --group tail:falconwing", reports},
		{"report new.rdb --regex Zk3xQp9L|ann\\.lee@ --contains falconwing", reports},
		{"report new.rdb --row tail:falconwin", []string{"table"}},
		{"check new.rdb --policy policy.yaml --baseline old.rdb", []string{"table", "json", "junit", "markdown", "prometheus", "slack", "wecom"}},
		{"diff old.rdb new.rdb --rows 500", []string{"table", "json", "markdown"}},
		{"diff --keys old.rdb new.rdb --rows 500", []string{"table", "json", "markdown"}},
		{"log appendonlydir --top 500", []string{"table", "json"}},
		{"trend old.rdb new.rdb --rows 500", reports},
	} {
		for _, hiding := range []string{"--no-mask", "", "--mask", "--redact"} {
			for _, format := range c.formats {
				if hiding == "--no-mask" && format != c.formats[0] || hiding == "" && (format == "table" || format == "json") {
					continue
				}
				var stdout bytes.Buffer
				code, stderr := runWith(t, nil, &stdout, strings.Fields(c.line+" "+hiding+" -f "+format)...)
				if code > 1 && !strings.Contains(stderr, "no such row") {
					t.Fatalf("%s: exit code %d: %s", c.line, code, stderr)
				}
				output, shown := stdout.String()+stderr, 0
				for _, s := range secrets {
					// A part of a secret is a leak too.
					at := strings.Index(output, s.text[:7])
					if at < 0 {
						continue
					}
					shown++
					if hiding == "--redact" || s.isMasked && hiding != "--no-mask" {
						t.Errorf("%s %s -f %s shows %q", c.line, hiding, format, output[max(at-60, 0):min(at+30, len(output))])
					}
				}
				if hiding == "--no-mask" && shown == 0 {
					t.Errorf("%s shows no secret even unmasked, so it tests nothing", c.line)
				}
			}
		}
	}
}
