package family

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// segmentFor returns the segment that values fold into: a wildcard between the text that they share.
func segmentFor(values []*value) string {
	if len(values) == 1 {
		return values[0].text
	}
	prefix, suffix := sharedEnds(values)
	var tokens int64
	for _, v := range values {
		middle := v.text[len(prefix) : len(v.text)-len(suffix)]
		if v.folded && strings.IndexByte(middle, keyname.MarkAny) < 0 || !v.folded && isToken(middle) {
			tokens += v.keys
		}
	}
	if tokens >= keysOf(values)*2/3 && tokens > 0 {
		return prefix + string(keyname.MarkToken) + suffix
	}
	return prefix + string(keyname.MarkAny) + suffix
}

// isToken reports whether text is mostly a random token.
func isToken(text string) bool {
	return 2*len(keyname.HideTokens(text)) < len(text)
}

// sharedEnds returns the fixed text that all values start with, and that they all end with.
func sharedEnds(values []*value) (prefix, suffix string) {
	prefix, suffix = beforeFold(values[0].text), afterFold(values[0].text)
	shortest := len(values[0].text)
	for _, v := range values[1:] {
		for !strings.HasPrefix(v.text, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
		for !strings.HasSuffix(v.text, suffix) {
			suffix = suffix[1:]
		}
		shortest = min(shortest, len(v.text))
	}
	prefix = fixedPrefix(prefix, values)
	return prefix, fixedSuffix(suffix[max(len(prefix)+len(suffix)-shortest, 0):])
}

// fixedPrefix cuts from a shared prefix what the identifiers have in common by their
// nature: the header of a web token, or the time at the start of an ordered one.
func fixedPrefix(prefix string, values []*value) string {
	if start, end := keyname.FindToken(prefix); end > 0 {
		prefix = prefix[:start]
	}
	last := len(prefix) - keyname.Trailing(prefix, keyname.InToken)
	prefix = prefix[:last+gluedWordLength(prefix[last:], last, values)]
	if !keyname.HasWord(prefix) {
		brackets, _ := keyname.Leading(prefix, keyname.Punctuation)
		return strings.TrimRight(prefix[:brackets], "-_")
	}
	return strings.TrimRight(prefix, keyname.Identifier)
}

// gluedWordLength returns how much of token, which all values have at the offset at, is a word.
func gluedWordLength(token string, at int, values []*value) int {
	letters, found := keyname.Leading(token, keyname.Letter|keyname.NonASCII)
	if found&keyname.NonASCII != 0 {
		whole := strings.ToValidUTF8(token[:letters], "")
		if utf8.RuneCountInString(whole) < 2 || !strings.HasPrefix(token, whole) {
			return 0
		}
		return len(whole)
	}
	if word := token[:len(token)-keyname.Trailing(token, keyname.Digit)]; keyname.FeaturesOf(word[letters:]).InSyllables > keyname.MinWordLetters && keyname.IsWord(word) {
		return len(word) // it has a number inside, as userV2ById has
	}
	// Before a plain number, any letters are a word: u123, ORD123.
	numbered := !slices.ContainsFunc(values, func(v *value) bool {
		next, _ := keyname.Leading(v.text[at+letters:], keyname.Digit|keyname.Control)
		return next == 0 || isToken(v.text[at+letters:])
	})
	if numbered || letters > 0 && keyname.FeaturesOf(token[:letters]).IsMostlySyllables() || letters >= keyname.MinWordLetters && (found.Only(keyname.Upper) || found.Only(keyname.Lower)) {
		return letters
	}
	return 0
}

// fixedSuffix cuts a shared suffix to whole words, or else to closing brackets.
func fixedSuffix(suffix string) string {
	partial, _ := keyname.Leading(suffix, keyname.InToken|keyname.Control)
	suffix = suffix[partial:]
	if !keyname.HasWord(suffix) || keyname.HideTokens(suffix) != suffix {
		return suffix[len(strings.TrimRight(suffix, ")]}>")):]
	}
	return suffix
}

// beforeFold returns the text before the first wildcard for folded values.
func beforeFold(text string) string {
	if at := strings.IndexAny(text, keyname.FoldMarks); at >= 0 {
		return text[:at]
	}
	return text
}

// afterFold returns the text after the last wildcard for folded values.
func afterFold(text string) string {
	return text[strings.LastIndexAny(text, keyname.FoldMarks)+1:]
}
