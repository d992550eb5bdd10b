package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// A key of more than trimAbove elements that looks like a log is priced as if it kept the newest trimKeep.
const (
	trimAbove = 5000
	trimKeep  = 1000
)

// A trimmer prices the capping of a list, a stream or a sorted set.
type trimmer struct {
	parser.NopVisitor
	// meter sees a stream without its groups, or the members that a sorted set would keep.
	meter            *memory.Meter
	active, isStream bool
	nodes            nodeLog

	entriesAdded int64

	store         *jobStore // that the sorted set is an index of, or nil
	keep, members int64
}

func (t *trimmer) Begin(e *parser.Entry) parser.Detail {
	t.active, t.isStream, t.store = false, e.Type == parser.Stream, nil
	switch {
	case e.Expires:
	case e.Type == parser.List:
		t.active = true
		t.nodes.reset()
		return parser.Outline
	case e.Type == parser.Stream:
		t.active = true
		t.nodes.reset()
		return t.meter.Begin(e)
	case e.Type == parser.ZSet && e.Elements > leastJobs:
		return t.beginZSet(e)
	}
	return parser.Skip
}

func (t *trimmer) beginZSet(e *parser.Entry) parser.Detail {
	t.store, t.keep = jobStoreOf(string(e.Key), e.Elements), trimKeep
	if t.store != nil {
		t.keep = t.store.keep
	} else if e.Elements <= trimAbove {
		return parser.Skip
	}
	t.active, t.members = true, 0
	kept := *e
	kept.Elements = t.keep
	t.meter.Begin(&kept)
	return parser.Lengths
}

// Element takes a member of a sorted set. A server saves those of the highest scores first.
func (t *trimmer) Element(e *parser.Element) {
	t.members++
	if t.members <= t.keep {
		t.meter.Element(e)
	}
}

func (t *trimmer) Node(n *parser.Node) {
	t.nodes.add(n)
	if t.isStream {
		t.meter.Node(n)
	}
}

func (t *trimmer) StreamState(s *parser.StreamState) { t.entriesAdded = s.EntriesAdded }

// Delivery completes [parser.StreamVisitor].
func (t *trimmer) Delivery(*parser.Delivery) {}

// measure takes an index of jobs, or a key of over trimAbove elements.
func (t *trimmer) measure(k *scan.Key) finding {
	e, cost := k.Entry, k.Cost
	switch {
	case t.store != nil && t.keep == 0:
		return finding{saves: cost.Bytes}
	case e.Type == parser.List:
		return finding{saves: int64(float64(cost.Bytes) * t.listShare(e.Elements))}
	case e.Type == parser.Stream:
		return t.measureStream(e, k.Readers)
	}
	return finding{saves: cost.Bytes - t.meter.Measure(e).Bytes}
}

// listShare returns the share of a list that a trim frees. A dump does not say which end is the newer, so it takes the lesser.
func (t *trimmer) listShare(elements int64) float64 {
	if t.nodes.nodes == 0 { // a dump older than Redis 3.2
		return 1 - trimKeep/float64(elements)
	}
	return min(t.nodes.shareOfFirst(elements-trimKeep), 1-t.nodes.shareOfFirst(trimKeep))
}

// measureStream counts whole nodes, since a server frees no others.
func (t *trimmer) measureStream(e *parser.Entry, readers *scan.Readers) finding {
	if t.entriesAdded-e.Elements > e.Elements/10 {
		return finding{} // something trims it already
	}
	var found finding
	cut, _ := t.nodes.lastMark(func(m mark) bool { return m.elements > e.Elements-trimKeep })
	if readers != nil && cut.next.Compare(readers.Slowest.Needs()) > 0 {
		cut, _ = t.nodes.lastMark(func(m mark) bool { return m.next.Compare(readers.Slowest.Needs()) > 0 })
		found.group = readers.Slowest.Name
	}
	found.saves = int64(float64(t.meter.Measure(e).Bytes) * float64(cut.bytes) / float64(t.nodes.end.bytes))
	return found
}

// trims has an item for each type of key in each family.
func (p *pricing) trims() (items []report.Advice) {
	for row, all := range p.byRow(p.found[trimmable].Set()) {
		for typ, set := range groupBy(all, func(f *finding) parser.Type { return f.typ }) {
			item := p.itemOn(report.AdviceTrim, row, set)
			item.Facts.Keep = trimKeep
			// A library's lists and sorted sets hold work that is yet to be done.
			if item.Facts.Library == "" || typ == parser.Stream {
				items = append(items, item)
			}
		}
	}
	return items
}

func trim(it item) wording {
	f := &it.Facts
	if f.JobState != "" {
		return trimJobs(it)
	}
	noun, elements := strings.Replace(f.Type, "zset", "sorted set", 1), strings.TrimPrefix(text.Elements(2, f.Type), "2 ")
	subject, kept := "The "+noun+" "+string(it.Pattern)+" has", text.Count(f.Keep)
	if f.Key == "" {
		subject, kept = "The "+text.Counted(it.Keys, "long "+noun)+" of "+string(it.Pattern)+" have", kept+" of each"
	}
	t := wording{
		effort:    report.EffortCommand,
		summary:   fmt.Sprintf("%s %s and no TTL. As an example, the price is that of keeping %s.", subject, text.Elements(f.Elements, f.Type), kept),
		condition: "It is a log whose old " + elements + " nobody needs, and not a queue, an index or the only record of something.",
		how: []string{it.look("--type "+f.Type, "--no-ttl", fmt.Sprint("--min-elements ", trimAbove+1)),
			"# Once the owner has said how much to keep, rdblens plan trim drops the rest."},
		cost: "The older " + elements + " are gone. It grows again unless the code that writes it caps it.",
	}
	switch {
	case f.Type == "list":
		t.how = append(t.how, "# The owner must also say which end is the newer, since a dump does not.")
	case it.library() == library.BullMQ:
		t.effort, t.condition = report.EffortConfig, "No QueueEvents listener falls further behind than the new length."
		t.how[1] = "# The length is streams.events.maxLen, in the options of every BullMQ Queue of that name: one without it restores 10,000."
	case f.Group != "":
		t.summary += " It stops short of what the group " + f.Group + " has yet to read or acknowledge."
	}
	return t
}
