package values

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report"
)

// Shorter runs may be words, tokens or coordinates, and would save little.
const (
	minBase64Bytes = 128
	minFloats      = 16
)

// TooWide stands for the width of a number that no float64 holds, such as a 64-bit ID.
const TooWide = 16

// An Encoded measures the binary data that a text spells out, as base64 or as JSON arrays of floats.
type Encoded struct {
	Base64Bytes, DecodedBytes int64 // of the text, and of the data
	ArrayBytes, Floats        int64
	// FloatBytes is the width that keeps every digit of the floats: 4 or 8, or 0 if there are none. It is [TooWide] if neither does.
	FloatBytes int64
}

// SavedBytes returns how much shorter the text is with its data as bytes, and with floats of a given width.
func (e Encoded) SavedBytes(width int64) int64 {
	return e.Base64Bytes - e.DecodedBytes + e.ArrayBytes - e.Floats*width
}

// Encoded finds the data that an element is, or has as values in JSON. What follows its Head is taken to be like it.
func (e *Element) Encoded() (found Encoded) {
	if len(e.Head) == 0 {
		return found
	}
	text, isCut := e.Head, int64(len(e.Head)) < e.Length
	switch Format(text, e.Length) {
	case report.FormatText:
		found.addBase64(bytes.TrimSuffix(bytes.TrimPrefix(text, quote), quote), isCut)
	case report.FormatJSON:
		for len(text) > 0 {
			text = found.addToken(text)
		}
	default:
	}
	for _, n := range []*int64{&found.Base64Bytes, &found.DecodedBytes, &found.ArrayBytes, &found.Floats} {
		*n = *n * e.Length / int64(len(e.Head))
	}
	return found
}

var quote = []byte{'"'}

// addToken takes the next string or array of numbers in a JSON text, and returns what follows it.
func (e *Encoded) addToken(text []byte) []byte {
	start := bytes.IndexAny(text, `"[`)
	if start < 0 {
		return nil
	}
	opening, text := text[start], text[start+1:]
	if opening == '[' {
		end := len(text) - len(bytes.TrimLeft(text, "0123456789+-.eE, \t\r\n"))
		if end == len(text) || text[end] == ']' {
			e.addFloats(text[:end], end == len(text))
		}
		return text[end:]
	}
	end := 0
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	e.addBase64(text[:min(end, len(text))], end >= len(text))
	return text[min(end+1, len(text)):]
}

// base64Label matches what stands before the data in a data URL, and the like.
var base64Label = regexp.MustCompile(`^\S*base64[,:]`)

// addBase64 counts a text that is base64, in either alphabet.
func (e *Encoded) addBase64(text []byte, isCut bool) {
	if len(text) < minBase64Bytes {
		return
	}
	text = text[len(base64Label.Find(text[:minBase64Bytes])):]
	const shortestLine = 60 // at which encoders wrap
	mixesAlphabets := bytes.ContainsAny(text, "+/") && bytes.ContainsAny(text, "-_")
	if mixesAlphabets || bytes.ContainsAny(text[:min(len(text), shortestLine)], "\r\n") {
		return
	}
	var digits int64
	var hasUpper, hasLower bool
	for i, c := range text {
		switch {
		case isLetter(c):
			hasUpper, hasLower = hasUpper || c <= 'Z', hasLower || c >= 'a'
			digits++
		case isDigit(c) || c == '+' || c == '/' || c == '-' || c == '_':
			digits++
		case c == '=' && i >= len(text)-3 || c == '\n' || c == '\r':
		case c == '\\' && (i+1 == len(text) || text[i+1] == '/'): // as PHP writes a slash in JSON
		default:
			return
		}
	}
	// Hexadecimal has one case, and no base64 ends in a lone digit.
	if hasUpper && hasLower && (isCut || digits%4 != 1) {
		e.Base64Bytes += int64(len(text))
		e.DecodedBytes += digits * 3 / 4
	}
}

// addFloats counts the inside of an array of numbers, if most have a fraction.
func (e *Encoded) addFloats(text []byte, isCut bool) {
	floats := bytes.Count(text, []byte(",")) + 1
	if floats < minFloats || bytes.Count(text, []byte(".")) <= floats/2 {
		return
	}
	e.ArrayBytes += int64(len(text) + len("[]"))
	e.Floats += int64(floats)
	if isCut {
		text = text[:bytes.LastIndexByte(text, ',')]
	}
	for number := range bytes.SplitSeq(text, []byte(",")) {
		e.FloatBytes = max(e.FloatBytes, floatBytes(string(bytes.TrimSpace(number))))
	}
}

// floatBytes returns the width of the narrowest float that prints as the number does, to as many digits.
func floatBytes(number string) int64 {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "+-0")
	prints := func(f float64) bool {
		printed, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', len(digits)-1, 64), "e")
		return digits == "" || strings.Replace(printed, ".", "", 1) == digits
	}
	double, _ := strconv.ParseFloat(number, 64) // one out of range is infinite, and prints otherwise
	switch single := float64(float32(double)); {
	case prints(single) && (single == double || math.Abs(double) < 1<<24): // past that, a float32 skips integers
		return 4
	case prints(double):
		return 8
	}
	return TooWide
}
