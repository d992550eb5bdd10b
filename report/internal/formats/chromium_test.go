//go:build integration

package formats

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/view"
)

func TestPageInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range mainSteps {
		t.Run(name, func(t *testing.T) { test(t, browser.newTab(t)) })
	}
	// These need a browser that can pose as a phone or a printer.
	for name, test := range map[string]func(*testing.T, chromiumTab){
		"themes": testThemes, "contrast": testContrast, "layout": testLayout, "phone": testPhone, "print": testPrint, "no script": testWithoutScript,
		"PDF": testPDF, "long names": testLongNames, "columns": testColumns, "advice": testAdvice,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser.newTab(t)) })
	}
}

func testThemes(t *testing.T, browser chromiumTab) {
	p := openPage(t, browser, shopReport())
	p.check(browser.emulate("screen", "dark"))
	p.holds(isDark)
	p.check(browser.emulate("screen", "light"))
	p.holds("!(" + isDark + ")")
	p.click("#theme")
	p.holds(isDark)
	p.check(browser.emulate("print", "dark"))
	p.holds("!(" + isDark + ")")
}

// testContrast holds every label of the map to WCAG's 4.5:1, in every colour and both themes.
func testContrast(t *testing.T, browser chromiumTab) {
	var prefixes []report.Prefix
	for i := range 10 {
		prefixes = append(prefixes, branchPrefix(fmt.Sprint(i, ":"), leafPrefix("a", 1, 1000), leafPrefix("b", 1, 1000)))
	}
	p := openPage(t, browser, reportOn(prefixes...))
	const contrasts = `(() => {
		const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
		const luminance = (label, opacity) => {
			for (const [style, alpha] of [[getComputedStyle(label.parentElement).backgroundColor, 1], [getComputedStyle(label).color, opacity]]) {
				Object.assign(canvas, { fillStyle: style, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
			}
			const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => (c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		return [...document.querySelectorAll(".tile > *")]
			.map((label) => luminance(label, Number(getComputedStyle(label).opacity)) / luminance(label, 0)).map((ratio) => Math.max(ratio, 1 / ratio));
	})()`
	for _, scheme := range []string{"light", "dark"} {
		p.check(browser.emulate("screen", scheme))
		if ratios := valueOf[[]float64](p, contrasts); len(ratios) < 50 || slices.Min(ratios) < 4.5 {
			t.Errorf("%s: the contrasts are %.1f", scheme, ratios)
		}
	}
}

func testLayout(t *testing.T, browser chromiumTab) {
	for _, r := range []*report.Report{hostileReport(), clusterReport(), reportOn()} {
		p := openPage(t, browser, r)
		p.holds(`(document.querySelectorAll("details").forEach((details) => (details.open = true)), !window.hacked)`)
		for _, width := range []int64{360, 768, 1280} {
			p.check(chromedp.Do(browser.ctx, chromedp.EmulateViewport(width, 800)))
			p.holds(`document.documentElement.scrollWidth <= innerWidth`)
			p.holds(`[...document.querySelectorAll(".masthead nav")].every((nav) => nav.scrollWidth <= nav.clientWidth)`)
		}
	}
	p := openPage(t, browser, hostileReport())
	p.shows("#families tr:first-child summary, .tile:first-child b", hostileNames[0], hostileNames[0])
}

func testPhone(t *testing.T, browser chromiumTab) {
	p := openPage(t, browser, shopReport())
	p.check(chromedp.Do(browser.ctx, chromedp.EmulateViewport(390, 664)))
	p.holds(`document.querySelector(".lead").getBoundingClientRect().bottom < innerHeight`)
	p.holds(`(document.querySelector("#map").scrollIntoView(), true)`)
	// A tap is a click that no pointer leaves afterwards.
	p.shows(".tile[aria-label^=catalog] b", "catalog")
	p.holds(`(document.querySelector(".tile[aria-label^=catalog]").click(), !document.querySelector("#tooltip").hidden)`)
	p.holds(`(scrollBy(0, 300), true)`)
	p.shows("#tooltip")
}

func testPrint(t *testing.T, browser chromiumTab) {
	const shard = "a-shard-whose-name-is-far-too-long-for-a-column-on-a-screen.rdb"
	r := clusterReport()
	r.Sources[1].Name, r.Top.Memory[0].Source = "backup/"+shard, "backup/"+shard
	p := openPage(t, browser, r)
	p.typeIn("#families .search", "user")
	p.check(browser.emulate("print", "light"))
	p.check(chromedp.Do(browser.ctx, chromedp.EmulateViewport(703, 1000))) // A4 within its margins
	p.shows("#keys tbody tr:first-child td:last-child", shard)
	p.shows("#keys tfoot th", "9,998 other keys")
	p.shows("#families .print-only", "Only the rows that match “user”")
	p.holds(`[...document.querySelectorAll(".listing, .listing td")].every((e) => e.scrollWidth <= e.clientWidth + 1)`)
}

// A PDF leaves out a character that is wholly clipped, as an underscore easily is.
func testPDF(t *testing.T, browser chromiumTab) {
	names := []string{"queue:reports_old", "rate_limit:*", "a_b"}
	r := reportOn(leafPrefix(names[0], 1, 9000), leafPrefix(names[1], 8, 900), leafPrefix(names[2], 1, 900))
	r.Top.Memory = []report.Key{stringKey(names[0], 9000)}
	p := openPage(t, browser, r)
	onScreen := valueOf[string](p, "document.body.innerText")
	pdf, err := chromedp.Call(browser.ctx, cdppage.PrintToPDF, cdppage.PrintToPDFParams{})
	p.check(err)
	extract := exec.Command("pdftotext", "-raw", "-", "-")
	extract.Stdin = bytes.NewReader(pdf.Data)
	onPaper, err := extract.Output()
	p.check(err)
	for _, name := range names {
		if got, want := strings.Count(strings.ReplaceAll(string(onPaper), "\n", ""), name), strings.Count(onScreen, name); got != want || want < 2 {
			t.Errorf("%s is %d times on the screen, and %d times in\n%s", name, want, got, onPaper)
		}
	}
}

// showsWhole holds if nothing cuts the text of the visible elements that a selector matches.
func (p openedPage) showsWhole(selector string) {
	p.Helper()
	cut := valueOf[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility() && (
		e.scrollWidth > e.clientWidth + 1 || e.textContent.endsWith("…") || e.getBoundingClientRect().right > e.closest(".card").getBoundingClientRect().right
	)).map((e) => e.textContent)`, selector))
	if len(cut) > 0 {
		p.Errorf("at %d px, these are cut: %q", valueOf[int](p, "innerWidth"), cut)
	}
}

func testLongNames(t *testing.T, browser chromiumTab) {
	const start = "httpcache::httpcache:GET:https://shop.example/api/v2/catalog/"
	trend := &report.Trend{DataBytes: 2000, Points: []report.TrendPoint{{SavedAt: savedAtNoon}, {SavedAt: savedAtNoon.AddDate(0, 0, 1)}}}
	shards := clusterReport()
	for i, end := range []string{"prices", "stock"} {
		trend.Families = append(trend.Families, report.TrendFamily{Pattern: report.Pattern(start + end), MemoryBytes: []int64{900, 1000}})
		shards.Sources[i].Name = strings.Repeat("production-cache-", 4) + end + ".rdb"
	}
	var page strings.Builder
	if err := HTML(&page, func(rows int) *view.Document { return view.TrendForPage(trend, rows) }); err != nil {
		t.Fatal(err)
	}
	advised := shopReport()
	advised.Advice = []report.Advice{{Kind: report.AdviceCompressValues, Pattern: start + "stock", SavesBytes: 1, AddsBytes: 1}}
	for markup, selector := range map[string]string{
		rendered(t, asPage, advised): "#advice tbody .name",
		page.String():                ".legend code, #families code",
		rendered(t, asPage, shards):  "#shards code",
	} {
		p := openMarkup(t, browser, markup)
		p.holds(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.textContent.includes("stock"))`, selector))
		for _, width := range []int64{320, 768, 1280} {
			p.check(chromedp.Do(browser.ctx, chromedp.EmulateViewport(width, 800)))
			p.showsWhole(selector)
		}
	}
}

// At any width, each figure ends where its heading does, and the words of a column start where theirs does.
func testColumns(t *testing.T, browser chromiumTab) {
	r := clusterReport()
	r.Advice = []report.Advice{}
	r.Families[4].LiveSlackBytes, r.Families[0].Library = 1<<20, "express-session"
	for i, part := range []string{"data.productSearchResults.items[].description", "id"} {
		r.Families[i].Values = &report.Values{Format: "json", CompressedShare: 0.2, Parts: []report.ValuePart{{Name: report.Part(part), Share: 0.6}}}
	}
	p := openPage(t, browser, r)
	for _, width := range []int64{320, 390, 768} {
		p.check(chromedp.Do(browser.ctx, chromedp.EmulateViewport(width, 800)))
		astray := valueOf[[]string](p, `[...document.querySelectorAll(".listing td")].filter((cell) => {
			const edge = (e) => {
				const range = document.createRange();
				range.selectNodeContents(e);
				return range.getBoundingClientRect()[e.matches(".words") ? "left" : "right"];
			};
			return cell.checkVisibility() && cell.textContent && Math.abs(edge(cell) - edge(cell.closest("table").rows[0].cells[cell.cellIndex])) > 2;
		}).map((cell) => cell.closest("table").ariaLabel + ": " + cell.textContent)`)
		if len(astray) > 0 {
			t.Errorf("at %d px, these are not under their headings: %q", width, astray)
		}
		p.showsWhole("#families :is(code, td), #values :is(code, td), #keys :is(code, td)")
	}
}

// The list of advice has a running total, and a sentence names its items. So it is neither sorted nor folded.
func testAdvice(t *testing.T, browser chromiumTab) {
	r := shopReport()
	for i := range int64(15) {
		r.Advice = append(r.Advice, report.Advice{
			Kind: report.AdviceEncodingLimits, Pattern: report.Pattern(fmt.Sprintf("f%d:*", i+1)), SavesBytes: 99_000 - i, AddsBytes: 99_000 - i,
			Effort: []report.Effort{report.EffortCode, report.EffortConfig}[i%2], How: fmt.Sprintf("CONFIG SET a %d\nCONFIG REWRITE", i+1),
		})
	}
	r.Capacity, r.Relief = &report.Capacity{UsedBytes: 9 << 20, MaxMemoryBytes: 12 << 20}, &report.Relief{Items: []int{1, 13}, Enough: true}
	p := openPage(t, browser, r)
	const totals = `[...document.querySelectorAll("#advice tbody tr")].filter((row) => row.checkVisibility()).map((row) => +row.cells[3].dataset.value)`
	p.click("#advice thead th:last-child")
	p.holds(`[...document.querySelectorAll(".command")].some((e) => e.innerText.includes("a 14\nCONFIG REWRITE") && e.querySelector("button").checkVisibility())`)
	for _, media := range []string{"screen", "print"} {
		p.check(browser.emulate(media, "light"))
		if got := valueOf[[]int64](p, totals); len(got) != 15 || !slices.IsSorted(got) {
			t.Errorf("in %s, the running totals are %v", media, got)
		}
	}
}

func testWithoutScript(t *testing.T, browser chromiumTab) {
	p := openPage(t, browser, shopReport())
	_, err := chromedp.Call(browser.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	p.check(err)
	p.check(p.reload())
	p.shows(".tiles .figure", "8.00 MiB", "10,001", "8.00 MiB", "1")
	p.shows(".findings h2", "100% of memory never expires", "1 big key")
	p.shows("#families tr:first-child summary", "user:*:cart")
	p.shows("button, input, #map")
}

type chromium struct{ ctx context.Context }

func startChromium(t *testing.T) chromium {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	// The defaults turn off background networking, and the sandbox only for root.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return chromium{browser}
}

// A chromiumTab fails its test on any console message, and on any request but for a page.
type chromiumTab struct{ ctx context.Context }

func (c chromium) newTab(t *testing.T) chromiumTab {
	t.Helper()
	var mu sync.Mutex
	var complaints []string
	tab, closeTab := chromedp.NewContext(c.ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		if complaint := complaintOf(event); complaint != "" {
			complaints = append(complaints, complaint)
		}
	}))
	tab, cancel := context.WithTimeout(tab, 2*time.Minute)
	t.Cleanup(func() {
		closeTab()
		cancel()
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			t.Error(complaint)
		}
	})
	if err := chromedp.Do(tab, chromedp.EmulateViewport(1280, 900)); err != nil {
		t.Fatal(err)
	}
	return chromiumTab{tab}
}

func complaintOf(event any) string {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(event.Request.URL, "file:") || !strings.HasSuffix(event.Request.URL, "/report.html") {
			return "request for " + event.Request.URL
		}
	case *log.EventEntryAdded:
		return "browser log: " + event.Entry.Text
	case *runtime.EventExceptionThrown:
		return "exception: " + event.ExceptionDetails.Exception.Description
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprint("console.", event.Type)
	}
	return ""
}

func (c chromiumTab) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}
func (c chromiumTab) reload() error           { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c chromiumTab) press(keys string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c chromiumTab) click(selector string) error {
	return chromedp.Do(c.ctx, chromedp.Click(chromedp.CSS(selector)))
}

func (c chromiumTab) evaluate(expression string) (json.RawMessage, error) {
	text, err := chromedp.Run(c.ctx, chromedp.Evaluate[string]("JSON.stringify("+expression+")"))
	return json.RawMessage(text), err
}

func (c chromiumTab) emulate(media, scheme string) error {
	_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	return err
}
