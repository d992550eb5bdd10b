package plan

import (
	"errors"
	"fmt"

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

// ErrNewestUnknown is the error of a scan that meets a list to trim while [Options.Newest] is not set.
var ErrNewestUnknown = errors.New("the selection holds lists, and a dump cannot tell which end of a list is the newest; " +
	"add --newest head if they are filled by LPUSH, or --newest tail if by RPUSH")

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

func (r *recipe) addTrim(o *Options) {
	r.set("keep", int64(o.Keep))
	if o.KeepFor > 0 {
		r.set("keep_for_ms", o.KeepFor.Milliseconds())
	}
	r.settings = append(r.settings, fmt.Sprintf("newest = '%s'", o.Newest), fmt.Sprintf("trim_unread = %t", o.TrimUnread))
	r.facts = append(r.facts,
		numberFact("elements_per_step", func(k *scan.Key) int64 { return elementsPerStep(k, o.Batch) }),
		// The last column is what a line counts for in its batch.
		numberFact("first_step", func(k *scan.Key) int64 { return min(o.excess(k), elementsPerStep(k, o.Batch)) }))
	r.keysPerCall = 1 // a key may have grown, and take a whole step
}

func (p *Plan) trimSummary() string {
	if p.options.KeepFor > 0 {
		return fmt.Sprintf("Trim %s to the entries of the last %s", text.Counted(p.keys(), "stream"), span(p.options.KeepFor))
	}
	return fmt.Sprintf("Trim %s to the newest %s, removing up to %s", text.Counted(p.keys(), "key"),
		text.Counted(int64(p.options.Keep), "element"), text.Count(p.sums.excess))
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
