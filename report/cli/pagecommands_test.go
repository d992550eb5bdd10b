//go:build unix

package cli

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// The commands of families and prefixes are in TestPrintedCommandsListTheirRows. These are the rest of a page's.
func TestCommandsOfFindingsAndKeysMatchThePage(t *testing.T) {
	folder := t.TempDir()
	run := func(line string) string {
		t.Helper()
		stdout, stderr, err := runInShell(folder, html.UnescapeString(line))
		if err != nil {
			t.Fatalf("%s: %v: %s", line, err, stderr)
		}
		return stdout
	}
	run("rdblens sample --keys 1000 -o 'a shop.rdb'")
	page := run("rdblens report 'a shop.rdb' --top 1 --big-string 1kb --exclude 'session:*' --server valkey-9.1 -f html")

	// A finding gives its count of keys before any other.
	finding, findings := regexp.MustCompile(`(?s)([\d,]+) (?:big )?key.*<code>(rdblens keys [^<]*)`), 0
	for _, item := range regexp.MustCompile(`(?s)<li class="card.*?</li>`).FindAllString(page, -1) {
		found := finding.FindStringSubmatch(item)
		if found == nil {
			continue
		}
		findings++
		if got, want := strings.TrimSpace(run(found[2]+" --count")), strings.ReplaceAll(found[1], ",", ""); got != want {
			t.Errorf("%s counts %s, but its finding says %s", found[2], got, want)
		}
	}
	// A key's row opens with its memory.
	page, _, _ = strings.Cut(page, "<h2>Consumer groups") // whose rows do not
	keys := regexp.MustCompile(`(?s)<code>(rdblens show [^<]*).*?<td[^>]*>([^<]*)`).FindAllStringSubmatch(page, -1)
	for _, found := range keys {
		var shown report.Lookup
		if err := json.Unmarshal([]byte(run(found[1]+" -f json")), &shown); err != nil || len(shown.Keys) != 1 {
			t.Fatalf("%s shows %d keys: %v", found[1], len(shown.Keys), err)
		}
		if got := text.Bytes(shown.Keys[0].MemoryBytes); got != found[2] {
			t.Errorf("%s shows %s, but its row says %s", found[1], got, found[2])
		}
	}
	if findings < 2 || len(keys) < 5 {
		t.Errorf("the page has commands for only %d findings and %d keys", findings, len(keys))
	}
}
