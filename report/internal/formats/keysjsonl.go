package formats

import (
	"io"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// KeysJSONL returns a writer of one object a line, with the named columns or those of a [report.Key].
func KeysJSONL(w io.Writer, names []string) (report.KeyWriter, error) {
	columns, err := view.SelectKeyColumns(names, view.RowColumnNames())
	if err != nil {
		return nil, err
	}
	// A name that is not text brings its key_base64, asked for or not.
	if slices.ContainsFunc(columns, func(c view.KeyColumn) bool { return c.Kind == view.NameKind }) {
		columns = slices.DeleteFunc(columns, func(c view.KeyColumn) bool { return c.Kind == view.NameBase64Kind })
	}
	j := &jsonRow{columns: columns}
	opening := "{"
	for _, c := range columns {
		j.openings, opening = append(j.openings, opening+`"`+c.Name+`":`), ","
	}
	return &lines{out: w, appendRow: j.append}, nil
}

type jsonRow struct {
	columns  []view.KeyColumn
	openings []string // what comes before each column's value
}

func (j *jsonRow) append(dst []byte, k *report.KeyView, long *text.Overflow) []byte {
	for i := range j.columns {
		dst = append(dst, j.openings[i]...)
		switch c := &j.columns[i]; {
		case c.Number != nil:
			dst = appendJSONNumber(dst, c, k)
		case c.Kind == view.LabelKind:
			dst = text.AppendJSONString(dst, c.Text(k))
		case c.Kind == view.NameKind:
			dst = text.AppendJSONName(dst, k.Name, long)
		case c.HasName(k.Name):
			dst = append(long.Base64(append(dst, '"'), k.Name), '"')
		default:
			dst = append(dst, "null"...)
		}
	}
	return append(dst, '}', '\n')
}

func appendJSONNumber(dst []byte, c *view.KeyColumn, k *report.KeyView) []byte {
	n, present := c.Number(k)
	switch {
	case !present:
		return append(dst, "null"...)
	case c.Kind == view.TimeKind:
		return append(appendExact(append(dst, '"'), c.Kind, n), '"')
	}
	return appendExact(dst, c.Kind, n)
}
