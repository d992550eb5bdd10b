package plan

import (
	"errors"
	"fmt"
	"time"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/scan"
	"github.com/rdblens/rdblens/report/internal/text"
)

// An End is one end of a list.
type End string

// The ends of a list.
const (
	Head End = "head" // where LPUSH adds
	Tail End = "tail" // where RPUSH adds
)

// ErrWouldGuess is the class of a scan's error for keys of which a trim cannot tell the oldest elements.
var ErrWouldGuess = errors.New("the plan would have to guess what is old")

var errNewestUnknown = fmt.Errorf("%w: the selection holds lists, and a dump cannot tell which end of a list is the newest; "+
	"add --newest head if they are filled by LPUSH, or --newest tail if by RPUSH", ErrWouldGuess)

// The IDs that are taken for times lie between September 2001 and a little after the save.
// Counters and times in seconds are lower, and finer times higher.
const (
	firstTimeID = 1_000_000_000_000
	clockSkew   = 24 * time.Hour
)

func (o *Options) validateTrim() error {
	switch {
	case (o.Keep > 0) == (o.KeepFor > 0):
		return errors.New("plan trim needs one limit above zero: --keep, such as 1000, or for streams --keep-for, such as 7d")
	case o.Newest != "" && o.Newest != Head && o.Newest != Tail:
		return fmt.Errorf("--newest must be head or tail, not %q", o.Newest)
	}
	return nil
}

// excess returns how many of a key's elements a trim would remove at most.
func (o *Options) excess(k *scan.Key) int64 {
	if k.Type == parser.Stream || o.Keep > 0 && (k.Type == parser.List || k.Type == parser.ZSet) {
		return max(0, k.Elements-int64(o.Keep))
	}
	return 0
}

// checkTrim refuses a key that has excess elements, if nothing tells which they are.
func (o *Options) checkTrim(k *scan.Key, entries *entryIndex) error {
	if k.Type == parser.List && o.Newest == "" {
		return errNewestUnknown
	}
	if o.KeepFor == 0 {
		return nil
	}
	for _, id := range []parser.StreamID{entries.id(0), entries.last} {
		if id.Ms < firstTimeID || id.Ms > uint64(k.Origin.Clock.Add(clockSkew).UnixMilli()) {
			return fmt.Errorf("%w: --keep-for goes by IDs that are times in milliseconds, but %.200s has the ID %s; "+
				"trim it with --keep, or leave it out with --exclude", ErrWouldGuess, text.Quote(k.Key), id)
		}
	}
	return nil
}

// removable returns how many of a key's elements the trim would remove, were the server as in the dump.
func (o *Options) removable(k *scan.Key, entries *entryIndex) int64 {
	count := o.excess(k)
	if k.Type != parser.Stream {
		return count
	}
	oldestKept := uint64(max(0, o.Now.Add(-o.KeepFor).UnixMilli()))
	return min(count, entries.countBefore(func(id parser.StreamID) bool {
		return o.KeepFor > 0 && id.Ms >= oldestKept || !o.TrimUnread && entries.isNeeded(id)
	}))
}

func (r *recipe) addTrim(o *Options) {
	r.set("keep", int64(o.Keep))
	if o.KeepFor > 0 {
		r.set("keep_for_ms", o.KeepFor.Milliseconds())
		r.settings = append(r.settings, fmt.Sprintf("first_time_id = '%d-0'", firstTimeID))
	}
	r.settings = append(r.settings, fmt.Sprintf("newest = '%s'", o.Newest), fmt.Sprintf("trim_unread = %t", o.TrimUnread))
	r.facts = append(r.facts,
		numberFact("elements_per_step", func(k *scan.Key) int64 { return elementsPerStep(k, o.Batch) }),
		// The last column is what a line counts for in its batch.
		numberFact("first_step", func(k *scan.Key) int64 { return min(o.excess(k), elementsPerStep(k, o.Batch)) }))
	r.keysPerCall = 1 // a key may have grown, and take a whole step
}

func (p *Plan) trimSummary() string {
	noun, kept := "key", "newest "+text.Counted(int64(p.options.Keep), "element")
	if p.options.KeepFor > 0 {
		noun, kept = "stream", "entries of the last "+span(p.options.KeepFor)
	}
	return fmt.Sprintf("Trim %s to the %s, removing %s as of the dump", text.Counted(p.keys(), noun), kept, text.Counted(p.sums.removable, "element"))
}

func (o *Options) trimMethod() []string {
	rows := []string{fmt.Sprintf("XTRIM, LTRIM or ZREMRANGEBYRANK, in batches of %s with a pause of %s",
		text.Counted(int64(o.Batch), "element"), span(o.Pause))}
	if o.Keep > 0 {
		rows = append(rows, "a sorted set keeps its highest scores")
	}
	if o.Newest != "" {
		rows = append(rows, "a list keeps the items at its "+string(o.Newest))
	}
	if o.TrimUnread {
		return append(rows, "a stream also loses entries that a consumer group has yet to read or acknowledge")
	}
	return append(rows, "a stream keeps all that a consumer group has yet to read or acknowledge")
}
