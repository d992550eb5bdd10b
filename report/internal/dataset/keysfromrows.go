package dataset

import (
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A listedKey is a row of a listing that has columns. A column that it lacks is nil.
type listedKey struct {
	DB        *uint32 `json:"db"`
	Key       *string `json:"key"`
	KeyBase64 *string `json:"key_base64"`
}

var errNoKeyColumn = errors.New("it has no column named key; list the keys with -f jsonl")

func (l keyList) addRow(row listedKey) error {
	db := scan.AnyDB
	if row.DB != nil {
		db = int(*row.DB)
	}
	switch {
	case row.KeyBase64 != nil && *row.KeyBase64 != "":
		name, err := base64.StdEncoding.DecodeString(*row.KeyBase64)
		if err != nil {
			return fmt.Errorf("key_base64: %w", err)
		}
		l.add(db, name)
	case row.Key != nil:
		l.add(db, []byte(*row.Key))
	default:
		return errNoKeyColumn
	}
	return nil
}

// addCells takes a row of CSV or Parquet. isText tells the names that the format gives without escapes.
func (l keyList) addCells(titles, cells []string, isText func(name []byte) bool) error {
	if len(cells) != len(titles) {
		return fmt.Errorf("it has %d cells, and the header %d", len(cells), len(titles))
	}
	var row listedKey
	for i, title := range titles {
		switch title {
		case "db":
			db, err := parseDB(cells[i])
			if err != nil {
				return err
			}
			row.DB = new(uint32(db))
		case "key":
			row.Key = &cells[i]
		case "key_base64":
			row.KeyBase64 = &cells[i]
		}
	}
	if row.Key != nil && row.KeyBase64 == nil && strings.Contains(*row.Key, `\`) {
		if name, err := text.Unescape(*row.Key); err == nil && !isText(name) {
			return errors.New("a name may be escaped or not; list the keys with the column key_base64 too")
		}
	}
	return l.addRow(row)
}

func (l keyList) readJSON(in io.Reader, isArray bool) error {
	objects := json.NewDecoder(in)
	if isArray {
		_, _ = objects.Token() // the bracket, which has been seen
	}
	for number := 1; ; number++ {
		var row listedKey
		if isArray && !objects.More() {
			_, err := objects.Token()
			return err
		}
		err := objects.Decode(&row)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = l.addRow(row)
		}
		if err != nil {
			return fmt.Errorf("object %d: %w", number, err)
		}
	}
}

// splitHeader returns the titles of a line of CSV, and the character between them. Spreadsheets also save with semicolons and tabs.
func splitHeader(line string) (titles []string, separator rune) {
	separator = ','
	if i := strings.IndexAny(line, ",;\t"); i >= 0 {
		separator = rune(line[i])
	}
	for title := range strings.SplitSeq(strings.ToLower(line), string(separator)) {
		titles = append(titles, strings.Trim(title, `" `))
	}
	return titles, separator
}

func isCSVHeader(line string) bool {
	titles, _ := splitHeader(line)
	return strings.HasPrefix(line, "sep=") && len(line) == len("sep=;") ||
		slices.Contains(titles, "key") && slices.ContainsFunc(titles, func(title string) bool { return title != "key" && isColumn(title) })
}

func isColumn(title string) bool {
	_, err := view.FindKeyColumn(strings.ToLower(title))
	return err == nil
}

func (l keyList) readCSV(in io.Reader, firstLine string) error {
	records := csv.NewReader(in)
	records.FieldsPerRecord = -1
	_, records.Comma = splitHeader(firstLine)
	records.TrimLeadingSpace = records.Comma != '\t' // a name that starts with a space has an apostrophe before it
	var titles []string
	for {
		cells, err := records.Read()
		switch {
		case err == io.EOF && titles == nil:
			return errNoKeyColumn
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case titles == nil:
			if header, _ := splitHeader(strings.Join(cells, ",")); slices.Contains(header, "key") {
				titles = header
			}
		case len(titles) > 1 && strings.Join(cells, "") == "":
		default:
			for i := range cells {
				cells[i] = strings.TrimPrefix(cells[i], "'") // which keeps a spreadsheet from running a name
			}
			if err := l.addCells(titles, cells, formats.IsCSVText); err != nil {
				line, _ := records.FieldPos(0)
				return fmt.Errorf("line %d: %w", line, err)
			}
		}
	}
}

func isTableHeader(line string) bool {
	titles := strings.Fields(line)
	return slices.Contains(titles, "KEY") && !slices.ContainsFunc(titles, func(title string) bool { return !isColumn(title) })
}

// A tableCell is a quoted name, or words with single spaces between them.
var tableCell = regexp.MustCompile(`"(?:\\.|[^"\\])*"|[^ ]+(?: [^ ]+)*`)

func (l keyList) readTable(in io.Reader) error {
	var titles []string
	return eachLine(in, func(line []byte) (err error) {
		if titles == nil {
			titles = strings.Fields(string(line))
			return nil
		}
		cells, db := tableCell.FindAll(line, -1), scan.AnyDB
		if len(cells) != len(titles) {
			return fmt.Errorf("it has %d cells, and the header %d", len(cells), len(titles))
		}
		if i := slices.Index(titles, "DB"); i >= 0 {
			if db, err = parseDB(string(cells[i])); err != nil {
				return err
			}
		}
		return l.addQuoted(db, cells[slices.Index(titles, "KEY")])
	})
}

func (l keyList) readParquet(src io.Reader) error {
	file, isFile := src.(*os.File)
	info, err := file.Stat()
	if !isFile || err != nil || !info.Mode().IsRegular() {
		return errors.New("a Parquet listing has its index at the end, so it must be a file")
	}
	return formats.ReadParquet(io.NewSectionReader(file, 0, info.Size()), []string{"db", "key", "key_base64"},
		func(titles, cells []string) error { return l.addCells(titles, cells, utf8.Valid) })
}
