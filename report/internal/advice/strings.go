package advice

import (
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
)

// minShareForCode is the share of their memory that keys must shed to be worth a change to the code.
const minShareForCode = 0.2

// A key that points to a value holds referenceBytes, and the value's own key has a name like sharedName.
const (
	referenceBytes = 16
	sharedName     = "shared:0123456789abcdef"
)

func memoryOf(k *values.Key) int64 { return k.MemoryBytes }
func expires(k *values.Key) bool   { return k.Expires }
func isString(k *values.Key) bool  { return k.Type == parser.String }

// stringCost returns what a key would cost under another name, or with another string.
func (p *pricing) stringCost(k *values.Key, name string, valueBytes int64) int64 {
	e := parser.Entry{Key: []byte(name), Expires: k.Expires}
	return p.dumpOf(k).model.StringCost(&e, valueBytes).Bytes
}

func (p *pricing) compressValues(row int) []report.Advice {
	if !p.areOpaque(row) || !p.canCompress(row) {
		return nil
	}
	set := p.sampled[row].Contents.Where(func(c *values.Contents) bool { return isString(c.Key) })
	now := set.Sum(func(c *values.Contents) int64 { return c.MemoryBytes })
	after := set.Sum(func(c *values.Contents) int64 { return p.stringCost(c.Key, c.Name, p.describer.DeflatedBytes(c)) })
	return p.ifWorthCodeChange(report.AdviceCompressValues, row, p.sampled[row].Keys.Where(isString), now, now-after)
}

func (p *pricing) duplicateValues(row int) []report.Advice {
	if !p.areOpaque(row) || !p.holdsOwnValues(row) {
		return nil
	}
	set := p.sampled[row].Keys.Where(isString)
	distinct := set.Where(func(k *values.Key) bool { return !k.IsCopy })
	references := set.Sum(func(k *values.Key) int64 { return p.stringCost(k, k.Name, referenceBytes) })
	shared := distinct.Sum(func(k *values.Key) int64 { return p.stringCost(k, sharedName, k.ValueBytes) })
	tables := p.tableSaving(set, -distinct.Count(), -distinct.Where(expires).Count())
	now := set.Sum(memoryOf)
	return p.ifWorthCodeChange(report.AdviceDuplicateValues, row, set, now, now-references-shared+tables)
}

func (p *pricing) ifWorthCodeChange(kind report.AdviceKind, row int, keys values.SampleSet[*values.Key], now, saves int64) []report.Advice {
	if saves <= 0 || float64(saves) < minShareForCode*float64(now) {
		return nil
	}
	// A count from the sample is needed only if some of the family's keys are left out.
	count := p.report.Families[row].Keys
	if len(keys) < len(p.sampled[row].Keys) {
		count = min(count, keys.Count())
	}
	item := p.familyItem(kind, row, count, saves)
	item.Estimated = true
	return []report.Advice{item}
}
