package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// NameOf returns a copy of a name as a result holds it, cut at [report.MaxKeyBytes].
func NameOf(name []byte) (k report.KeyName) {
	cut := cutName(name)
	if len(cut) < len(name) {
		k.KeyLength, k.KeyTruncated = int64(len(name)), true
	}
	k.Key, k.KeyBase64 = Spell(cut)
	return k
}

// Spell returns a name as a report stores it: as text if it is UTF-8, and else escaped, beside a copy of its bytes.
func Spell(name []byte) (s string, raw []byte) {
	if utf8.Valid(name) {
		return string(name), nil
	}
	return string(text.AppendEscaped(nil, name)), bytes.Clone(name)
}

// cutName cuts between characters, so that text stays text.
func cutName(name []byte) []byte {
	if len(name) <= report.MaxKeyBytes {
		return name
	}
	for end := report.MaxKeyBytes; end > report.MaxKeyBytes-utf8.UTFMax; end-- {
		if utf8.RuneStart(name[end]) {
			return name[:end]
		}
	}
	return name[:report.MaxKeyBytes]
}
