package formats

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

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
