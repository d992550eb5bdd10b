package forecast_test

import (
	"archive/zip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rdblens/rdblens/report"
)

// The truth comes from letting the growth go on: the limit is what the report of a later night shows.
func TestFourteenNightsWithAnEmptyBackup(t *testing.T) {
	const fullNight = 35
	reportOf := func(n int) *report.Report {
		return result[report.Report](t, "report", writeDump(t, nightIn(t.TempDir(), n), night(n), steady(n)))
	}
	first, full := reportOf(0), reportOf(fullNight)
	memoryOf := func(r *report.Report, pattern string) int64 {
		return r.Families[slices.IndexFunc(r.Families, func(f report.Family) bool { return string(f.Pattern) == pattern })].MemoryBytes
	}
	for _, empty := range []int{0, 6, 12, 13} {
		trend := trendOf(t, "--maxmemory", strconv.FormatInt(full.Totals.MemoryBytes+full.KeyspaceTableBytes, 10),
			writeNights(t, 14, func(n int) []run {
				if n == empty {
					return nil
				}
				return steady(n)
			}))
		if trend.FullAt == nil || trend.FullAt.Sub(night(fullNight)).Abs() > 2*day {
			t.Errorf("with night %d empty, full at %v, want %v", empty, trend.FullAt, night(fullNight))
		}
		if len(trend.Points) != 14 || len(trend.Families) != 3 || trend.Points[empty].LeftOut != report.LeftOutEmpty {
			t.Fatalf("with night %d empty: %+v", empty, trend)
		}
		for _, f := range trend.Families {
			want := float64(memoryOf(full, string(f.Pattern))-memoryOf(first, string(f.Pattern))) / fullNight
			if math.Abs(float64(f.BytesPerDay)-want) > 0.05*want {
				t.Errorf("with night %d empty, %s gains %d a day, want %.0f", empty, f.Pattern, f.BytesPerDay, want)
			}
		}
		if slices.ContainsFunc(trend.Events, func(e report.TrendEvent) bool { return e.Pattern != nil || !e.SavedAt.Equal(night(empty)) }) {
			t.Errorf("with night %d empty, the events are %+v", empty, trend.Events)
		}
	}
}

func totalsOf(t *report.Trend) (totals []report.Stats) {
	for _, p := range t.Points {
		totals = append(totals, p.Totals)
	}
	return totals
}

func TestAnyMixOfInputsGivesTheSameTrend(t *testing.T) {
	const nights = 6
	dumps := writeNights(t, nights, steady)
	want := trendOf(t, dumps)

	mixed, sharded := writeNights(t, nights, steady), t.TempDir()
	var reversed, folders []string
	for n := range nights {
		reversed = slices.Insert(reversed, 0, nightIn(dumps, n))
		if n > 1 { // night 2 has both a dump and a report, and the later ones only a report
			exits(t, 0, "report", nightIn(mixed, n), "-o", nightIn(mixed, n)+".json", "-o", nightIn(mixed, n)+".html")
		}
		if n > 2 {
			check(t, os.Remove(nightIn(mixed, n)))
		}
		folders = append(folders, filepath.Join(sharded, strconv.Itoa(n)))
		writeDump(t, filepath.Join(folders[n], "a.rdb"), night(n), steady(n)[:1])
		writeDump(t, filepath.Join(folders[n], "b.rdb"), night(n).Add(-time.Minute), steady(n)[1:])
	}
	exits(t, 0, "trend", mixed, "-o", filepath.Join(mixed, "trend.json")) // which is no point

	archive, err := os.Create(filepath.Join(t.TempDir(), "backups.zip"))
	check(t, err)
	packer := zip.NewWriter(archive)
	check(t, packer.AddFS(os.DirFS(sharded)))
	check(t, packer.Close())
	check(t, archive.Close())

	for name, inputs := range map[string][]string{
		"newest first": reversed, "dumps and reports": {mixed}, "subfolders": {sharded}, "folders": folders, "archive": {archive.Name()},
	} {
		got := trendOf(t, inputs...)
		if !slices.Equal(totalsOf(got), totalsOf(want)) || !reflect.DeepEqual(got.Families, want.Families) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestAStepInTheNewestPointIsAWarning(t *testing.T) {
	dir := writeNights(t, 8, steady)
	writeDump(t, nightIn(dir, 8), night(8), steady(8)[:1])
	table, _ := exits(t, 0, "trend", dir)
	requireText(t, table, "! The newest point is a drop of ")
}

func TestReportsOfTheFirstReleaseArePoints(t *testing.T) {
	const stored = "../../../testdata/stored/report-v1-baseline.json.gz"
	later := writeDump(t, nightIn(t.TempDir(), 0), night(0), steady(0))
	trend, saved := trendOf(t, later, stored), result[report.Report](t, "report", stored)
	if len(trend.Points) != 2 || trend.Points[0].Totals != saved.Totals || trend.Outlook != report.OutlookUnknown {
		t.Errorf("got %+v", trend.Points)
	}
}

func TestAFamilyThatAPolicyGroupsIsNotGone(t *testing.T) {
	keys := func(n int) []run { return append(steady(n), run{"user:%d:profile", 200, 100, 0}) }
	dumps, reports := writeNights(t, 6, keys), t.TempDir()
	for n := range 6 {
		flags := map[int][]string{2: {"--depth", "1"}, 4: {"--group", "user:**"}}[n]
		exits(t, 0, append([]string{"report", nightIn(dumps, n), "-o", nightIn(reports, n) + ".json"}, flags...)...)
	}
	trend := trendOf(t, reports)
	if len(trend.Families) != 3 || len(trend.Events) != 0 || trend.Families[1].Pattern != "user:**" {
		t.Errorf("families %+v\nevents %+v", trend.Families, trend.Events)
	}
}

func TestRefusalsAndExitCodes(t *testing.T) {
	dir := writeNights(t, 5, steady)
	_, message := exits(t, 2, "report", dir)
	requireText(t, message, "rdblens trend")

	exits(t, 0, "trend", dir, "--maxmemory", "100mb", "--fail-within", "30d")
	exits(t, 1, "trend", dir, "--maxmemory", "1500kb", "--fail-within", "30d")
	exits(t, 1, "trend", dir, "--maxmemory", "100kb", "--fail-within", "1d")
	_, message = exits(t, 2, "trend", dir, "--fail-within", "30d")
	requireText(t, message, "needs a limit")
	_, message = exits(t, 2, "trend", dir, "--row", "sesion:*")
	requireText(t, message, "session:*")
	_, message = exits(t, 3, "trend", dir, "--match", "sesion:*", "--maxmemory", "100mb", "--fail-within", "30d")
	requireText(t, message, "no verdict")

	filtered := filepath.Join(t.TempDir(), "filtered.json")
	exits(t, 0, "report", nightIn(dir, 4), "--match", "user:*", "-o", filtered)
	_, message = exits(t, 2, "trend", nightIn(dir, 0), filtered)
	requireText(t, message, "--match")
	exits(t, 0, "trend", nightIn(dir, 0), filtered, "--match", "user:*")

	_, message = exits(t, 2, "trend", dir, writeDump(t, nightIn(t.TempDir(), 0), night(0), steady(9)))
	requireText(t, message, "shards", "subfolder")

	check(t, os.Truncate(nightIn(dir, 2), 0))
	out, _ := exits(t, 0, "trend", dir)
	requireText(t, out, "4 points", "the file is empty")

	check(t, os.Truncate(nightIn(dir, 3), 5000))
	out, message = exits(t, 3, "trend", dir)
	requireText(t, message, "03.rdb")
	if out != "" {
		t.Errorf("a failure printed %s", out)
	}
	out, _ = exits(t, 3, "trend", dir, "--partial")
	requireText(t, out, "3 points", "could not be read")
}

func TestEveryFormat(t *testing.T) {
	const hostile = "</svg><script>|`\x1b[2J\""
	dir := writeNights(t, 8, func(n int) []run {
		return append(steady(n), run{hostile + ":%d", 100 * (n / 5), 900, 0}, run{"to:ann@example.com:%d", 100, 100, 0})
	})
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/schema/trend.schema.json")
	check(t, err)
	for _, inputs := range [][]string{{dir, "--maxmemory", "3mb", "--maxmemory-policy", "volatile-lru"}, {dir}, {dir, "--match", "none"}, {nightIn(dir, 0), "--maxmemory", "1kb"}} {
		for _, format := range []string{"table", "markdown", "html", "prometheus", "json"} {
			out, _ := exits(t, 0, append([]string{"trend", "--mask", "-f", format}, inputs...)...)
			for _, unsafe := range []string{"\x1b", "NaN", "ZgotmplZ", "ann@example.com"} {
				if _, body, _ := strings.Cut(out, "</style>"); strings.Contains(out, unsafe) && (format != "html" || strings.Contains(body, unsafe)) {
					t.Errorf("%s of %q holds %q", format, inputs, unsafe)
				}
			}
			if format == "json" {
				document, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
				check(t, err)
				check(t, schema.Validate(document))
			}
		}
	}

	trend := trendOf(t, dir, "--maxmemory", "3mb")
	date, days := trend.FullAt.Format(time.DateOnly), int(trend.FullAt.Sub(night(7))/day)
	for format, wants := range map[string][]string{
		"table":      {"Full on " + date, "▁▂▃▄▅▆▇█", "2027-01-06  new"},
		"markdown":   {"Full on " + date, "`session:*`"},
		"html":       {"Full on " + date, `class="limit"`, `class="forecast"`, "&lt;/svg&gt;&lt;script&gt;"},
		"prometheus": {fmt.Sprintf("rdblens_trend_days_until_full{dataset=\"shop\"} %d\n", days)},
	} {
		out, _ := exits(t, 0, "trend", dir, "--maxmemory", "3mb", "--no-mask", "--label", "dataset=shop", "-f", format)
		requireText(t, out, wants...)
		if format == "html" && strings.Contains(out, "</svg><script>") {
			t.Error("a name is markup on the page")
		}
	}
}

func TestTwoServersInOneFolderAreNamed(t *testing.T) {
	dir := writeNights(t, 3, steady)
	for n := range 3 {
		writeDump(t, nightIn(dir, 10+n), night(n).Add(time.Hour), []run{{"other:%d", 100, 100, 0}})
	}
	table, message := exits(t, 3, "trend", dir, "--maxmemory", "100mb", "--fail-within", "30d")
	requireText(t, table, "No clear trend", "SEVERAL SERVERS")
	requireText(t, message, "no verdict: the backups look like those of several servers")
}

func TestFamiliesThatAreHiddenAlikeAreOne(t *testing.T) {
	dir := writeNights(t, 6, func(n int) []run {
		return append(steady(n), run{"to:ann@example.com:%d", 100 + 10*n, 100, 0}, run{"to:bob@example.com:%d", 100 + 20*n, 100, 0},
			run{"promo:%d", 25 - 2*n, 100, 0})
	})
	groups := []string{dir, "--group", "to:ann@example.com:*", "--group", "to:bob@example.com:*"}
	memory := func(trend *report.Trend, start string) (rows int, bytes int64) {
		for _, f := range trend.Families {
			if strings.HasPrefix(string(f.Pattern), start) {
				rows, bytes = rows+1, bytes+f.MemoryBytes[5]
			}
		}
		return rows, bytes
	}
	_, want := memory(trendOf(t, groups...), "to:")
	for _, hiding := range []string{"--mask", "--redact"} {
		trend := trendOf(t, append(groups, hiding)...)
		if rows, bytes := memory(trend, "to:"); rows != 1 || bytes != want {
			t.Errorf("%s: got %+v, want one row of %d bytes", hiding, trend.Families, want)
		}
		if rows, _ := memory(trend, "promo:"); rows != 1 {
			t.Errorf("%s: a family that once had over 20 keys is hidden: %+v", hiding, trend.Families)
		}
	}
	if metrics, _ := exits(t, 0, append([]string{"trend", "-f", "prometheus"}, groups...)...); strings.Count(metrics, `family="to:`) != 1 {
		t.Errorf("by default, the metrics are\n%s", metrics)
	}
}

func TestAFullCacheShowsWhatCrowdsItOut(t *testing.T) {
	dir := writeNights(t, 10, func(n int) []run {
		return []run{{"page:%d", 1500 - 60*n, 1000, time.Hour}, {"cart:%d", 400 + 60*n, 1000, 0}}
	})
	page, _ := exits(t, 0, "trend", dir, "--maxmemory", "2070kb", "--maxmemory-policy", "volatile-lru", "-f", "html")
	requireText(t, page, "One family crowds out the others", "Writes fail on 2027-01-2", "What cannot be evicted")
	if strings.Contains(page, "About 0") || strings.Contains(page, `class="number good"`) {
		t.Error("eviction shows as no growth, or as good news")
	}
}

func TestOneRedactedReportHidesTheNamesOfAllNights(t *testing.T) {
	dir := writeNights(t, 6, func(n int) []run { return append(steady(n), run{"falconwing:%d", 2, 9000, 0}) })
	redacted := filepath.Join(t.TempDir(), "redacted.json")
	exits(t, 0, "report", "--redact", nightIn(dir, 2), "-o", redacted)
	repeated, _ := exits(t, 0, "trend", "--redact", dir, redacted)
	check(t, os.Remove(nightIn(dir, 2)))
	if table, _ := exits(t, 0, "trend", dir, redacted); strings.Contains(table+repeated, "falconwing") || strings.Contains(table, "Events") {
		t.Errorf("got\n%s\n%s", table, repeated)
	}
}
