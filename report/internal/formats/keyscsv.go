package formats

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// KeysCSV returns a writer of a header and rows, with the named columns or those of a [report.Key].
func KeysCSV(w io.Writer, names []string) (report.KeyWriter, error) {
	columns, err := view.SelectKeyColumns(names, view.RowColumnNames())
	if err != nil {
		return nil, err
	}
	var header []byte
	for _, c := range columns {
		header = append(append(header, c.Name...), ',')
	}
	header[len(header)-1] = '\n'
	appendRow := csvRow(columns).append
	if len(names) == 0 {
		appendRow = (&defaultCSVRow{general: columns}).append
	}
	return &lines{out: w, header: header, appendRow: appendRow}, nil
}

type csvRow []view.KeyColumn

func (columns csvRow) append(dst []byte, k *report.KeyView, long *text.Overflow) []byte {
	for i := range columns {
		switch c := &columns[i]; c.Kind {
		case view.NameKind:
			dst = appendCSVCell(dst, k.Name, long)
		case view.NameBase64Kind:
			dst = appendCSVBase64(dst, k.Name, long)
		case view.LabelKind:
			dst = appendCSVLabel(dst, c.Text(k))
		default:
			if n, present := c.Number(k); present {
				dst = appendExact(dst, c.Kind, n)
			}
		}
		dst = append(dst, ',')
	}
	dst = dst[:len(dst)-1]
	if columns.isBlank(k) {
		dst = append(dst, `""`...) // readers skip a blank line
	}
	return append(dst, '\n')
}

func (columns csvRow) isBlank(k *report.KeyView) bool {
	switch c := &columns[0]; {
	case len(columns) > 1 || !c.Nullable:
		return false
	case c.Kind == view.NameBase64Kind:
		return IsCSVText(k.Name)
	default:
		_, present := c.Number(k)
		return !present
	}
}

const (
	// csvSpecial calls for quotes. Some spreadsheets split at semicolons and tabs.
	csvSpecial = "\",;\t\r\n"
	// formulaStarts calls for an apostrophe. Spreadsheets may trim spaces, and accept full-width signs.
	formulaStarts = "=+-@' \t\r\n＝＋－＠"

	// The same two, less the characters that escaping replaces.
	escapedSpecial       = `",;`
	escapedFormulaStarts = "=+-@' "
)

var (
	plainInCSV     = asciiExcept(csvSpecial)
	plainStartsCSV = asciiExcept(formulaStarts)
)

// asciiExcept marks the printable ASCII bytes that are not in special.
func asciiExcept(special string) (marks [256]bool) {
	for c := ' '; c <= '~'; c++ {
		marks[c] = !strings.ContainsRune(special, c)
	}
	return marks
}

func isPlainCell[T string | []byte](text T) bool {
	for i := range len(text) {
		if !plainInCSV[text[i]] {
			return false
		}
	}
	return len(text) > 0 && plainStartsCSV[text[0]]
}

// IsCSVText says whether data can stand in a cell as it is. CSV has no escapes,
// and control characters break its readers and steer a terminal.
func IsCSVText(data []byte) bool {
	return isPlainCell(data) || utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool {
		return unicode.IsControl(r) && r != '\t' && r != '\n'
	})
}

func appendCSVLabel(dst []byte, label string) []byte {
	if isPlainCell(label) {
		return append(dst, label...)
	}
	return appendCSVCell(dst, []byte(label), nil)
}

func appendCSVCell(dst, data []byte, long *text.Overflow) []byte {
	if isPlainCell(data) {
		return long.Text(dst, data, text.Verbatim)
	}
	encode, special, formula := appendDoubled, csvSpecial, formulaStarts
	if !IsCSVText(data) {
		encode, special, formula = appendEscapedDoubled, escapedSpecial, escapedFormulaStarts
	}
	quoted := len(data) == 0 || bytes.ContainsAny(data, special)
	if quoted {
		dst = append(dst, '"')
	}
	if first, _ := utf8.DecodeRune(data); first != utf8.RuneError && strings.ContainsRune(formula, first) {
		dst = append(dst, '\'')
	}
	dst = long.Text(dst, data, encode)
	if quoted {
		dst = append(dst, '"')
	}
	return dst
}

func appendCSVBase64(dst, name []byte, long *text.Overflow) []byte {
	const plusSign = 62 // the one digit of base64 that starts a formula
	if IsCSVText(name) {
		return dst
	}
	if name[0]>>2 == plusSign {
		dst = append(dst, '\'')
	}
	return long.Base64(dst, name)
}

// appendDoubled appends text with each of its quotes twice.
func appendDoubled(dst, text []byte) []byte {
	for _, c := range text {
		dst = append(dst, c)
		if c == '"' {
			dst = append(dst, '"')
		}
	}
	return dst
}

func appendEscapedDoubled(dst, data []byte) []byte {
	var escaped [len(`\xff`)]byte
	for i := range data {
		dst = appendDoubled(dst, text.AppendEscaped(escaped[:0], data[i:i+1]))
	}
	return dst
}

// defaultCSVRow writes the default columns with no loop over them, which saves two fifths of the time of a listing of small keys.
// A key that needs any quoting goes the general way.
type defaultCSVRow struct {
	general csvRow
	source  atomic.Pointer[csvSource] // of the latest row
}

type csvSource struct {
	origin *report.Origin
	cell   []byte
}

func (c *defaultCSVRow) append(dst []byte, k *report.KeyView, long *text.Overflow) []byte {
	// Types and encodings are plain words, except that a module's name may start with a dash.
	if long != nil || !isPlainCell(k.Name) || !plainStartsCSV[k.Type[0]] {
		return c.general.append(dst, k, long)
	}
	dst = appendDecimal(dst, int64(k.DB))
	dst = append(append(dst, ','), k.Name...)
	dst = append(append(dst, ",,"...), k.Type...)
	dst = append(append(dst, ','), k.Encoding...)
	for _, n := range [...]int64{k.Elements, k.ValueBytes, k.DumpBytes, k.MemoryBytes, k.MemoryUsage, k.LargestElementBytes} {
		dst = appendDecimal(append(dst, ','), n)
	}
	dst = strconv.AppendBool(append(dst, ','), k.Big)
	dst = appendDecimal(append(dst, ','), int64(keyname.Slot(k.Name)))
	dst = append(append(dst, ','), c.sourceCell(k.Origin)...)
	dst = append(dst, ',')
	if k.Expires {
		dst = appendDecimal(dst, k.ExpiresAtMs)
	}
	dst = append(dst, ',')
	if k.IdleSeconds >= 0 {
		dst = appendDecimal(dst, k.IdleSeconds)
	}
	dst = append(dst, ',')
	if k.LFUCounter >= 0 {
		dst = appendDecimal(dst, k.LFUCounter)
	}
	return append(dst, '\n')
}

func (c *defaultCSVRow) sourceCell(origin *report.Origin) []byte {
	source := c.source.Load()
	if source == nil || source.origin != origin {
		source = &csvSource{origin, appendCSVLabel(nil, origin.Name)}
		c.source.Store(source)
	}
	return source.cell
}
