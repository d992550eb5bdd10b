package formats

import (
	"io"
	"strconv"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// KeyDifferenceLines returns a function that writes a [report.KeyDifference] as one line of JSON, with the key's whole name.
func KeyDifferenceLines(w io.Writer) func(db int, name []byte, d *report.Difference) error {
	var line []byte
	long := text.OverflowTo(w)
	return func(db int, name []byte, d *report.Difference) error {
		line = strconv.AppendInt(append(line[:0], `{"db":`...), int64(db), 10)
		line = text.AppendJSONName(append(line, `,"key":`...), name, long)
		line = append(append(append(line, `,"status":"`...), d.Status...), `","changes":[`...)
		for i, aspect := range d.Changes {
			if i > 0 {
				line = append(line, ',')
			}
			line = text.AppendJSONString(line, string(aspect))
		}
		line = append(line, "]}\n"...)
		return long.Finish(line)
	}
}
