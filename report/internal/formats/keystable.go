package formats

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

const (
	// measuredBytes of rows are held back to find the columns' widths. A wider cell after them widens its column from there on.
	measuredBytes = 256 << 10
	widestPadding = 60
	// Escaping leaves no tab or newline in a cell, so they can end cells and rows until they are aligned.
	cellEnd = '\t'
)

// KeysTable returns a writer of aligned columns: those named, or else the main figures and those in also.
func KeysTable(w io.Writer, terminal Terminal, names []string, also ...string) (report.KeyWriter, error) {
	screen := terminal.screen(w)
	defaults := []string{"memory_bytes", "value_bytes", "elements", "type", "encoding", "ttl_seconds", "db", "key"}
	for _, name := range also {
		c, err := view.FindKeyColumn(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(defaults, c.Name) {
			defaults = slices.Insert(defaults, len(defaults)-1, c.Name)
		}
	}
	columns, err := view.SelectKeyColumns(names, defaults)
	if err != nil {
		return nil, err
	}
	t := &keyTable{out: w, screen: screen, columns: columns, widths: make([]int, len(columns))}
	for _, c := range columns {
		t.held = append(append(t.held, strings.ToUpper(cmp.Or(c.Short, c.Name))...), cellEnd)
	}
	t.held[len(t.held)-1] = '\n'
	return t, nil
}

// A keyTable aligns its own cells, since it cannot hold every row until the end.
type keyTable struct {
	out     io.Writer
	screen  *screen
	columns []view.KeyColumn
	widths  []int
	held    []byte // the titles at first, and then rows
	aligned []byte
	started bool
}

func (t *keyTable) NewBatch() report.KeyBatch { return &rowBatch{writer: t} }

func (t *keyTable) encodeRow(dst []byte, k *report.KeyView) []byte {
	for i := range t.columns {
		dst = append(appendTableCell(dst, &t.columns[i], k, nil), cellEnd)
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func appendTableCell(dst []byte, c *view.KeyColumn, k *report.KeyView, long *text.Overflow) []byte {
	switch {
	case c.Number != nil:
		return append(dst, readableCell(c, k)...)
	case c.Kind == view.LabelKind:
		return append(dst, text.Printable(c.Text(k))...)
	case c.Kind == view.NameKind:
		return appendQuoted(dst, k.Name, long)
	case c.HasName(k.Name):
		return long.Base64(dst, k.Name)
	}
	return append(dst, '-')
}

func readableCell(c *view.KeyColumn, k *report.KeyView) string {
	n, present := c.Number(k)
	switch {
	case !present || c.Kind == view.FlagKind && n == 0:
		return "-"
	case c.Kind == view.FlagKind:
		return c.Name
	case c.Kind == view.CountKind:
		return text.Count(n)
	case c.Kind == view.SizeKind:
		return text.Bytes(n)
	case c.Kind == view.SecondsKind:
		return text.TimeLeft(n)
	case c.Kind == view.MillisKind || c.Kind == view.TimeKind:
		return time.UnixMilli(n).UTC().Format(time.RFC3339)
	}
	return strconv.FormatInt(n, 10)
}

func (t *keyTable) writeRows(rows []byte) error {
	t.held = append(t.held, rows...)
	if !t.started && len(t.held) < measuredBytes {
		return nil
	}
	return t.flush()
}

func (t *keyTable) WriteLong(k *report.KeyView) error {
	if err := t.flush(); err != nil {
		return err
	}
	var line []byte
	long := text.OverflowTo(t.out)
	for i := range t.columns {
		if c := &t.columns[i]; c.HasName(k.Name) {
			line = append(appendTableCell(line, c, k, long), t.after(i)...)
		} else {
			line = t.appendAligned(line, i, appendTableCell(nil, c, k, nil))
		}
	}
	return long.Finish(append(line, '\n'))
}

func (t *keyTable) Close() error { return t.flush() }

// flush aligns and writes the rows that are held.
func (t *keyTable) flush() error {
	for row := range bytes.Lines(t.held) {
		for i, cell := range cellsOf(row) {
			t.widths[i] = max(t.widths[i], min(cellWidth(cell), widestPadding))
		}
	}
	t.aligned = t.aligned[:0]
	for row := range bytes.Lines(t.held) {
		for i, cell := range cellsOf(row) {
			t.aligned = t.appendAligned(t.aligned, i, cell)
		}
		if !t.started {
			t.aligned, t.started = []byte(t.screen.paint(view.Muted, string(t.aligned))), true
		}
		t.aligned = append(t.aligned, '\n')
	}
	t.held = t.held[:0]
	_, err := t.out.Write(t.aligned)
	return err
}

func cellsOf(row []byte) [][]byte {
	return bytes.Split(row[:len(row)-1], []byte{cellEnd})
}

func (t *keyTable) appendAligned(dst []byte, i int, cell []byte) []byte {
	padding := strings.Repeat(" ", max(0, t.widths[i]-cellWidth(cell)))
	switch {
	case t.columns[i].Number != nil:
		dst = append(append(dst, padding...), cell...)
	case i < len(t.columns)-1:
		dst = append(append(dst, cell...), padding...)
	default:
		dst = append(dst, cell...)
	}
	return append(dst, t.after(i)...)
}

// after returns what follows a cell of column i.
func (t *keyTable) after(i int) string {
	if i == len(t.columns)-1 {
		return ""
	}
	return gutter
}

// cellWidth spares ASCII the slow measure. Escaping has left no control characters.
func cellWidth(cell []byte) int {
	if utf8.RuneCount(cell) == len(cell) {
		return len(cell)
	}
	return text.Width(string(cell))
}
