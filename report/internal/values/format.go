package values

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/encode"
)

// signatures are the formats that their first bytes give away, beside those of the packings.
var signatures = []struct {
	prefix string
	format report.ValueFormat
}{
	{"\xac\xed\x00\x05", report.FormatJava},
	{"\x04\x08", report.FormatMarshal},
	{"HYLL\x00", report.FormatHyperLogLog},
	{"HYLL\x01", report.FormatHyperLogLog},
}

// phpStart matches the start of what serialize returns, or of a session, which puts a name and a bar before each value.
var phpStart = regexp.MustCompile(`^([\w.-]{1,64}\|)?(a:\d+:\{|[OCs]:\d+:"|[ibd]:-?[\d.]+;)`)

// Format names the format of a value of the given length, which head is all of, or the start of.
func Format(head []byte, length int64) report.ValueFormat {
	for _, p := range packings {
		if p.format != "" && bytes.HasPrefix(head, []byte(p.magic)) {
			return p.format
		}
	}
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.prefix)) {
			return s.format
		}
	}
	whole := int64(len(head)) == length
	switch {
	case whole && isInteger(head):
		return report.FormatInteger
	case isJSON(head, whole):
		return report.FormatJSON
	case isPickle(head, whole):
		return report.FormatPickle
	case phpStart.Match(head):
		return report.FormatPHP
	case isText(head, whole):
		return report.FormatText
	case bytes.HasPrefix(head, []byte("\x78\x5e")): // zlib at a fast level, or the text "x^"
		return report.FormatZlib
	case isMsgpack(head, length):
		return report.FormatMsgpack
	}
	return report.FormatBinary
}

func isInteger(text []byte) bool {
	_, ok := encode.ParseInt(string(text[:min(len(text), len("-9223372036854775808")+1)]))
	return ok
}

// isJSON accepts only objects and arrays, since any number or quoted word is JSON too.
func isJSON(head []byte, whole bool) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	if whole {
		return json.Valid(head)
	}
	err := json.NewDecoder(bytes.NewReader(head)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// isPickle accepts protocols 2 to 5, which open with their number and end with a full stop.
func isPickle(head []byte, whole bool) bool {
	const protocolOpcode = 0x80
	if len(head) < 4 || head[0] != protocolOpcode || head[1] < 2 || head[1] > 5 {
		return false
	}
	return !whole || head[len(head)-1] == '.'
}

func isText(head []byte, whole bool) bool {
	for len(head) > 0 {
		if !whole && !utf8.FullRune(head) {
			break
		}
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return false
		}
		head = head[size:]
	}
	return true
}
