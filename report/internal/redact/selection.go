package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// selection returns flags without the text that could give a name away.
func (n *Names) selection(filters report.Selection) report.Selection {
	filters = slices.Clone(filters)
	for i, filter := range filters {
		if flag, quoted, hasValue := strings.Cut(filter, " "); hasValue && !n.showsFilter(flag, strings.Trim(quoted, "'")) {
			filters[i] = flag + " " + text.ShellWord(report.HiddenText)
		}
	}
	return filters
}

// showsFilter is false of a flag that it does not know.
func (n *Names) showsFilter(flag, value string) bool {
	switch pattern := report.Pattern(value); flag {
	case "--type", "--db", "--min-memory", "--min-elements", "--expires-within", "--idle-over", "--keys-from":
		return true
	case "--match", "--family", "--row":
		return n.Pattern(pattern) == pattern && n.showsWords(value, n.isInPattern)
	case "--exclude": // what it names is in no family
		return n.Pattern(pattern) == pattern && n.showsWords(value, func(word string) bool { return n.isInPattern(word) || isPlainWord(word) })
	case "--regex":
		literal := strings.ReplaceAll(regexpClass.ReplaceAllLiteralString(value, "*"), `\`, "")
		return n.level < Redact && MaskPattern(literal) == literal && n.showsWords(literal, n.isInPattern)
	}
	return false
}

var (
	regexpClass   = regexp.MustCompile(`\\[A-Za-z]|\[[^\]]*\]|\(\?[a-z]*[:)]`)
	partOfAddress = regexp.MustCompile(`@|%40|\d\.[\d*?\[]|\*\.\d`)
	word          = regexp.MustCompile(`[\pL\pN]+`)
)

// showsWords judges a pattern that a user typed. It may hold any part of a token or an address, and a part need not look like one.
func (n *Names) showsWords(pattern string, isShown func(word string) bool) bool {
	return slices.Contains(n.patterns, report.Pattern(pattern)) || !partOfAddress.MatchString(pattern) &&
		!slices.ContainsFunc(word.FindAllString(pattern, -1), func(word string) bool { return !number.MatchString(word) && !isShown(word) })
}

func (n *Names) isInPattern(word string) bool {
	return slices.ContainsFunc(n.patterns, func(pattern report.Pattern) bool { return strings.Contains(string(pattern), word) })
}
