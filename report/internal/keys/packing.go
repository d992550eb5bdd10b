package keys

import (
	"fmt"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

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
