//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

// writeRowsDumps writes two shards in which several rows fit one pattern. It returns their folder.
func writeRowsDumps(t *testing.T) string {
	t.Helper()
	names := []string{"bull:email:meta", "bull:email:id", "it's:here", "rate:2001:db8::1"}
	for i := range 100 {
		word := string([]byte{'g' + byte(i/10), 'o', 'g' + byte(i%10), 'a'})
		names = append(names, fmt.Sprint("bull:email:", i), fmt.Sprintf("bull:email:%d:logs", i), fmt.Sprint("rate:10.0.0.", i), "profile:"+word, word+":"+word+"x")
	}
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "shards"), 0o777); err != nil {
		t.Fatal(err)
	}
	for shard := range 2 {
		dump := []byte("REDIS0009\xfe\x00")
		for i := shard; i < len(names); i += 2 {
			if i%7 == 0 {
				dump = append(dump, "\xfc\x00\x00\x00\x00\x00\x02\x00\x00"...) // it expires in 2039
			}
			dump = fmt.Appendf(dump, "\x00%c%s\x01v", len(names[i]), names[i])
		}
		dump = append(dump, "\xff\x00\x00\x00\x00\x00\x00\x00\x00"...)
		if err := os.WriteFile(filepath.Join(folder, "shards", fmt.Sprint(shard, ".rdb")), dump, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func runInShell(folder, line string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	shell := exec.Command("sh", "-c", line)
	shell.Dir, shell.Stdout, shell.Stderr = folder, &out, &errs
	err = shell.Run()
	return out.String(), errs.String(), err
}

// rowCommands finds the commands for rows in a page: in its tables, and in the data of its map.
func rowCommands(t *testing.T, page string) map[string]bool {
	t.Helper()
	commands := map[string]bool{}
	for _, found := range regexp.MustCompile(`<code>(rdblens keys --(?:row|family) [^<]*)|("rdblens keys --(?:row|family) (?:[^"\\]|\\.)*")`).FindAllStringSubmatch(page, -1) {
		command := html.UnescapeString(found[1])
		if command == "" {
			if err := json.Unmarshal([]byte(found[2]), &command); err != nil {
				t.Fatal(err)
			}
		}
		commands[command] = true
	}
	return commands
}

func TestPrintedCommandsListTheirRows(t *testing.T) {
	folder := writeRowsDumps(t)
	if _, stderr, err := runInShell(folder, "tar cf all.tar shards && echo hash-max-listpack-value 128 >redis.conf"); err != nil {
		t.Fatal(err, stderr)
	}
	for _, flags := range []string{
		"shards", "--depth 2 --group 'bull:*:1*' --server valkey-9.1 shards/*", "--match 'bull:*' --no-ttl shards", "--match 'profile:gog?' shards",
		"--row 'profile:*' --server-config redis.conf all.tar",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			saved, page := filepath.Join(t.TempDir(), "r.json"), filepath.Join(t.TempDir(), "r.html")
			if _, stderr, err := runInShell(folder, fmt.Sprintf("rdblens report %s -o '%s' -o '%s'", flags, saved, page)); err != nil {
				t.Fatal(err, stderr)
			}
			var r report.Report
			data, _ := os.ReadFile(saved)
			if err := json.Unmarshal(data, &r); err != nil {
				t.Fatal(err)
			}
			rows := map[string]report.Stats{}
			for nodes := r.Prefixes.Children; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
				rows["'"+strings.ReplaceAll(string(nodes[0].Pattern), "'", `'\''`)+"'"], rows[string(nodes[0].Pattern)] = nodes[0].Stats, nodes[0].Stats
			}
			data, _ = os.ReadFile(page)
			commands := rowCommands(t, string(data))
			if len(commands) < len(r.Families) {
				t.Fatalf("the page has %d commands for %d families", len(commands), len(r.Families))
			}
			for command := range commands {
				row := rows[strings.Fields(command)[3]]
				want := row.Keys
				if strings.Contains(command, "--no-ttl") {
					want = row.NoTTLKeys
				}
				got, stderr, err := runInShell(folder, command+" --count")
				if err != nil || want == 0 || got != strconv.FormatInt(want, 10)+"\n" {
					t.Errorf("%s counts %q, but its row has %d keys (%v %s)", command, got, want, err, stderr)
				}
			}
		})
	}
}

func TestRowSelection(t *testing.T) {
	folder := writeRowsDumps(t)
	for _, c := range []struct {
		line, want string
		fails      bool
	}{
		{line: "keys --count --row 'bull:email:*' shards", want: "100\n"},
		{line: "keys --count --family 'bull:email:*' shards", want: "102\n"},
		{line: "keys --count --row '*:*' shards", want: "101\n"},
		{line: "keys --count --row 'rate:*' --row bull:email:id shards", want: "102\n"},
		{line: "keys --count --row 'profile:*' --match 'profile:gog?' shards", want: "1\n"}, // too few to fold by themselves
		{line: "export -f jsonl --row 'bull:email:*' shards | wc -l", want: "100\n"},
		{line: "plan delete --row 'bull:email:*' shards | grep -c email:meta", want: "0\n", fails: true},
		{line: "plan delete --family 'bull:email:*' shards", want: "--row 'bull:email:*' takes only the keys of its row"},
		{line: "keys --row 'bull:emial:*' shards", want: "did you mean 'bull:email:*'", fails: true},
		{line: "diff --row 'nothing:*' shards/0.rdb shards/1.rdb", want: "the report has no such row", fails: true},
		{line: "diff -f json --row bull:email:id shards/0.rdb shards/1.rdb", want: `"pattern": "bull:email:id"`},
		{line: "check --row 'bull:email:*' -f json shards", want: `"keys": 100`},
		{line: "keys --row 'a:?' shards", want: "--row: family pattern", fails: true},
		{line: "keys --row 'rate:*' - < shards/0.rdb", want: "--row reads its input twice, but stdin is a pipe", fails: true},
	} {
		stdout, stderr, err := runInShell(folder, "rdblens "+c.line)
		if !strings.Contains("\n"+strings.TrimSpace(stdout)+"\n"+stderr, c.want) || (err != nil) != c.fails {
			t.Errorf("%s: got %.300q, %q and error %v; want %q", c.line, stdout, stderr, err, c.want)
		}
	}
}
