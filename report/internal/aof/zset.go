package aof

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tidwall/btree"

	"github.com/rdblens/rdblens/report/internal/encode"
)

// A zset is a sorted set. Many are only added to, so it keeps its members in order only once a command needs that.
type zset struct {
	scores map[string]float64
	order  *btree.BTreeG[scored]
}

type scored struct {
	score  float64
	member string
}

func (a scored) compare(b scored) int {
	if a.score != b.score {
		return cmp.Compare(a.score, b.score)
	}
	return strings.Compare(a.member, b.member)
}

func newZSet() *zset { return &zset{scores: map[string]float64{}} }

func (z *zset) len() int { return len(z.scores) }

func (z *zset) size() (bytes int64) {
	for member := range z.scores {
		bytes += 5*stringBytes + int64(len(member))
	}
	return bytes
}

func (z *zset) set(member string, score float64) {
	if z.order != nil {
		z.remove(member)
		z.order.Set(scored{score, member})
	}
	z.scores[member] = score
}

func (z *zset) remove(member string) {
	if z.order != nil {
		z.order.Delete(scored{z.scores[member], member})
	}
	delete(z.scores, member)
}

func (z *zset) sorted() []scored {
	if z.order != nil {
		return z.order.Items()
	}
	all := make([]scored, 0, z.len())
	for member, score := range z.scores {
		all = append(all, scored{score, member})
	}
	slices.SortFunc(all, scored.compare)
	return all
}

func (z *zset) at(rank int) scored {
	if z.order == nil {
		all := z.sorted()
		z.order = btree.NewBTreeGOptions(func(a, b scored) bool { return a.compare(b) < 0 }, btree.Options{NoLocks: true})
		for _, s := range all {
			z.order.Load(s)
		}
	}
	s, _ := z.order.GetAt(rank)
	return s
}

// search returns the rank of the first member for which isPast is true.
func (z *zset) search(isPast func(scored) bool) int {
	if z.len() == 0 || isPast(z.at(0)) { // as it is for most trims
		return 0
	}
	return sort.Search(z.len(), func(rank int) bool { return isPast(z.at(rank)) })
}

func (z *zset) removeRanks(from, to int) {
	for range to - from {
		z.remove(z.at(from).member)
	}
}

func (z *zset) encode(dst []byte, f format) []byte {
	all := z.sorted()
	if len(all) <= maxPackedMembers && !slices.ContainsFunc(all, func(s scored) bool { return len(s.member) > maxPackedBytes }) {
		words := make([]string, 0, 2*len(all))
		for _, s := range all {
			words = append(words, s.member, scoreText(s.score, f))
		}
		return appendPacked(append(dst, f.packedType(typeZSetZiplist, typeZSetListpack)), words, f)
	}
	dst = encode.Length(append(dst, typeZSet), len(all))
	for _, s := range slices.Backward(all) { // which a server loads fastest
		dst = binary.LittleEndian.AppendUint64(encode.Value(dst, s.member), math.Float64bits(s.score))
	}
	return dst
}

// scoreText spells a score at the length that the server would.
func scoreText(score float64, f format) string {
	switch {
	case math.IsInf(score, 0):
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(score, 'g', -1, 64)), "+")
	case score == math.Trunc(score) && math.Abs(score) < 1<<62:
		return strconv.FormatInt(int64(score), 10)
	case f < redis72:
		return strconv.FormatFloat(score, 'g', 17, 64)
	case math.Abs(score) >= 1 && math.Abs(score) < 1<<62:
		return strconv.FormatFloat(score, 'f', -1, 64)
	}
	return strconv.FormatFloat(score, 'g', -1, 64)
}

func zAdd(c *call) {
	z := orNew(c, c.key(), newZSet)
	var options []string
	for c.mayBeOption() {
		option := c.oneOf("NX", "XX", "GT", "LT", "CH", "INCR")
		if option == "" {
			break
		}
		options = append(options, option)
	}
	has := func(option string) bool { return slices.Contains(options, option) }
	for z != nil && c.more() {
		score, member := c.float(), c.word()
		old, exists := z.scores[member]
		if has("INCR") {
			score += old
		}
		if !exists && !has("XX") || exists && !has("NX") && (score > old && !has("LT") || score < old && !has("GT")) {
			z.set(member, score)
		}
	}
}

func zIncrBy(c *call) {
	z, step, member := orNew(c, c.key(), newZSet), c.float(), c.word()
	if z == nil {
		return
	}
	if sum := z.scores[member] + step; !math.IsNaN(sum) {
		z.set(member, sum)
	}
}

func zRem(c *call) {
	for z := existing[*zset](c); z != nil && c.more(); {
		z.remove(c.word())
	}
}

func zPop(at end) func(*call) {
	return func(c *call) {
		z := existing[*zset](c)
		if z == nil {
			return
		}
		if n := int(min(c.countOr1(), int64(z.len()))); at == left {
			z.removeRanks(0, n)
		} else {
			z.removeRanks(z.len()-n, z.len())
		}
	}
}

// A rangeKind returns the ranks that lie between two bounds. If to is below from, there are none.
type rangeKind func(c *call, z *zset, least, most string) (from, to int)

func byRank(c *call, z *zset, least, most string) (from, to int) {
	c.rest = []string{least, most}
	return indexRange(c.int(), c.int(), z.len())
}

func byScore(c *call, z *zset, least, most string) (from, to int) {
	rank := func(bound string, isUpper bool) int {
		number, isOpen := strings.CutPrefix(bound, "(")
		score, ok := parseFloat(cmp.Or(strings.TrimSpace(number), "0"))
		if !ok {
			c.fail()
		}
		return z.search(func(s scored) bool { return s.score > score || s.score == score && isOpen == isUpper })
	}
	return rank(least, false), rank(most, true)
}

func byName(c *call, z *zset, least, most string) (from, to int) {
	rank := func(bound string, isUpper bool) int {
		switch {
		case bound == "-":
			return 0
		case bound == "+":
			return z.len()
		case !strings.HasPrefix(bound, "(") && !strings.HasPrefix(bound, "["):
			c.fail()
			return 0
		}
		name, isOpen := bound[1:], bound[0] == '('
		return z.search(func(s scored) bool { return s.member > name || s.member == name && isOpen == isUpper })
	}
	return rank(least, false), rank(most, true)
}

func zRemRange(by rangeKind) func(*call) {
	return func(c *call) {
		if z := existing[*zset](c); z != nil {
			z.removeRanks(by(c, z, c.word(), c.word()))
		}
	}
}

// zsetOrEmpty takes a key that a command reads. It returns nil if that has another type.
func (c *call) zsetOrEmpty() *zset {
	z, ok := valueOf[*zset](c, c.key())
	if z == nil && ok {
		return newZSet()
	}
	return z
}

func zRangeStore(c *call) {
	target, z, least, most := c.key(), c.zsetOrEmpty(), c.word(), c.word()
	var by rangeKind
	reverses, offset, count := false, int64(0), int64(-1)
	for c.more() {
		switch c.oneOf("BYSCORE", "BYLEX", "REV", "LIMIT") {
		case "BYSCORE":
			by = byScore
		case "BYLEX":
			by = byName
		case "REV":
			reverses = true
		case "LIMIT":
			offset, count = c.int(), c.int()
		default:
			c.fail()
		}
	}
	if z == nil {
		return
	}
	var from, to int // counted from the end that the range starts at
	switch {
	case by == nil:
		from, to = byRank(c, z, least, most)
	case offset < 0:
	case reverses:
		low, high := by(c, z, most, least)
		from, to = z.len()-high, z.len()-low
	default:
		from, to = by(c, z, least, most)
	}
	first, last := limitRange(offset, count, max(to-from, 0))
	result := newZSet()
	for i := from + first; i < from+last; i++ {
		rank := i
		if reverses {
			rank = z.len() - 1 - i
		}
		result.set(z.at(rank).member, z.at(rank).score)
	}
	c.store(target, result)
}

// A weighted is a source of ZUNIONSTORE.
type weighted struct {
	scores map[string]float64
	weight float64
}

// scoresOf takes a sorted set, or a set, whose members count as 1.
func (c *call) scoresOf() (scores map[string]float64, ok bool) {
	switch v := c.read(c.key()).(type) {
	case *zset:
		return v.scores, true
	case set:
		scores = make(map[string]float64, len(v))
		for member := range v {
			scores[member] = 1
		}
		return scores, true
	default:
		return nil, v == nil
	}
}

func storeZSets(op operation) func(*call) {
	return func(c *call) {
		target, aggregate := c.key(), "SUM"
		var all []map[string]float64
		var sources []weighted
		for n := max(c.count(), 1); n > 0 && !c.failed; n-- {
			scores, ok := c.scoresOf()
			if !ok {
				return
			}
			all, sources = append(all, scores), append(sources, weighted{scores, 1})
		}
		for c.more() {
			switch {
			case c.option("WEIGHTS"):
				for i := range sources {
					sources[i].weight = c.float()
				}
			case c.option("AGGREGATE"):
				aggregate = c.oneOf("SUM", "MIN", "MAX", "COUNT")
			default:
				c.fail()
			}
		}
		if c.failed {
			return
		}
		// A server adds the scores from the smallest source up, and the order shows in the rounding.
		slices.SortStableFunc(sources, func(a, b weighted) int { return len(a.scores) - len(b.scores) })
		result := newZSet()
		for member := range members(op, all) {
			result.set(member, combine(member, sources, aggregate, op))
		}
		c.store(target, result)
	}
}

func combine(member string, sources []weighted, aggregate string, op operation) (total float64) {
	isFirst := true
	for _, source := range sources {
		score, ok := source.scores[member]
		if !ok {
			continue
		} else if aggregate == "COUNT" {
			score = 1
		}
		score = float64(score * source.weight) // the conversion keeps it from being fused with the addition
		if math.IsNaN(score) && (isFirst || op == union) {
			score = 0
		}
		switch {
		case isFirst, aggregate == "MIN" && score < total, aggregate == "MAX" && score > total:
			total = score
		case aggregate == "SUM" || aggregate == "COUNT":
			if total += score; math.IsNaN(total) {
				total = 0
			}
		}
		isFirst = false
	}
	return total
}
