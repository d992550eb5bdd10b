package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rdblens/rdblens/report/internal/keyname"
)

// Package keyname also tells tokens from words, but errs towards words, since siblings settle the doubt there.
// Here a miss shows a secret, so these rules err towards tokens.
//
// Random text is told from words by its breaks: changes between digits, capitals and small letters,
// and pairs of consonants that words seldom have. Each break adds to a score, and each byte takes from it.
// Whatever stretch of text reaches tokenScore is a token.
const (
	byteScore    = -5
	changeScore  = 15
	oddPairScore = 22
	tokenScore   = 34

	minTokenBytes = 7 // shorter text, such as cfg or pbkdf2, is no secret
)

var (
	// A piece is what lies between the punctuation of a run.
	piece = regexp.MustCompile(`(?:[A-Za-z0-9]|%[0-9A-F]{2})+`)
	// These are tokens whatever their score: hex, and what is too long for a word or a 64-bit number.
	sureToken = regexp.MustCompile(`^(?:(?:0x)?(?:[0-9a-f]{8,}|[0-9A-F]{8,})|[a-z0-9]{32,}|[A-Z0-9]{26,})$`)
	number    = regexp.MustCompile(`^\d{1,20}$`)
	plainWord = regexp.MustCompile(`^(?:[A-Z]?[a-z]{3,}(?:[A-Z][a-z]+)*(?:V\d)?|[A-Z]{5,})$`)
	mixedCase = regexp.MustCompile(`[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z].*\d[A-Z]|[A-Z].*\d[a-z]`)
)

// maskTokens hides the tokens in a run.
func maskTokens(text string) string {
	pieces := piece.FindAllStringIndex(text, -1)
	hidden := make([]bool, len(pieces))
	if len(text) >= minTokenBytes {
		hidden = randomPieces(text, pieces)
	}
	for i, p := range pieces {
		word := text[p[0]:p[1]]
		// A pattern may have kept the end of a token, as in sess:*-xQIDa.
		besideWildcard := strings.Contains(text[max(p[0]-2, 0):min(p[1]+2, len(text))], "*")
		isLeftover := besideWildcard && hasMixedCase(word) && !isPlainWord(word)
		hidden[i] = hidden[i] || isLeftover || isLongToken(word)
	}
	hideBase64(text, pieces, hidden)

	// Punctuation goes too, unless it has a word or a wildcard beside it.
	var masked strings.Builder
	keep := func(between string) {
		if strings.Trim(between, "-_+/=") != "" {
			masked.WriteString(between)
		}
	}
	end := 0
	for i, p := range pieces {
		if hidden[i] {
			keep(text[end:p[0]])
			masked.WriteString(cut)
			end = p[1]
		}
	}
	if end == 0 {
		return text
	}
	keep(text[end:])
	return masked.String()
}

// randomPieces marks the pieces that lie in a stretch of random text.
func randomPieces(text string, pieces [][]int) []bool {
	random := make([]bool, len(pieces))
	score, best, first := 0, 0, 0
	for i, p := range pieces {
		word := text[p[0]:p[1]]
		if isPlainWord(word) || number.MatchString(word) && len(word) > 3 {
			score, best = 0, 0
			continue
		}
		for at := range len(word) {
			if score <= 0 {
				score, best, first = 0, 0, i
			}
			score += byteScore + breakScore(word, at)
			if score >= tokenScore && score > best {
				best = score
				for j := first; j <= i; j++ {
					random[j] = true
				}
			}
		}
		score += 2 * byteScore
	}
	return random
}

// hideBase64 judges together the pieces between two words, since punctuation falls anywhere in Base64.
func hideBase64(text string, pieces [][]int, hidden []bool) {
	for first := 0; first < len(pieces); first++ {
		var joined strings.Builder
		end := first
		for ; end < len(pieces) && !isPlainWord(text[pieces[end][0]:pieces[end][1]]); end++ {
			joined.WriteString(text[pieces[end][0]:pieces[end][1]])
		}
		if hasMixedCase(joined.String()) && (slices.Contains(hidden[first:end], true) || isLongToken(joined.String())) {
			for i := first; i < end; i++ {
				hidden[i] = true
			}
		}
		first = end
	}
}

// isLongToken finds the tokens whose breaks are too evenly spread for any stretch to reach tokenScore.
func isLongToken(word string) bool {
	const minLength = 13
	if sureToken.MatchString(word) {
		return !number.MatchString(word)
	}
	return len(word) >= minLength && LooksRandom(word) && !isPlainWord(word)
}

// isRandomIdentifier judges what a family's wildcard stands for. The family has shown that it
// varies, so less evidence will do, and it goes whole even if it is short or an end reads as a word.
func isRandomIdentifier(text string) bool {
	const minWithDigits, minLettersOnly = 12, 20
	if hasMixedCase(text) {
		return LooksRandom(text) && run.FindString(text) == text && !isPlainWord(text)
	}
	if len(text) < minWithDigits || piece.FindString(text) != text {
		return false
	}
	words := strings.FieldsFunc(text, unicode.IsDigit)
	hasOddWord := slices.ContainsFunc(words, func(word string) bool { return !isPlainWord(word) })
	return hasOddWord && (len(words) > 1 || len(words[0]) >= minLettersOnly || LooksRandom(text))
}

// LooksRandom reports whether text as a whole has more breaks than words do. It is quick, and sure only of long text.
func LooksRandom[T string | []byte](text T) bool {
	const minScorePerByte = 3
	score := 0
	for at := range len(text) {
		score += breakScore(text, at)
	}
	return score >= minScorePerByte*len(text)
}

// hasMixedCase spares most text the expression, which is slow.
func hasMixedCase(text string) bool {
	kinds := keyname.KindsIn(text)
	return kinds&keyname.Lower != 0 && kinds&keyname.Upper != 0 && mixedCase.MatchString(text)
}

func isPlainWord(word string) bool {
	if !plainWord.MatchString(word) {
		return false
	}
	for at := 1; at < len(word); at++ {
		if isOddPair(word[at-1], word[at]) {
			return false
		}
	}
	return strings.ContainsAny(word, "aeiouyAEIOUY")
}

// breakScore scores the step from the byte before word[at].
func breakScore[T string | []byte](word T, at int) int {
	if at == 0 || !isAlphanumeric(word[at-1]) || !isAlphanumeric(word[at]) {
		return 0
	}
	before, c := word[at-1], word[at]
	switch {
	case isDigit(before) != isDigit(c), isSmall(before) && isCapital(c):
		return changeScore
	case isOddPair(before, c):
		return oddPairScore
	case at > 1 && isCapital(word[at-2]) && isCapital(before) && isSmall(c):
		return changeScore
	}
	return 0
}

func isAlphanumeric(c byte) bool { return keyname.Classes[c]&keyname.Alphanumeric != 0 }

func isDigit(c byte) bool   { return keyname.Classes[c] == keyname.Digit }
func isSmall(c byte) bool   { return keyname.Classes[c]&keyname.Lower != 0 }
func isCapital(c byte) bool { return keyname.Classes[c]&keyname.Upper != 0 }

// followers lists, for each consonant, those that often follow it in English, pinyin and programmers' compounds.
var followers = ['z' + 1]string{
	'b': "bchjlmrst", 'c': "chklmrst", 'd': "bcdfghlmnprstw", 'f': "flrst", 'g': "ghlmnrst", 'h': "blmnprst",
	'j': "sw", 'k': "bcflnpstw", 'l': "bcdfgklmnpstv", 'm': "bdlmnpqst", 'n': "bcdfghjklmnpstv", 'p': "cdhlprst",
	'q': "l", 'r': "bcdfgklmnprstvw", 's': "cdfghklmnpqrstvw", 't': "bcfhlmnprstw", 'v': "cs", 'w': "dhlnrst",
	'x': "cpt", 'z': "hsz",
}

// isOddPair reports whether two letters are consonants that seldom stand together within a word.
func isOddPair(a, b byte) bool {
	if isDigit(a) || isDigit(b) || isSmall(a) && isCapital(b) {
		return false
	}
	const small = 'a' - 'A'
	usual, isNextConsonant := followers[a|small], followers[b|small] != ""
	return usual != "" && isNextConsonant && strings.IndexByte(usual, b|small) < 0
}
