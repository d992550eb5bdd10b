package redact

import (
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/text"
)

// advice hides the names in items, and drops their sentences, which must be written again from what is left.
func (n *Names) advice(items []report.Advice) []report.Advice {
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		item.Summary, item.Condition, item.How, item.Cost = "", "", "", ""
		if n.level == Mask && item.Facts.Key != "" { // the pattern spells that key, or its start
			item.Pattern = hideIdentifiers(item.Pattern, n.identifiers(unquote(item.Facts.Key)))
		}
		item.Pattern = n.Pattern(item.Pattern)
		item.Families = slices.Clone(item.Families)
		for j := range item.Families {
			item.Families[j].Pattern = n.Pattern(item.Families[j].Pattern)
		}
		item.Families = insight.SumSavings(item.Families)
		n.facts(&item.Facts)
	}
	return items
}

func (n *Names) facts(f *report.AdviceFacts) {
	if f.Field != "" {
		f.Field = n.Part(f.Field, 0)
	}
	if group := string(unquote(f.Group)); group != "" && n.Part(group, 0) != group {
		f.Group, f.KeyHidden = text.Printable(n.Part(group, 0)), true
	}
	if shown, hidden := n.Name(unquote(f.Key)); f.Key != "" && hidden {
		f.Key, f.KeyHidden = text.Printable(shown), true
	}
}

// unquote undoes [text.Quote]. Other text, such as a name that is hidden already, stays as it is.
func unquote(word string) []byte {
	inner, isQuoted := strings.CutPrefix(word, `"`)
	name, err := text.Unescape(strings.TrimSuffix(inner, `"`))
	if !isQuoted || err != nil {
		return []byte(word)
	}
	return name
}
