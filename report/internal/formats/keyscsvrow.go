package formats

import (
	"strconv"
	"sync/atomic"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
)

// defaultCSVRow writes the default columns in a straight line, for speed. A key that needs any quoting goes the general way.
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
