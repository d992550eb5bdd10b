package formats

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected output in testdata")

type reportFormat func(io.Writer, *report.Report) error

func tableAt(width, rows int, tree bool) reportFormat {
	return func(w io.Writer, r *report.Report) error {
		return Table(w, view.ReportForTerminal(r, rows, tree), Terminal{Width: width})
	}
}

func asPage(w io.Writer, r *report.Report) error {
	return HTML(w, func(rows int) *view.Document { return view.ReportForPage(r, rows) })
}

func asMarkdown(w io.Writer, r *report.Report) error { return Markdown(w, view.ReportForMarkdown(r)) }

var reportFormats = map[string]reportFormat{
	"table": tableAt(0, 0, false), "json": SavedReport, "html": asPage, "markdown": asMarkdown, "prometheus": Metrics{}.Report,
}

func rendered(t *testing.T, format reportFormat, r *report.Report) string {
	t.Helper()
	var text strings.Builder
	if err := format(&text, r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// leafPrefix is a family of strings with no TTL, each of the same size.
func leafPrefix(name string, keys, bytesEach int64) report.Prefix {
	memory := keys * bytesEach
	return report.Prefix{Name: name, Pattern: report.Pattern(name), Children: []report.Prefix{}, Stats: report.Stats{
		Keys: keys, Elements: keys, ValueBytes: memory / 2, DumpBytes: memory / 4, MemoryBytes: memory, NoTTLKeys: keys, NoTTLMemoryBytes: memory,
	}}
}

func branchPrefix(name string, children ...report.Prefix) report.Prefix {
	branch := report.Prefix{Name: name, Pattern: report.Pattern(name + "**"), Children: children}
	for i := range children {
		children[i].Pattern = report.Pattern(name) + children[i].Pattern
		branch.Add(&children[i].Stats)
	}
	return branch
}

var savedAtNoon = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

// reportOn makes the report of one dump from its prefixes, which come with the most memory first.
func reportOn(prefixes ...report.Prefix) *report.Report {
	root := branchPrefix("", append([]report.Prefix{}, prefixes...)...)
	total := root.Stats
	r := &report.Report{
		SchemaVersion: report.SchemaVersion, Complete: true, Totals: total, Prefixes: root, KeyspaceTableBytes: 16 * total.Keys,
		Sources: []report.Source{{
			Name: "dump.rdb", Server: "redis", ServerVersion: "7.2.11", RDBVersion: 11, SavedAt: &savedAtNoon, UsedMemory: new(total.MemoryBytes + 1<<20),
			Checksum: report.ChecksumOK, Complete: true, RDBBytes: total.DumpBytes + 88, MemoryModel: "redis-7.2", MemoryModelChecked: true, Stats: total,
		}},
		Types:     []report.TypeStats{{Type: "string", Stats: total}},
		Encodings: []report.EncodingStats{{Encoding: "raw", Stats: total}},
		Databases: []report.DatabaseStats{{Stats: total}},
		Histograms: report.Histograms{
			TTL:  []report.Bucket{{Label: report.BucketNoTTL, Keys: total.Keys, MemoryBytes: total.MemoryBytes}, {Label: report.BucketExpired}},
			Size: []report.Bucket{{Label: "under 10 MiB", Keys: total.Keys, MemoryBytes: total.MemoryBytes}},
		},
		Settings: report.Settings{Top: 100, Separator: ":", Big: report.DefaultBigLimits()},
	}
	if total.Keys == 0 {
		r.Types, r.Encodings, r.Databases = r.Types[:0], r.Encodings[:0], r.Databases[:0]
	}
	r.Families = familiesUnder(root)
	return r
}

func familiesUnder(parent report.Prefix) (families []report.Family) {
	for _, node := range parent.Children {
		if len(node.Children) == 0 {
			families = append(families, report.Family{
				Pattern: node.Pattern, Types: []string{"string"}, LargestKeyBytes: node.MemoryBytes / node.Keys, Stats: node.Stats,
			})
		}
		families = append(families, familiesUnder(node)...)
	}
	return families
}

func stringKey(name string, memory int64) report.Key {
	k := report.Key{
		KeyName: report.KeyName{Key: name}, Type: "string", Encoding: "raw", Elements: 1, ValueBytes: memory / 2, LargestElementBytes: memory / 2,
		MemoryBytes: memory, Big: memory/2 > report.DefaultBigLimits().StringBytes, Source: "dump.rdb",
	}
	if !utf8.ValidString(name) {
		k.Key, k.KeyBase64 = string(text.AppendEscaped(nil, []byte(name))), []byte(name)
	}
	return k
}

// shopReport holds 8 MiB in 10,001 keys.
func shopReport() *report.Report {
	catalog := leafPrefix("catalog", 1, 1<<20)
	catalog.BigKeys = 1
	r := reportOn(
		branchPrefix("user:*:", leafPrefix("cart", 1024, 3072), leafPrefix("profile", 2048, 1024)),
		leafPrefix("session:*", 6144, 256), catalog, leafPrefix("优惠券:*", 784, 668),
	)
	r.Top.Memory = []report.Key{stringKey("catalog", 1<<20), stringKey("user:7:cart", 3072), stringKey("优惠券:1", 668)}
	return r
}

// clusterReport is shopReport on two uneven shards, with a baseline and all that is optional.
func clusterReport() *report.Report {
	r := shopReport()
	r.Sources = append(r.Sources, r.Sources[0])
	r.Sources[0].Name, r.Sources[0].Stats = "backup/7000.rdb", r.Prefixes.Children[1].Stats
	r.Sources[1].Name, r.Sources[1].Stats = "backup/7001.rdb", r.Prefixes.Children[0].Stats
	r.Sources[1].Add(&r.Prefixes.Children[2].Stats)
	r.Sources[1].Add(&r.Prefixes.Children[3].Stats)
	r.Sources[1].MemoryModel, r.Sources[1].MemoryModelChecked = "redis-8.2", false
	for i := range r.Top.Memory {
		k := &r.Top.Memory[i]
		k.Source, k.IdleSeconds, k.LFUCounter = "backup/7001.rdb", new(int64(90000>>i)), new(int64(200>>i))
	}
	r.Top.Idle, r.Top.Hot = r.Top.Memory, r.Top.Memory
	r.Slots = []report.SlotStats{{Slot: 866, Keys: 900, MemoryBytes: 2 << 20}}
	r.HashTags = []report.HashTagStats{{Tag: "hello", Slot: 866, Keys: 900, MemoryBytes: 2 << 20}}
	r.Baseline = &report.Baseline{Name: "yesterday.json"}
	for i, before := range []report.Stats{{Keys: 512, MemoryBytes: 1 << 20}, {Keys: 3072, MemoryBytes: 3 << 20}, r.Families[2].Stats, {}, {}} {
		r.Families[i].Before = &before
		r.Baseline.Totals.Add(&before)
	}
	return r
}

var hostileNames = []string{
	`</script><script>window.hacked=1</script>`, `"><img src=x onerror="window.hacked=1">`, "<!--<script>", "{{.Title}}",
	"\x1b[2J\x07\x00\r\n\u009b\u202egnp.exe", "\xac\xed\xff", "`|@everyone [a](http://b.invalid)", "x\"} 1\nforged_metric 1",
	strings.Repeat("W", 5000), strings.Repeat("长", 2000),
}

// hostileReport has the names wherever text can come from a dump or a saved report.
func hostileReport() *report.Report {
	var prefixes []report.Prefix
	for _, name := range hostileNames {
		prefixes = append(prefixes, leafPrefix(name, 1, 1<<20))
	}
	r := reportOn(prefixes...)
	source := r.Sources[0]
	r.Sources, r.Types, r.Slots = nil, nil, []report.SlotStats{{}}
	for _, name := range hostileNames {
		key := stringKey(name, 1<<20)
		key.Source, key.Encoding = report.Shard(name), name
		source.Name, source.ServerVersion, source.Stats = name, name, prefixes[0].Stats
		r.Top.Memory, r.Sources = append(r.Top.Memory, key), append(r.Sources, source)
		r.Types = append(r.Types, report.TypeStats{Type: name, Stats: source.Stats})
		r.HashTags = append(r.HashTags, report.HashTagStats{Tag: report.Part(name), Keys: 2, MemoryBytes: 1 << 20})
		r.Warnings = append(r.Warnings, report.Warning{Source: name, Message: name})
	}
	r.Totals.BigKeys = r.Totals.Keys
	return r
}

// crowdedReport has n families and n top keys, each named by nameOf.
func crowdedReport(n int, nameOf func(i int) string) *report.Report {
	var prefixes []report.Prefix
	var keys []report.Key
	for i := range n {
		prefixes, keys = append(prefixes, leafPrefix(nameOf(i), 1, int64(1<<20-i))), append(keys, stringKey(nameOf(i), int64(1<<20-i)))
	}
	r := reportOn(prefixes...)
	r.Top.Memory, r.Top.Idle, r.Top.Hot = keys, keys, keys
	return r
}

func TestReportsMatchTheirGoldenFiles(t *testing.T) {
	for name, got := range map[string]string{
		"shop.txt":      rendered(t, tableAt(100, 0, false), shopReport()),
		"shop-tree.txt": rendered(t, tableAt(60, 4, true), shopReport()),
		"empty.txt":     rendered(t, tableAt(100, 0, false), reportOn()),
		"cluster.txt":   rendered(t, tableAt(120, 0, false), clusterReport()),
		"cluster.md":    rendered(t, asMarkdown, clusterReport()),
		"cluster.prom":  rendered(t, Metrics{}.Report, clusterReport()),
	} {
		path := filepath.Join("testdata", name)
		if *updateGolden {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); review this, and run the test with -update:\n%s", path, err, got)
		}
	}
}

func TestEveryFormatSaysWhatIsMissing(t *testing.T) {
	for _, c := range []struct {
		change             func(*report.Report)
		word, json, metric string
	}{
		{func(r *report.Report) { r.Complete = false }, "incomplete", `"complete": false`, "rdblens_report_complete 0"},
		{func(r *report.Report) { r.Settings.Filters = []string{"--db 3"} }, "filtered", `"--db 3"`, "rdblens_report_filtered 1"},
		{func(r *report.Report) { r.Settings.Redacted = true }, "redacted", `"redacted": true`, "rdblens_report_redacted 1"},
		{func(r *report.Report) { r.Sources[0].MemoryModelChecked = false }, "unmeasured", `"memory_model_measured": false`, "rdblens_report_model_measured 0"},
	} {
		marks := map[string]string{"table": c.word, "html": c.word, "markdown": c.word, "json": c.json, "prometheus": "\n" + c.metric}
		for name, format := range reportFormats {
			for _, r := range []*report.Report{shopReport(), reportOn()} {
				marked := func() bool { return strings.Contains(strings.ToLower(rendered(t, format, r)), marks[name]) }
				before := marked()
				if c.change(r); before || !marked() {
					t.Errorf("%s with %d keys: has %q before the change: %t, after: %t", name, r.Totals.Keys, marks[name], before, marked())
				}
			}
		}
	}
}

func TestNoFormatPassesOnControlCharacters(t *testing.T) {
	for name, format := range reportFormats {
		text := rendered(t, format, hostileReport())
		at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' && name != "json" })
		if at >= 0 || !utf8.ValidString(text) || strings.Contains(text, "\nforged_metric") {
			t.Errorf("%s: a name broke out, near %.40q", name, text[max(at, 0):])
		}
	}
}

func TestEveryFormatReportsAFailedWrite(t *testing.T) {
	for name, format := range reportFormats {
		if err := format(fullDisk{}, shopReport()); !errors.Is(err, errDiskFull) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTableFitsTheTerminal(t *testing.T) {
	for _, width := range []int{60, 80, 100, 200} {
		for _, r := range []*report.Report{clusterReport(), hostileReport()} {
			for line := range strings.Lines(rendered(t, tableAt(width, 0, width == 100), r)) {
				if line = strings.TrimSuffix(line, "\n"); text.Width(line) > width {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestNarrowTableSaysWhoseAFamilyIs(t *testing.T) {
	r := reportOn(leafPrefix("a-prefix-that-fills-a-narrow-screen:sess:*", 2000, 300))
	r.Families[0].Library = "express-session"
	if table := rendered(t, tableAt(80, 0, false), r); !strings.Contains(table, "express-session  a-prefix") {
		t.Errorf("the library is missing from\n%s", table)
	}
}

func TestMarkdownKeepsNamesInert(t *testing.T) {
	for line := range strings.Lines(rendered(t, asMarkdown, hostileReport())) {
		for i, prose := range strings.Split(strings.ReplaceAll(line, "\\`", ""), "`") {
			for _, live := range []string{"<", "@everyone", "[a]", "://"} {
				if i%2 == 0 && strings.Contains(prose, live) {
					t.Errorf("%q is outside a code span in %.200s", live, line)
				}
			}
		}
	}
}

func TestPrometheusBoundsItsSeries(t *testing.T) {
	r := crowdedReport(2000, func(i int) string { return fmt.Sprint("family", i) })
	var series, memory int64
	for line := range strings.Lines(rendered(t, Metrics{}.Report, r)) {
		if strings.HasPrefix(line, "rdblens_family_memory_bytes{") {
			var n int64
			if _, err := fmt.Sscan(line, new(string), &n); err != nil {
				t.Fatal(err)
			}
			series, memory = series+1, memory+n
		}
	}
	if series != 51 || memory != r.Totals.MemoryBytes {
		t.Errorf("%d series add up to %d, want 51 and %d", series, memory, r.Totals.MemoryBytes)
	}
}

func TestCommandsCannotEndTheirFence(t *testing.T) {
	const want = "`````\necho ````\ntwo\\nlines\n`````"
	if got := codeBlock(view.Commands{"echo ````", "two\nlines"}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPageStaysUnderThreeMegabytes(t *testing.T) {
	for _, filler := range []string{"a", "<&'"} {
		page := rendered(t, asPage, crowdedReport(3500, func(i int) string { return fmt.Sprint(i, strings.Repeat(filler, 100)) }))
		if len(page) >= 3_000_000 || !strings.Contains(page, " other families") || !strings.HasSuffix(strings.TrimSpace(page), "</html>") {
			t.Errorf("names of %q: the page has %d bytes, and needs a remainder row and an end", filler, len(page))
		}
	}
}

func TestPageKeepsNamesAsText(t *testing.T) {
	page := rendered(t, asPage, hostileReport())
	for markup, want := range map[string]int{"<script": 2, "</script": 2, "<img": 0, "<!--": 0} {
		if got := strings.Count(page, markup); got != want {
			t.Errorf("%s occurs %d times, want %d", markup, got, want)
		}
	}
}

func TestPageRefersToNothingOutside(t *testing.T) {
	outside := regexp.MustCompile(`https?:|url\(|@import|\bsrc=|href="[^#d]`)
	if found := outside.FindString(rendered(t, asPage, clusterReport())); found != "" {
		t.Errorf("the page has %q", found)
	}
}
