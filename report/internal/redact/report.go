package redact

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/settings"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/values"
)

// Report hides the names in r, and returns the Names for hiding more of the same data set.
func Report(r *report.Report, level Level) *Names {
	n := New(level, r.Families, r.Settings.Separator)
	if level == Show {
		return n
	}
	r.Families = n.families(r.Families)
	library.Label(r.Families) // anew, so that a label tells nothing of hidden text
	r.Prefixes = family.Arrange(r.Families, r.Settings.Separator)
	r.GoneFamilies = n.goneFamilies(r.GoneFamilies)
	r.Advice, r.Queues = n.advice(r.Advice), n.queues(r.Queues)
	n.top(&r.Top)
	r.Slots = []report.SlotStats{} // a heavy key's slot stands out in this list
	n.hashTags(r.HashTags)
	n.Settings(&r.Settings)
	r.Expiry, r.StreamGroups = n.expiry(r.Expiry), n.StreamGroups(r.StreamGroups)
	r.Insights, r.Splits = nil, nil // they quote names; insight.Annotate words them anew
	return n
}

// families hides the patterns, and sums the rows that then have the same one.
func (n *Names) families(families []report.Family) []report.Family {
	families = slices.Clone(families)
	for i := range families {
		f := &families[i]
		if pattern := n.Pattern(f.Pattern); pattern != f.Pattern {
			f.Pattern, f.Group = pattern, false
		}
		f.Values = n.values(f.Values)
	}
	return SumAlike(families, func(f *report.Family) string { return f.Pattern }, mergeFamily)
}

func mergeFamily(f, other *report.Family) {
	f.Values = values.Blend(f.Values, f.ValueBytes, other.Values, other.ValueBytes)
	f.Add(&other.Stats)
	f.Approximate = f.Approximate || other.Approximate
	f.Group = false
	f.FoldedSegments = union(f.FoldedSegments, other.FoldedSegments)
	f.Types = union(f.Types, other.Types)
	f.LiveSlackBytes += other.LiveSlackBytes
	f.LargestKeyBytes = max(f.LargestKeyBytes, other.LargestKeyBytes)
	if f.Before == nil || other.Before == nil {
		f.Before = nil
		return
	}
	f.Before = new(*f.Before)
	f.Before.Add(other.Before)
}

func (n *Names) goneFamilies(families []report.GoneFamily) []report.GoneFamily {
	if len(families) == 0 {
		return nil
	}
	families = slices.Clone(families)
	for i := range families {
		families[i].Pattern = n.Pattern(families[i].Pattern)
	}
	families = SumAlike(families, func(f *report.GoneFamily) string { return f.Pattern }, func(into, from *report.GoneFamily) {
		into.Add(&from.Stats)
		into.Approximate = into.Approximate || from.Approximate
	})
	slices.SortFunc(families, func(a, b report.GoneFamily) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Pattern, b.Pattern))
	})
	return families
}

func union[T cmp.Ordered](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (n *Names) top(top *report.Top) {
	rankings := func(r *report.Rankings) {
		n.Keys(r.Memory, func(k *report.Key) int64 { return k.MemoryBytes })
		n.Keys(r.ValueBytes, func(k *report.Key) int64 { return k.ValueBytes })
		n.Keys(r.Elements, func(k *report.Key) int64 { return k.Elements })
	}
	rankings(&top.Rankings)
	for i := range top.ByType {
		rankings(&top.ByType[i].Rankings)
	}
	n.Keys(top.Idle, func(k *report.Key) int64 { return orZero(k.IdleSeconds) })
	n.Keys(top.Hot, func(k *report.Key) int64 { return orZero(k.LFUCounter) })
}

// Keys hides the names in a ranking. It sorts the ranking anew, since ties were in the order of the hidden names.
func (n *Names) Keys(keys []report.Key, measure func(*report.Key) int64) {
	if n.level == Show {
		return
	}
	// Rows are large, so pointers to them are far quicker to sort.
	rows := make([]*report.Key, len(keys))
	for i := range keys {
		rows[i] = new(keys[i])
		n.Key(rows[i])
	}
	slices.SortStableFunc(rows, func(a, b *report.Key) int {
		if order := cmp.Compare(measure(b), measure(a)); order != 0 {
			return order
		}
		return CompareKeys(a, b)
	})
	for i, row := range rows {
		keys[i] = *row
	}
}

// CompareKeys orders keys by all that their rows show, for ties between names that are hidden alike.
func CompareKeys(a, b *report.Key) int {
	figures := func(k *report.Key) []int64 {
		return []int64{
			k.MemoryBytes, k.ValueBytes, k.Elements, k.DumpBytes, k.MemoryUsage, k.LargestElementBytes,
			orZero(k.ExpiresAtMs), orZero(k.IdleSeconds), orZero(k.LFUCounter),
		}
	}
	if order := cmp.Or(cmp.Compare(a.DB, b.DB), bytes.Compare(a.Name(), b.Name())); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Encoding, b.Encoding), slices.Compare(figures(b), figures(a)))
}

func orZero(figure *int64) int64 {
	if figure == nil {
		return 0
	}
	return *figure
}

func (n *Names) hashTags(tags []report.HashTagStats) {
	for i := range tags {
		// However many keys have a tag, it is what ties them to one user or tenant.
		tag := n.Part(tags[i].Tag, 0)
		if strings.Contains(tag, "*") { // also in a merged report, whose tags were hidden before
			tags[i].Tag, tags[i].Slot, tags[i].Hidden = tag, 0, true
		}
	}
	slices.SortStableFunc(tags, func(a, b report.HashTagStats) int {
		return cmp.Or(cmp.Compare(b.MemoryBytes, a.MemoryBytes), cmp.Compare(a.Tag, b.Tag), cmp.Compare(b.Keys, a.Keys))
	})
}

// Settings hides the patterns in s, and notes in it how names are hidden.
func (n *Names) Settings(s *report.Settings) {
	if n.level == Show {
		return
	}
	s.Groups = slices.DeleteFunc(slices.Clone(s.Groups), func(pattern string) bool { return n.Pattern(pattern) != pattern })
	s.Filters = n.Filters(s.Filters)
	s.Redacted, s.Masked = n.level == Redact, n.level == Mask
}

// Filters returns a selection, written as in [report.Settings], without the patterns that name something hidden.
func (n *Names) Filters(filters []string) []string {
	filters = slices.Clone(filters)
	for i, filter := range filters {
		flag, quoted, _ := strings.Cut(filter, " ")
		if !n.showsFilter(flag, strings.Trim(quoted, "'")) {
			filters[i] = flag + " " + text.ShellWord(settings.HiddenPattern)
		}
	}
	return filters
}

func (n *Names) showsFilter(flag, value string) bool {
	switch flag {
	case "--match", "--exclude", "--family", "--row":
		return n.Pattern(value) == value
	case "--contains", "--contains-regex":
		return false // it is a part of a value
	case "--regex":
		// No segments can be told in a regular expression, but a token or an address can.
		literal := strings.ReplaceAll(value, `\`, "")
		return n.level < Redact && n.Part(literal, 0) == literal
	}
	return true
}
