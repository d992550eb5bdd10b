package advice

import (
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/values"
)

func (p *pricing) bucketSmallKeys(row int) []report.Advice {
	const leastKeys = 10 * BucketFields
	f, all := &p.report.Families[row], p.sampled[row].Keys
	if !p.isOwn(row) || f.Values == nil || f.Values.MayBeBits() || f.NoTTLKeys < max(leastKeys, f.Keys/2) || len(all) == 0 {
		return nil
	}
	limits := p.dumpOf(all[0].Value).model.Limits()
	prefix, suffix := commonEnds(all)
	set := all.Where(func(k *values.Key) bool {
		identifier := int64(len(k.Name) - len(prefix) - len(suffix))
		return isString(k) && !k.Expires && max(identifier, k.ValueBytes) <= limits.HashValue
	})
	keys := min(set.Count(), f.NoTTLKeys)
	if keys < max(leastKeys, f.Keys/2) || limits.HashEntries < BucketFields {
		return nil
	}
	buckets, now := keys/BucketFields, set.Sum(memoryOf)
	saves := now - buckets*p.meanBucketCost(set, prefix, suffix) + p.tableSaving(set, keys-buckets, 0)
	return p.ifWorthCodeChange(report.AdviceBucketSmallKeys, row, set, now, saves)
}

// commonEnds returns the text before and after the identifiers of some names. It ends short of any digits that they share.
func commonEnds(keys values.SampleSet[*values.Key]) (prefix, suffix string) {
	const digits = "0123456789"
	prefix, suffix = keys[0].Value.Name, keys[0].Value.Name
	for _, m := range keys {
		for !strings.HasPrefix(m.Value.Name, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	prefix = strings.TrimRight(prefix, digits)
	for _, m := range keys {
		for !strings.HasSuffix(m.Value.Name[len(prefix):], suffix) {
			suffix = suffix[1:]
		}
	}
	return prefix, strings.TrimLeft(suffix, digits)
}

// meanBucketCost fills hashes with the sampled keys. They differ in length as hashes filled
// at random do, since that evens out the allocator's rounding.
func (p *pricing) meanBucketCost(set values.SampleSet[*values.Key], prefix, suffix string) int64 {
	const spread = 17 // on each side of the mean, for a standard deviation of 10
	model, name := p.dumpOf(set[0].Value).model, []byte(prefix+"b1234"+suffix)
	const step = 7919 // a prime, to take keys from all along the sample, which starts with the heavier
	var total int64
	next := 0
	for fields := BucketFields - spread; fields <= BucketFields+spread; fields++ {
		total += model.HashCost(name, func(yield func(name, value parser.Text) bool) {
			for range fields {
				k := set[next*step%len(set)].Value
				next++
				identifier := textOf(k.Name[len(prefix) : len(k.Name)-len(suffix)])
				if !yield(identifier, parser.Text{Len: k.ValueBytes, Int: k.Int, IsInt: k.IsInt}) {
					return
				}
			}
		}).Bytes
	}
	return total / (2*spread + 1)
}

func textOf(s string) parser.Text {
	n, err := strconv.ParseInt(s, 10, 64)
	return parser.Text{Len: int64(len(s)), Int: n, IsInt: err == nil && strconv.FormatInt(n, 10) == s}
}
