package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cut stands for hidden text until the end, so that it differs from a * that was there before.
// Text that holds this byte loses it as binary.
const cut = "\x00"

var (
	// Java's serialization puts a header and the name's length before a name.
	javaHeader        = regexp.MustCompile(`^\x{fffd}\x{fffd}\x00\x05t(?s:..)`)
	escapedJavaHeader = regexp.MustCompile(`^\\xac\\xed\\x00\\x05t`)

	// Bytes that are not text are a raw identifier, which may start and end with bytes that look like text.
	binary        = regexp.MustCompile(`[^:]*` + binaryByte + `(?s:.*` + binaryByte + `)?[^:]*`)
	escapedBinary = regexp.MustCompile(`[^:]*\\x[0-9a-f]{2}(?:.*\\x[0-9a-f]{2})?[^:]*`)

	email = regexp.MustCompile(`[\pL\pN._%+'*-]+(?:@|%(?:25)*40|\\+u0040)[\pL\pN*-]+(?:\.[\pL\pN*-]+)+`)
	// A password is known by its place: in a URL's authority, or as a parameter of that name.
	userInfo = regexp.MustCompile(`(://[^/:@\s]*:)[^/@\s]+@`)
	password = regexp.MustCompile(`(?i)((?:pass(?:word|wd)?|pwd|secret|token|api_?key)=)[^&:;\s]+`)
	uuid     = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}`)
	ipv4     = regexp.MustCompile(`\d{1,3}(?:\.\d{1,3}){3,}`)
	// Only global, private, link-local and NAT64 addresses count, since users::1 is a common name.
	// In a pattern, some of the groups may be wildcards.
	ipv6 = regexp.MustCompile(`(?i)(?:[23][0-9a-f]{3}|f[cd][0-9a-f]{2}|fe[89ab][0-9a-f]|64:ff9b|\*(?::\*)*:[0-9a-f]{1,4})` +
		`(?:(?::` + hextet + `){7}|(?::` + hextet + `){0,6}::(?:` + hextet + `(?::` + hextet + `){0,6})?)([^0-9a-z]|$)`)

	// A run is letters and digits, with the punctuation of Base64 and the wildcards of a pattern.
	run = regexp.MustCompile(`(?:[A-Za-z0-9_+/=*-]|%[0-9A-F]{2})+`)
	// Hidden text takes in the wildcards beside it, and the punctuation between it and more hidden text.
	cuts = regexp.MustCompile(`(?:\*[-+/=]*)?\x00(?:[-+/=]*\x00)*(?:\*\*$|\*)?`)
)

const (
	binaryByte = `[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f\x{fffd}]`
	hextet     = `(?:[0-9a-f]{1,4}|\*)`
)

// hideIdentifiers hides in text those of a name's identifiers that are random. They are what its family's wildcards stand for.
func hideIdentifiers[Text ~string](text Text, identifiers [][]byte) Text {
	for _, identifier := range identifiers {
		if word := string(identifier); isRandomIdentifier(word) {
			text = Text(strings.Replace(string(text), word, "*", 1))
		}
	}
	return text
}

// maskName hides the tokens and addresses in a name's own bytes.
func maskName(name string, identifiers [][]byte) string {
	name = hideIdentifiers(name, identifiers)
	if !strings.ContainsFunc(name, isBinary) {
		return maskText(name)
	}
	rest := javaHeader.ReplaceAllLiteralString(name, "")
	masked := maskText(binary.ReplaceAllLiteralString(rest, cut))
	if len(rest) < len(name) {
		return "*" + masked
	}
	return masked
}

func isBinary(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }

// MaskPattern hides the tokens and addresses in a name that has escapes and wildcards.
func MaskPattern[Text ~string](text Text) Text {
	pattern := string(text)
	header := escapedJavaHeader.FindString(pattern)
	masked := header + maskText(escapedBinary.ReplaceAllLiteralString(pattern[len(header):], cut))
	if strings.HasSuffix(pattern, "**") && !strings.HasSuffix(masked, "**") {
		masked += "*"
	}
	return Text(masked)
}

// maskText tries each expression only on text that has what it needs, since they are slow.
func maskText(text string) string {
	if strings.Contains(text, "://") {
		text = userInfo.ReplaceAllString(text, "$1"+cut+"@")
	}
	if strings.Contains(text, "=") {
		text = password.ReplaceAllString(text, "$1"+cut)
	}
	if strings.Count(text, "-")+strings.Count(text, "_") >= 4 {
		text = uuid.ReplaceAllLiteralString(text, cut)
	}
	if strings.Count(text, ".") >= 3 {
		text = ipv4.ReplaceAllLiteralString(text, cut)
	}
	if strings.Contains(text, "::") || strings.Count(text, ":") >= 7 {
		text = ipv6.ReplaceAllString(text, cut+"$1")
	}
	if strings.ContainsAny(text, `@%\`) {
		text = email.ReplaceAllLiteralString(text, cut)
	}
	text = run.ReplaceAllStringFunc(text, maskTokens)
	if !strings.Contains(text, cut) {
		return text
	}
	return cuts.ReplaceAllLiteralString(text, "*")
}
