package family

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// minNumbered is how many values that differ only in a short number fold, however many keys each has.
const minNumbered = 2 * minEvidence

// lookalikes returns, of the values that no open set took, those that differ from each other only as identifiers do.
// One with a short number, such as node7 or a3f9c, is a word if it is alone, as oauth2 must be.
func (g *group) lookalikes() []foldSet {
	byKind := map[string][]*value{}
	for _, v := range g.values {
		if !v.folded {
			kind := kindOf(v.text)
			byKind[kind] = append(byKind[kind], v)
		}
	}
	var sets []foldSet
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		values := byKind[kind]
		isSure := func(v *value) bool { return withoutForm(v.text) == kind }
		if len(values) < minNumbered && count(values, hasIdentifier) < minEvidence {
			beside := keysOf(slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return !isSure(v) })) >= minEvidence
			// Beside bare numbers, v2 with many keys is a word. Beside order1234, order12 never is.
			values = slices.DeleteFunc(values, func(v *value) bool {
				folds := isSure(v) || beside && (v.keys <= rareKeys || keyname.HasWord(kind))
				return !folds
			})
		}
		if len(values) > 1 {
			prefix, suffix := sharedEnds(values)
			sets = append(sets, foldSet{prefix + string(keyname.MarkToken) + suffix, values})
		}
	}
	return sets
}

func hasIdentifier(v *value) bool { return strings.Contains(v.text, keyname.Identifier) }

// kindOf returns text with an identifier for each number, and for each token that is little else.
func kindOf(text string) string {
	if (!utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0) && !strings.HasPrefix(text, keyname.JavaHeader) {
		return keyname.Identifier // binary
	}
	var kind []byte
	for text = withoutForm(text); text != ""; {
		length, found := keyname.Leading(text, keyname.Alphanumeric|keyname.Control)
		token := text[:max(length, 1)]
		switch {
		case found&(keyname.Digit|keyname.Control) == 0:
			kind = append(kind, token...)
		case !keyname.HasLongWord(token):
			kind = keyname.AppendIdentifier(kind)
		default:
			for _, c := range []byte(token) {
				if keyname.Classes[c] == keyname.Digit || c == keyname.MarkID {
					kind = keyname.AppendWildcard(kind)
				} else {
					kind = append(kind, c)
				}
			}
		}
		text = text[len(token):]
	}
	return withoutForm(string(kind))
}

// withoutForm drops what varies in how one identifier is written: the extension
// of a file that it names, and the punctuation of a phone number or of coordinates.
func withoutForm(text string) string {
	const longestExtension = len(".jpeg")
	extension := path.Ext(text)
	if stem := strings.TrimSuffix(text, extension); len(extension) <= longestExtension && strings.HasSuffix(stem, keyname.Identifier) && !strings.Contains(stem, ".") {
		text = stem
	}
	if strings.Contains(text, keyname.Identifier) && keyname.KindsIn(text).Only(keyname.Punctuation|keyname.Control) {
		return keyname.Identifier
	}
	return text
}

// hideLoneTokens folds the random tokens that had too few siblings, so that no row prints one.
func hideLoneTokens(entries []*entry, depth int) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		return depth >= len(e.segments) || keyname.IsFolded(e.segments[depth]) || keyname.EndsInRest(e.segments[depth])
	})
	// A token may read as words, in whole or in part. It is still as long as those beside it.
	tokenLengths := map[int]bool{}
	for _, e := range entries {
		if text := e.segments[depth]; len(text) >= keyname.MinLongToken && keyname.HideTokens(text) == string(keyname.MarkToken) {
			tokenLengths[keyname.FeaturesOf(text).Length] = true
		}
	}
	for _, e := range entries {
		text := e.segments[depth]
		e.segments[depth] = keyname.HideTokens(text)
		if f := keyname.FeaturesOf(text); tokenLengths[f.Length] && e.keys <= rareKeys && (f.Found&keyname.Upper != 0 && !f.IsMostlySyllables() || f.CaseChanges > 1 || f.Longest == f.Length) {
			e.segments[depth] = string(keyname.MarkToken)
		}
	}
}
