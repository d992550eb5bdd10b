package keyname

import "strings"

// This file tells random tokens from words by their look. That is weak evidence.
// It keeps a lone token out of the report, and backs up what the siblings show.

const (
	// MinWordLetters is the shortest run of letters that seldom comes by chance.
	MinWordLetters = 3
	// MinLongToken is the length from which the look of a token is seldom wrong.
	MinLongToken = 16
	// tokenJoiners may be inside a token: both alphabets of base64, and a sure identifier by chance.
	tokenJoiners = "-_+/=" + Identifier
)

// HideTokens returns text with MarkToken for each random token in it.
func HideTokens(text string) string {
	start, end := FindToken(text)
	if end == 0 {
		return text
	}
	before, after := text[:start], HideTokens(text[end:])
	// The parts of a signed token share a wildcard.
	if len(after) > 1 && after[0] == '.' && isStar(after[1]) {
		after = after[2:]
	}
	return before + string(MarkToken) + after
}

// FindToken returns the bounds of the first random token in text, or zeros.
func FindToken(text string) (start, end int) {
	for at := 0; at < len(text); at = end + 1 {
		for end = at; end < len(text) && (Classes[text[end]]&Alphanumeric != 0 || isOneOf(text[end], tokenJoiners)); {
			end++
		}
		from, to := trimWords(text[at:end])
		if looksRandom(text[at+from : at+to]) {
			return at + from, at + to
		}
	}
	return 0, 0
}

// trimWords returns the bounds of text without the words that are joined to its ends.
func trimWords(text string) (start, end int) {
	const joiners = "-_+/="
	for end = len(text); ; {
		first, last := strings.IndexAny(text[start:end], joiners), strings.LastIndexAny(text[start:end], joiners)
		switch {
		case first < 0:
			return start, end
		case IsWord(text[start : start+first]):
			start += first + 1
		case IsWord(text[start+last+1 : end]):
			end = start + last
		default:
			return start, end
		}
	}
}

// IsWord reports whether token looks more like a word than like a part of a random token.
func IsWord(token string) bool {
	if len(token) < MinWordLetters {
		return len(token) == 2 && Classes[token[0]]&Lower != 0 && Classes[token[1]] == Digit // v2, s3
	}
	f := FeaturesOf(token)
	return f.Found.Only(Lower|NonASCII) || f.Found.Only(Upper) && strings.ContainsAny(token, "AEIOU") ||
		f.IsMostlySyllables() && (f.Length >= MinLongToken && !looksRandom(token) || f.Length-f.InSyllables <= 2 && Classes[token[0]] != Digit)
}

// IsPlain reports whether a value is short words in small letters, as the fixed names in a program are.
func IsPlain[T string | []byte](value T) bool {
	const longest = 24
	run, found := Leading(value, Lower)
	if run == len(value) {
		return run < MinLongToken && (found != lowerHex || run <= 4)
	}
	return len(value) <= longest && run < MinLongToken && KindsIn(value).Only(Lower|Punctuation)
}

// features are the counts that tell random text from words.
type features struct {
	Length      int
	Longest     int // the longest run without punctuation
	numbers     int // runs of digits
	CaseChanges int // capitals that follow a small letter
	InSyllables int // letters in syllables: three or more small letters with a vowel, and the capital before them
	Found       class
}

// FeaturesOf returns the features of text.
func FeaturesOf(text string) features {
	var f features
	var previous class
	for at, run := 0, 0; at < len(text); {
		kind, length := Classes[text[at]], 1
		width := 1
		switch {
		case kind&Lower != 0:
			length, _ = Leading(text[at:], Lower)
			width = length
			if length >= MinWordLetters && strings.ContainsAny(text[at:at+length], "aeiouy") {
				f.InSyllables += length
				if previous&Upper != 0 {
					f.InSyllables++
				}
			}
		case kind&Upper != 0 && previous&Lower != 0:
			f.CaseChanges++
		case kind == Digit && previous != Digit:
			f.numbers++
		case text[at] == MarkID:
			f.numbers, width = f.numbers+1, minGluedDigits
		}
		run += width
		if kind == Punctuation {
			run = 0
		}
		f.Length, f.Longest, f.Found = f.Length+width, max(f.Longest, run), f.Found|kind
		previous, at = kind, at+length
	}
	return f
}

// IsMostlySyllables reports whether three fifths of the text are syllables.
func (f features) IsMostlySyllables() bool { return 5*f.InSyllables >= 3*f.Length }

// looksRandom errs towards words, since the siblings of a token fold it anyway if there are enough.
func looksRandom(text string) bool {
	const shortest = 8
	if len(text) < shortest {
		return false
	}
	switch f := FeaturesOf(text); {
	case f.Found&Lower == 0 || f.Found&Upper == 0:
		return f.Longest >= shortest && f.numbers >= 3 || f.Longest >= MinLongToken && f.numbers == 2
	case f.Length < MinLongToken:
		return f.Longest == f.Length && f.CaseChanges+f.numbers >= 3 && 4*f.InSyllables < f.Length
	default:
		return (f.CaseChanges > 0 || f.Longest >= MinLongToken) && (f.CaseChanges+f.numbers >= 2 && 2*f.InSyllables < f.Length || f.numbers >= 4 && f.Longest >= shortest)
	}
}

// HasWord reports whether text has a letter, in any script.
func HasWord(text string) bool { return KindsIn(text)&(Letter|NonASCII) != 0 }

// HasLongWord reports whether text has a run of letters that is too long to be chance, or part of a hexadecimal number.
func HasLongWord(text string) bool {
	for at := 0; at < len(text); at++ {
		length, found := Leading(text[at:], Letter|NonASCII)
		if length >= MinWordLetters && (!found.Only(hexadecimal) || KindsIn(text).Only(Letter|Punctuation)) {
			return true
		}
		at += length
	}
	return false
}
