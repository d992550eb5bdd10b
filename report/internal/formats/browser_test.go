//go:build integration

package formats

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A tab is a browser's, driven as a user would.
type tab interface {
	navigate(address string) error
	reload() error
	click(selector string) error
	press(keys string) error // spelled as in package kb
	evaluate(expression string) (json.RawMessage, error)
}

// mainSteps run in every browser.
var mainSteps = map[string]func(*testing.T, tab){
	"zoom": testZoom, "history": testHistory, "keyboard": testKeyboard, "crowd": testCrowd,
	"tables": testTables, "no TTL": testNoTTL, "patterns": testPatterns, "row search": testRowSearch, "empty name": testEmptyName,
	"tooltip": testTooltip, "empty shards": testEmptyShards, "figures": testFigures,
}

const (
	tileNames   = "#treemap .tile b"
	cartCommand = "rdblens keys --row 'user:*:cart' dump.rdb"
	isDark      = `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128`
)

func testZoom(t *testing.T, browser tab) {
	p := openPage(t, browser, shopReport())
	p.shows(".lead code", "user:*:cart", "user:*:profile")
	p.shows(tileNames, "user:*:", "cart", "profile", "session:*", "catalog", "优惠券:*")
	p.click(`.tile.group b`)
	p.shows("#crumbs button", "All keys", "user:*:")
	p.shows("#treemap .tile", "cart3.00 MiB", "profile2.00 MiB")

	p.click(`input[value=keys]`)
	p.shows("#treemap .tile", "profile2,048", "cart1,024")
	p.click(`.tile[aria-label^="user:*:cart"]`)
	p.shows("#map-command code", cartCommand)
	p.shows("#tooltip code, #tooltip dd:nth-of-type(-n+2)", "user:*:cart", "3.00 MiB", "37.5% of all")

	p.click("#crumbs button")
	p.shows(tileNames, "session:*", "user:*:", "profile", "cart", "优惠券:*", "catalog")
}

func testKeyboard(t *testing.T, browser tab) {
	p := openPage(t, browser, shopReport())
	p.typeIn("input[value=memory]", kb.Tab+kb.Tab+kb.ArrowRight)
	p.shows("#tooltip code", "user:*:cart")
	p.check(p.press(kb.ArrowLeft + kb.Enter))
	p.shows("#crumbs button", "All keys", "user:*:")
	p.check(p.press(kb.Escape))
	p.shows("#crumbs button", "All keys")
	p.shows(".tile:focus b", "user:*:")

	// Back draws new tiles, and the keys work on those.
	p.check(p.press(kb.Enter))
	p.shows("#crumbs button", "All keys", "user:*:")
	p.holds(`(history.back(), true)`)
	p.shows("#crumbs button, .tile:focus b", "All keys", "cart")
	p.check(p.press(kb.ArrowLeft + kb.Enter))
	p.shows("#crumbs button", "All keys", "user:*:")

	p.typeIn("#families .search", kb.Tab+kb.Enter)
	p.shows("#families [aria-sort=ascending]", "Family")
}

// Slivers are gathered under one tile, which zooms like any other.
func testCrowd(t *testing.T, browser tab) {
	prefixes := []report.Prefix{leafPrefix("huge", 1, 1<<30)}
	for i := range 40 {
		prefixes = append(prefixes, leafPrefix(fmt.Sprint("small", i), 1, 100))
	}
	p := openPage(t, browser, reportOn(prefixes...))
	p.click(".tile.rest")
	p.shows("#crumbs button", "All keys", "40 smaller")
	p.holds(`document.querySelectorAll(".tile").length === 40`)

	p.shows("#families output", "Showing 12 of 41")
	p.shows("#families tfoot :is(th, td:nth-child(-n+4))", "29 more rows", "2.83 KiB", "<0.1%", "29")
	p.check(p.reload())
	p.shows("#crumbs button", "All keys", "40 smaller")
	p.typeIn("#families .search", "small39")
	p.shows("#families summary", "small39")
	p.check(p.press(strings.Repeat(kb.Backspace, 2)))
	p.click("#families .pager button")
	p.shows("#families output", "Showing 40 of 40 matches")
}

func testTables(t *testing.T, browser tab) {
	p := openPage(t, browser, shopReport())
	const names, byKeys = "#families summary", "#families thead th:nth-child(4) button"
	p.click(byKeys)
	p.shows(names, "session:*", "user:*:profile", "user:*:cart", "优惠券:*", "catalog")
	p.click(byKeys)
	p.shows(names, "catalog", "优惠券:*", "user:*:cart", "user:*:profile", "session:*")

	p.typeIn("#families .search", "USER")
	p.shows(names, "user:*:cart", "user:*:profile")
	p.click("#families tr:not([hidden]) summary")
	p.shows("#families summary + .command code", cartCommand)

	// The command and the advice of a row are not searched.
	p.typeIn("#keys .search", "rdblens")
	p.shows("#keys summary, #keys output", "Nothing matches")
}

// The script spells its own figures, and must agree with package text.
func testFigures(t *testing.T, browser tab) {
	p := openPage(t, browser, reportOn())
	script, err := os.ReadFile("assets/units.js")
	p.check(err)
	var agreements []string
	for n := int64(1); n < 1<<53; n += max(n/16&^127, 1) {
		agreements = append(agreements, fmt.Sprintf("(formatBytes(%d) + formatCount(%[1]d) + formatShare(%[1]d %% 2001, 2000) === %q || %[1]d)",
			n, text.Bytes(n)+text.Count(n)+text.Share(n%2001, 2000)))
	}
	differing := valueOf[[]int64](p, "(() => {"+string(script)+"return ["+strings.Join(agreements, ",")+"].filter((n) => n !== true)})()")
	if len(differing) > 0 {
		t.Errorf("they differ on %v", differing)
	}
}

func testHistory(t *testing.T, browser tab) {
	p := openPage(t, browser, shopReport())
	wasDark := valueOf[bool](p, isDark)
	p.click(`.tile.group b`)
	p.click(`input[value=keys]`)
	p.click("#theme")
	p.check(p.reload())
	p.shows("#treemap .tile", "profile2,048", "cart1,024")
	p.holds(fmt.Sprintf(`document.querySelector("#measures :checked").value === "keys" && (%s) === %t`, isDark, !wasDark))

	// A link to a section is a step of its own, and leaves the zoom alone.
	p.click(`nav a[href="#keys"]`)
	p.shows("#crumbs button", "All keys", "user:*:")
	p.holds(`(history.go(-2), true)`)
	p.shows("#crumbs button", "All keys")
	p.holds(fmt.Sprintf(`(%s) === %t`, isDark, !wasDark))
	p.holds(`(history.forward(), true)`)
	p.shows("#crumbs button", "All keys", "user:*:")
}

func testNoTTL(t *testing.T, browser tab) {
	large, small := leafPrefix("large:*", 1000, 1024), leafPrefix("small:*", 10, 1024)
	large.NoTTLKeys, large.NoTTLMemoryBytes = 100, 100*1024
	huge := leafPrefix("huge:*", 5000, 1024)
	huge.NoTTLKeys, huge.NoTTLMemoryBytes = 0, 0
	p := openPage(t, browser, reportOn(huge, large, small))
	p.click("#families thead th:nth-child(7) button")
	p.shows("#families [aria-sort]", "No TTL")
	p.shows("#families summary, #families tbody td:nth-child(7)", "large:*", "100 KiB", "small:*", "10.0 KiB", "huge:*", "0 B")
	p.click("#families summary")
	p.holds(`document.querySelector("#families [open] .command:last-child code").textContent.includes(" --no-ttl ")`)
}

func testPatterns(t *testing.T, browser tab) {
	r := shopReport()
	r.Top.Memory = append(r.Top.Memory, stringKey("user:7:cart:old", 9), stringKey("xuser:7:cart", 8), stringKey("user:a b:cart", 7))
	p := openPage(t, browser, r)
	p.typeIn("#keys .search", "user:*:cart")
	p.shows("#keys summary", "user:7:cart", `"user:a b:cart"`)
	p.shows("#keys .offer code", cartCommand)

	// Under a policy, a command names its file, and not each of its families.
	r.Settings.PolicyFile, r.Settings.Groups = "rules.yaml", []report.Pattern{"user:*:cart", "user:*:profile", "catalog"}
	p = openPage(t, browser, r)
	p.typeIn("#keys .search", "session:*")
	p.shows("#keys .offer code, #keys output", "rdblens keys --row 'session:*' --policy rules.yaml dump.rdb", "None of this family’s keys is among the leaders")
}

// A row's pattern finds that row's keys, and not those of the narrower rows that it also fits.
func testRowSearch(t *testing.T, browser tab) {
	r := reportOn(leafPrefix("bull:hooks:*", 9, 900), leafPrefix("bull:hooks:*:logs", 9, 800), leafPrefix("bull:hooks:failed", 1, 700),
		leafPrefix(`\xac\x0a\[a\\:*`, 9, 60))
	const binary = `"\xac\n[a\\:7"`
	for _, name := range []string{"bull:hooks:1", "bull:hooks:1:logs", "bull:hooks:failed", "\xac\n[a\\:7"} {
		r.Top.Memory = append(r.Top.Memory, stringKey(name, 50))
	}
	for query, want := range map[string][]string{
		"bull:hooks:*":    {"bull:hooks:1"},
		"bull:*:1*":       {"bull:hooks:1", "bull:hooks:1:logs"}, // which is no row
		`\xac\x0a\[a\\:*`: {binary},
		`\xac\x0a\[a\\*`:  {binary},
	} {
		p := openPage(t, browser, r)
		p.typeIn("#keys .search", query)
		p.shows("#keys summary", want...)
	}
}

func testTooltip(t *testing.T, browser tab) {
	half := leafPrefix("half:*", 1, 1<<20)
	half.NoTTLMemoryBytes /= 2
	p := openPage(t, browser, reportOn(leafPrefix("many:*", 1999, 1024), half))
	p.click(`.tile[aria-label^="half"]`)
	p.shows("#tooltip dd:is(:nth-of-type(4), :last-of-type)", "<0.1% of all", "50.0% of its memory")
}

func testEmptyShards(t *testing.T, browser tab) {
	r := clusterReport()
	r.Sources = append(r.Sources, report.Source{Name: "backup/7002.rdb"}, report.Source{Name: "backup/7003.rdb"})
	p := openPage(t, browser, r)
	p.holds(`/2 of 4 shards are empty, and one holds 3\.25 times the average.*7002\.rdb, 7003\.rdb/s.test(document.querySelector(".findings").innerText)`)
}

func testEmptyName(t *testing.T, browser tab) {
	p := openPage(t, browser, reportOn(leafPrefix("", 1, 100)))
	p.shows(".lead code, .tile.c0 b, #families summary", `""`, `""`, `""`)
}

// An openedPage is a report in a tab.
type openedPage struct {
	*testing.T
	tab
}

func openPage(t *testing.T, browser tab, r *report.Report) openedPage {
	t.Helper()
	return openMarkup(t, browser, rendered(t, asPage, r))
}

func openMarkup(t *testing.T, browser tab, markup string) openedPage {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	p := openedPage{t, browser}
	p.check(os.WriteFile(path, []byte(markup), 0o666))
	p.check(p.navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	return p
}

func (p openedPage) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p openedPage) click(selector string) {
	p.Helper()
	p.check(p.tab.click(selector))
}

func (p openedPage) typeIn(selector, keys string) {
	p.Helper()
	p.holds(fmt.Sprintf(`(document.querySelector(%q).focus(), true)`, selector))
	p.check(p.press(keys))
}

func valueOf[T any](p openedPage, expression string) (value T) {
	p.Helper()
	text, err := p.evaluate(expression)
	p.check(err)
	p.check(json.Unmarshal(text, &value))
	return value
}

func (p openedPage) holds(condition string) {
	p.Helper()
	if !valueOf[bool](p, condition) {
		p.Errorf("false: %s", condition)
	}
}

// shows waits until the visible elements that a selector matches have these texts.
func (p openedPage) shows(selector string, want ...string) {
	p.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		got := valueOf[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent)`, selector))
		if slices.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.Fatalf("%s shows %q, want %q", selector, got, want)
		}
	}
}
