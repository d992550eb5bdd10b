package text

import (
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Clip escapes text, and cuts it to at most limit characters, marking the cut.
func Clip(text string, limit int) string {
	text = Printable(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// Width counts the columns that printable text takes on a terminal. A Chinese character takes two, and a colour none.
func Width(text string) int {
	return twwidth.WidthNoCache(text) // the cache would hold on to thousands of long names
}

// Fit escapes text, and cuts it to a width in columns, marking the cut.
func Fit(text string, width int) string {
	text = Printable(text)
	if len(text) <= width || leading(text, width) == text {
		return text
	}
	return leading(text, width-Width("…")) + "…"
}

// Wrap escapes text, and breaks it into lines of a width in columns, at spaces where it can.
func Wrap(text string, width int) (lines []string) {
	text = Printable(text)
	width = max(width, 2) // room for any one character
	for {
		head := leading(text, width)
		if head == text {
			return append(lines, text)
		}
		if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > 0 {
			head = text[:space]
		}
		lines = append(lines, strings.TrimRight(head, " "))
		text = strings.TrimLeft(text[len(head):], " ")
		if text == "" {
			return lines
		}
	}
}

// leading returns as much of printable text as fits the width.
func leading(text string, width int) string {
	for i, r := range text {
		width -= Width(string(r))
		if width < 0 {
			return text[:i]
		}
	}
	return text
}
