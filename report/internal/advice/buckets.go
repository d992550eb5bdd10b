package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/encode"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
)

// bucketFields is how many small keys become fields of one hash, on average.
const bucketFields = 100

// namesGuard matches the keys of rate limiters and locks, which a library or a script reads by name and gives TTLs.
var namesGuard = words(`rates?|[a-z]*limit(s|er)?|rl|rlflx|throttle[a-z]*|quotas?|attack|attempts?|fail(s|ures?)?|(red)?locks?|mutex|sem|semaphore|leases?|leaders?|owners?|holders?|claims?`)

// bucketSmallKeys leaves alone a family in which any key expires. Its code sets TTLs, which a field of a bucket would lose.
func (p *pricing) bucketSmallKeys(row int) []report.Advice {
	const leastKeys = 10 * bucketFields
	f, all := &p.report.Families[row], p.sampled[row].Keys
	if !p.isOwn(row) || f.Values == nil || f.Values.MayBeBits() || f.NoTTLKeys < max(leastKeys, f.Keys) || len(all) == 0 ||
		namesGuard.MatchString(string(f.Pattern)) {
		return nil
	}
	limits := p.dumpOf(all[0].Value).model.Limits()
	prefix, suffix := commonEnds(all)
	set := all.Where(func(k *values.Key) bool {
		identifier := int64(len(k.Name) - len(prefix) - len(suffix))
		return isString(k) && max(identifier, k.ValueBytes) <= limits.HashValue
	})
	keys := min(set.Count(), f.Keys)
	if keys < max(leastKeys, f.Keys/2) || limits.HashEntries < bucketFields {
		return nil
	}
	buckets, now := keys/bucketFields, set.Sum(memoryOf)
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
	for fields := bucketFields - spread; fields <= bucketFields+spread; fields++ {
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
	n, isInt := encode.ParseInt(s)
	return parser.Text{Len: int64(len(s)), Int: n, IsInt: isInt}
}

func bucketSmallKeys(it item) wording {
	return wording{
		effort:    report.EffortCode,
		summary:   fmt.Sprintf("The %s of %s cost far more in overhead than in data.", text.Counted(it.Keys, "small string"), it.Pattern),
		condition: ownCode,
		how: []string{fmt.Sprintf("# Write HSET BUCKET ID VALUE in place of SET, where BUCKET is named after crc32(ID) %% %d.",
			max(1, it.Keys/bucketFields)), "# GET, DEL, INCRBY and SETNX become HGET, HDEL, HINCRBY and HSETNX."},
		cost: "The server can evict only a whole hash, and before Redis 7.4 a field cannot have a TTL. Add buckets as the family grows, or they stop being packed.",
	}
}
