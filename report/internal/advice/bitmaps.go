package advice

import (
	"regexp"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
)

// areOpaque reports whether the server never looks inside a family's strings, so that they can be stored another way.
func (p *pricing) areOpaque(row int) bool {
	const strayShare = 0.05 // a serializer's value may lack text now and then
	v := p.report.Families[row].Values
	if v == nil || v.Format == report.FormatInteger {
		return false
	}
	strings := p.sampled[row].Contents.Where(func(c *values.Contents) bool { return isString(c.Key) })
	return float64(strings.Where(p.mayHoldBits).Count()) < strayShare*float64(strings.Count())
}

// mayHoldBits is true of a HyperLogLog, and of what may be a bitmap, a bit field or a filter: bytes of no
// known format that hold no text. Bytes that do not deflate are something else, such as an image.
func (p *pricing) mayHoldBits(c *values.Contents) bool {
	head := c.Elements[0].Head
	switch values.Format(head, c.ValueBytes) {
	case report.FormatHyperLogLog:
		return true
	case report.FormatBinary:
		return !hasText(head) && 10*p.describer.DeflatedBytes(c) < 9*c.ValueBytes
	default:
		return false
	}
}

var textRun = regexp.MustCompile(`[ -~]{12,}|[\pL0-9 ./_-]{6,}`)

// hasText reports whether a quarter of some bytes are words, as in what a binary serializer writes.
func hasText(value []byte) bool {
	const enough = 2 << 10
	value = value[:min(len(value), enough)]
	return 4*len(textRun.ReplaceAll(value, nil)) <= 3*len(value)
}
