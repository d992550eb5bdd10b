package keys

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
	"github.com/rdblens/rdblens/report/memory"
)

// elementStats sum up the elements of one value in memory that does not depend on its size.
type elementStats struct {
	typ   parser.Type
	nowMs int64

	texts [2]textHead // of the coming element, by parser.Part
	count uint64

	sizes    [65]report.SizeBucket // by the bit length of a size
	minBytes int64
	measurer *insight.SplitMeasurer
	largest  topList[report.Element]
	first    topList[report.Element]

	longestText  int64 // of any name or value
	longestField []byte

	scores    report.ScoreRange
	fieldTTLs report.FieldTTLs
	soonest   topList[report.Element]
	stream    streamStats
	search    *elementSearch // nil without one
}

// newElementStats returns elementStats whose lists each hold the given number of rows.
func newElementStats(typ parser.Type, rows int, limits report.BigLimits, nowMs int64) *elementStats {
	list := topList[report.Element]{size: rows}
	s := &elementStats{
		typ: typ, nowMs: nowMs, minBytes: math.MaxInt64, measurer: insight.NewSplitMeasurer(limits),
		largest: list, first: list, soonest: list,
		scores:    report.ScoreRange{Min: report.Score(math.Inf(1)), Max: report.Score(math.Inf(-1))},
		fieldTTLs: report.FieldTTLs{EarliestMs: math.MaxInt64, LatestMs: math.MinInt64},
		stream:    streamStats{groups: topList[report.StreamGroup]{size: rows}, consumers: topList[report.StreamConsumer]{size: listedConsumers}},
	}
	s.stream.tracker = scan.NewGroupTracker(nowMs, s.stream.addGroup)
	return s
}

func (s *elementStats) addElement(e *parser.Element) {
	if s.typ == parser.Stream {
		s.addEntryField(e)
		s.search.endText(e)
	} else {
		s.search.endText(e)
		s.addPlain(e)
	}
	s.texts[parser.Name].reset()
	s.texts[parser.Value].reset()
}

func (s *elementStats) addPlain(e *parser.Element) {
	const scoreBytes = 8
	size := e.Name.Len + e.Value.Len
	describe := func() report.Element { return s.describe(e, size) }
	if s.typ == parser.ZSet {
		size += scoreBytes
		s.scores.Min = min(s.scores.Min, report.Score(e.Score))
		s.scores.Max = max(s.scores.Max, report.Score(e.Score))
	}
	if longest := max(e.Name.Len, e.Value.Len); longest > s.longestText {
		s.longestText, s.longestField = longest, append(s.longestField[:0], shown(s.texts[parser.Name].head)...)
	}
	if e.ExpiresAt != 0 {
		s.addFieldTTL(e.ExpiresAt)
		s.soonest.offer(^e.ExpiresAt, describe)
	}
	s.addSize(size, describe)
}

func (s *elementStats) addFieldTTL(expiresAtMs int64) {
	t := &s.fieldTTLs
	t.Fields++
	t.EarliestMs, t.LatestMs = min(t.EarliestMs, expiresAtMs), max(t.LatestMs, expiresAtMs)
	if expiresAtMs < s.nowMs {
		t.ExpiredFields++
	}
}

// addSize counts a whole element. It calls describe only for the few that a list takes.
func (s *elementStats) addSize(size int64, describe func() report.Element) {
	bucket := &s.sizes[bits.Len64(uint64(size))]
	bucket.Elements++
	bucket.ValueBytes += size
	s.minBytes = min(s.minBytes, size)
	s.measurer.Add(size)
	s.largest.offer(size, describe)
	s.first.offer(0, describe)
	s.search.endElement(describe)
	s.count++
}

func (s *elementStats) describe(e *parser.Element, size int64) report.Element {
	described := report.Element{Bytes: size, ExpiresAtMs: e.ExpiresAt}
	text := new(s.texts[parser.Value].excerpt())
	switch s.typ {
	case parser.Set:
		described.Member = text
	case parser.ZSet:
		described.Member, described.Score = text, new(report.Score(e.Score))
	case parser.Hash:
		described.Field, described.Value = new(s.texts[parser.Name].excerpt()), text
	case parser.List, parser.Array:
		described.Index, described.Value = new(s.index(e)), text
	default:
		described.Value = text
	}
	return described
}

// index returns the position of an element that has not been counted yet.
func (s *elementStats) index(e *parser.Element) uint64 {
	if s.typ == parser.Array {
		return e.Index
	}
	return s.count
}

// finish fills in all of found but its row, which must be there already.
func (s *elementStats) finish(found *report.Inspection, limits report.BigLimits, separator string) {
	if s.typ == parser.Stream {
		found.Stream = s.stream.finish()
	}
	found.Matches = s.search.result()
	found.Sizes = s.spread(found.LargestElementBytes)
	found.Largest, found.First = s.largest.list(), s.first.list()
	if s.typ == parser.ZSet && s.count > 0 {
		found.Scores = new(s.scores)
	}
	if s.fieldTTLs.Fields > 0 {
		s.fieldTTLs.Soonest = s.soonest.list()
		found.FieldTTLs = new(s.fieldTTLs)
	}
	if s.typ == parser.String && len(found.First) > 0 {
		value := found.First[0].Value
		found.Format = cmp.Or(value.Format, values.Format(value.Bytes(), found.ValueBytes))
	}
	if found.Big {
		found.Split = new(insight.PlanSplit(&found.Key, s.measurer.Sizes(), limits, separator))
	}
}

func (s *elementStats) spread(maxBytes int64) report.SizeSpread {
	spread := report.SizeSpread{MinBytes: min(s.minBytes, maxBytes), MaxBytes: maxBytes, Buckets: []report.SizeBucket{}}
	for length, bucket := range s.sizes {
		if bucket.Elements > 0 {
			next := uint64(1) << length
			bucket.FromBytes, bucket.ToBytes = int64(next/2), int64(next-1)
			spread.Buckets = append(spread.Buckets, bucket)
		}
	}
	return spread
}

// whyUnpacked says which limit of packing a hash, set or sorted set is over. It is empty if that is not why it is a table.
func (s *elementStats) whyUnpacked(k *report.Key, limits memory.Limits) string {
	if k.Encoding != "hashtable" && k.Encoding != "skiplist" {
		return ""
	}
	entries, value, subject := limits.HashEntries, limits.HashValue, "the field "+text.Quote(s.longestField)
	switch s.typ {
	case parser.Set:
		entries, value, subject = limits.SetEntries, limits.SetValue, "a member"
	case parser.ZSet:
		entries, value, subject = limits.ZSetEntries, limits.ZSetValue, "a member"
	default:
	}
	switch {
	case entries == 0: // this release packs only sets of integers
	case k.Elements > entries:
		return fmt.Sprintf("it has %s, and at most %s are packed", text.Elements(k.Elements, k.Type), text.Count(entries))
	case s.longestText > value:
		return fmt.Sprintf("%s has %s, and at most %s are packed", subject, text.Counted(s.longestText, "byte"), text.Count(value))
	}
	return ""
}

// A topList is a [scan.Top] of items by their ranks, the highest first. Of equal ones it keeps the earliest.
type topList[T any] struct {
	size   int
	top    scan.Top[ranked[T]]
	offers int64
}

type ranked[T any] struct {
	rank, offer int64
	item        *T
}

// offer calls build only if the list takes the item.
func (l *topList[T]) offer(rank int64, build func() T) {
	if l.offers++; l.offers == 1 {
		l.top = scan.NewTop(l.size, func(a, b ranked[T]) int { return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.offer, b.offer)) })
	}
	if l.top.Admits(ranked[T]{rank: rank, offer: l.offers}) {
		l.top.Offer(ranked[T]{rank, l.offers, new(build())})
	}
}

func (l *topList[T]) list() []T {
	items := []T{}
	for _, r := range l.top.Sorted() {
		items = append(items, *r.item)
	}
	return items
}
