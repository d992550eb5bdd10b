package advice

import (
	"fmt"
	"regexp"
	"slices"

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

func compressValues(it item) wording {
	v := it.values()
	t := wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("The values of %s deflate to %s of their size.", it.Pattern, percent(v.CompressedShare)),
		condition: ownCode,
		how:       []string{"# Deflate each value before SET, and inflate it after GET. Have readers accept both forms first."},
		cost:      "Clients spend CPU time on each read and write. Scripts, and commands such as APPEND and GETBIT, can no longer work on the values.",
	}
	t.summary += it.heaviestPart()
	if setting, ok := compression[it.library()]; ok {
		t.effort, t.condition, t.how = setting.effort, setting.condition, slices.Clone(setting.how)
		t.cost = "Clients spend CPU time on each read and write. Values shrink as they are written anew."
	}
	return t
}

func duplicateValues(it item) wording {
	return wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("In %s, %s of the bytes are copies of another key's value.", it.Pattern, percent(it.values().DuplicateShare)),
		condition: ownCode,
		how:       []string{"# Store each distinct value once, under a hash of its bytes, and that hash in each key."},
		cost:      "A read takes two lookups, unless clients cache the shared values. Something must remove a value once no key points to it.",
	}
}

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
