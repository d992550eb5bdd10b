package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
)

// binaryValues prices storing as bytes what a family's strings and hashes spell out in base64 or as floats.
func (p *pricing) binaryValues(row int) []report.Advice {
	// Base64 wastes only a quarter, so it would seldom reach minShareForCode.
	const minShare = 0.1
	f := &p.report.Families[row]
	if !p.isOwn(row) {
		return nil
	}
	var facts report.AdviceFacts
	encoded := map[*values.Contents][]values.Encoded{} // by element
	set := p.sampled[row].Contents.Where(func(c *values.Contents) bool {
		if c.Type != parser.String && c.Type != parser.Hash {
			return false
		}
		var hasAny bool
		for _, e := range c.Elements {
			found := e.Encoded()
			encoded[c], hasAny = append(encoded[c], found), hasAny || found != values.Encoded{}
			facts.Base64, facts.FloatBytes = facts.Base64 || found.Base64Bytes > 0, max(facts.FloatBytes, found.FloatBytes)
		}
		return hasAny
	})
	saves := set.Sum(func(c *values.Contents) int64 {
		return max(0, p.shrinkSaving(c, func(i int) int64 { return encoded[c][i].SavedBytes(facts.FloatBytes) }))
	})
	if saves == 0 || facts.FloatBytes == values.TooWide || float64(saves) < minShare*float64(f.MemoryBytes) {
		return nil
	}
	keys := f.Keys
	if len(set) < len(p.sampled[row].Contents) {
		keys = min(keys, set.Count())
	}
	item := p.familyItem(report.AdviceBinaryValues, row, keys, saves)
	item.Estimated, item.Facts = true, facts
	return []report.Advice{item}
}

// shrinkSaving returns the memory that a string or hash sheds if each of its sampled elements loses some bytes.
func (p *pricing) shrinkSaving(c *values.Contents, lostBy func(element int) int64) int64 {
	switch {
	case isString(c.Key):
		return c.MemoryBytes - p.stringCost(c.Key, c.Name, c.ValueBytes-lostBy(0))
	case c.Partial: // over many fields, the allocator's rounding evens out
		var lost float64
		for i, e := range c.Elements {
			lost += float64(e.StandsFor * float64(lostBy(i)))
		}
		return int64(lost)
	}
	cost := func(lostBy func(int) int64) int64 {
		return p.dumpOf(c.Key).model.HashCost([]byte(c.Name), func(yield func(name, value parser.Text) bool) {
			for i, e := range c.Elements {
				if !yield(parser.Text{Len: int64(len(e.Name))}, parser.Text{Len: e.Length - lostBy(i)}) {
					return
				}
			}
		}).Bytes
	}
	return cost(func(int) int64 { return 0 }) - cost(lostBy)
}

func binaryValues(it item) wording {
	t := wording{
		effort: report.EffortCode, condition: ownCode,
		cost: "The values can no longer be read in redis-cli, or by a client or script that takes every reply for text.",
	}
	var forms []string
	if it.Facts.Base64 {
		forms = append(forms, "base64")
		t.how = append(t.how, "# Store the bytes that the base64 stands for.")
	}
	if width := it.Facts.FloatBytes; width > 0 {
		forms = append(forms, "arrays of floats written as text")
		t.how = append(t.how, fmt.Sprintf("# Store each array as float%d, %d bytes to a number, which keeps every digit of those that were sampled.", 8*width, width))
	}
	t.summary = fmt.Sprintf("The values of %s hold %s.", it.Pattern, strings.Join(forms, ", and ")) + it.heaviestPart()
	t.how = append(t.how, "# JSON cannot hold bytes, so what is inside it goes after the text. Have readers accept both forms first.")
	return t
}
