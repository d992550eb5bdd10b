package family

import (
	"maps"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// maxBranches is how many families may share a position that other segments already name.
const maxBranches = 10

// divide splits the values of an open group where they branch into families,
// as tokenSession… and basket… do. Each set keeps the text that its values share.
func divide(values []*value, named bool) []foldSet {
	if len(values) == 0 {
		return nil
	}
	prefix, suffix := sharedEnds(values)
	middle := func(v *value) string { return v.text[len(prefix) : len(v.text)-len(suffix)] }
	glued := prefix[len(prefix)-keyname.Trailing(prefix, keyname.InToken):] // user, of user_… and users_…
	var best [][]*value
	for _, branchOf := range []func(string) string{
		func(text string) string { return firstWord(glued + text) },
		lastWord,
		func(text string) string { return firstLetters(text, keyname.MinWordLetters+1) },
		func(text string) string { return firstLetters(text, keyname.MinWordLetters) },
	} {
		branches := branchesBy(values, func(v *value) string { return branchOf(middle(v)) })
		if isFreeText(branches, values, middle) {
			best = nil
			break
		}
		dropCommonWords(branches, values, middle)
		if families := familiesAmong(branches, values, prefix, named); keysOf(slices.Concat(families...)) > keysOf(slices.Concat(best...)) {
			best = families
		}
	}
	if best == nil {
		return []foldSet{{segmentFor(values), values}}
	}
	var sets []foldSet
	for _, branch := range best {
		sets = append(sets, divide(branch, named)...)
	}
	return append(sets, divide(without(values, sets), named)...)
}

// branchesBy groups the values by the text that branchOf gives, and keeps the branches that are too large to be chance.
func branchesBy(values []*value, branchOf func(*value) string) map[string][]*value {
	branches := map[string][]*value{}
	for _, v := range values {
		if text := branchOf(v); text != "" {
			branches[text] = append(branches[text], v)
		}
	}
	keys, memory := keysOf(values), memoryOf(values)
	maps.DeleteFunc(branches, func(_ string, branch []*value) bool {
		large := keysOf(branch) >= keys/maxEnumeration || memoryOf(branch) >= memory/maxEnumeration
		many := len(branch) >= minEvidence || slices.ContainsFunc(branch, isFoldedValue)
		return !large || !many || len(branch) == len(values)
	})
	return branches
}

// dropCommonWords drops a branch by its last word, if more keys have some rare word in that place. Then it is only a common word of slugs.
func dropCommonWords(branches map[string][]*value, values []*value, middle func(*value) string) {
	if len(branches) == 0 {
		return
	}
	rare := map[byte]int64{} // by the punctuation before the word
	for _, v := range values {
		if text := lastWord(middle(v)); text != "" && branches[text] == nil && slices.ContainsFunc(words(text), keyname.IsWord) {
			rare[text[0]] += v.keys
		}
	}
	maps.DeleteFunc(branches, func(text string, branch []*value) bool { return rare[text[0]] > keysOf(branch) })
}

// familiesAmong returns the branches that are families. Where other segments name the family, or the prefix
// that the values share does, the first words of titles and of people's names must not pass for those.
func familiesAmong(branches map[string][]*value, values []*value, prefix string, named bool) (families [][]*value) {
	var covered int64
	for _, branch := range branches {
		covered += keysOf(branch)
	}
	complete := len(branches) <= maxBranches && covered >= keysOf(values)*9/10
	for _, text := range slices.Sorted(maps.Keys(branches)) {
		branch := branches[text]
		// A prefix is as good as a segment if it ends in other punctuation than the branch has, as p/ does before a slug.
		named := named || keyname.HasWord(prefix) && keyname.Trailing(prefix, keyname.Punctuation) > 0 && !strings.Contains(text, prefix[len(prefix)-1:])
		isExtension := text[0] == '.' && strings.Count(text, ".") == 1 // of a file or a domain
		switch {
		case named && isExtension:
		case complete, slices.ContainsFunc(words(text), keyname.IsWord) && (!named && len(text) > keyname.MinWordLetters || strings.IndexByte(segmentFor(branch), keyname.MarkToken) >= 0):
			families = append(families, branch)
		}
	}
	return families
}

// isFreeText reports whether the words that open most branches also come later in the values, as in titles and search terms.
func isFreeText(branches map[string][]*value, values []*value, middle func(*value) string) bool {
	if len(branches) < 3 {
		return false
	}
	first, later := map[string]bool{}, map[string]bool{}
	for _, v := range values {
		for i, word := range words(middle(v)) {
			first[word], later[word] = first[word] || i == 0, later[word] || i > 0
		}
	}
	moving := 0
	for text := range branches {
		if own := words(text); len(own) > 0 && first[own[0]] && later[own[0]] {
			moving++
		}
	}
	return 2*moving > len(branches)
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && keyname.Classes[r]&keyname.Alphanumeric == 0 })
}

// firstWord returns text up to the punctuation after its first word, or "".
func firstWord(text string) string {
	text = beforeFold(text)
	start, _ := keyname.Leading(text, ^keyname.InToken)
	length, _ := keyname.Leading(text[start:], keyname.InToken)
	if length == 0 || start+length == len(text) || keyname.Classes[text[start]] == keyname.Digit {
		return ""
	}
	return text[:start+length+1]
}

// lastWord returns text from the punctuation before its last word, or "".
func lastWord(text string) string {
	text = afterFold(text)
	end := len(text) - keyname.Trailing(text, ^keyname.InToken)
	start := end - keyname.Trailing(text[:end], keyname.InToken)
	if start == end || start == 0 || keyname.Classes[text[start-1]] != keyname.Punctuation || !keyname.HasLongWord(text[start:end]) {
		return ""
	}
	return text[start-1:]
}

// firstLetters returns so many letters from the start of text, or the two before a number. They could be a word glued to an identifier.
func firstLetters(text string, count int) string {
	length, _ := keyname.Leading(text, keyname.Letter)
	switch {
	case length >= count:
		return text[:count]
	case length == 2 && length < len(text) && keyname.Classes[text[length]]&(keyname.Digit|keyname.Control) != 0:
		return text[:length]
	}
	return ""
}
