package advice

import (
	"maps"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/values"
)

// savedAdvice is what saved reports bring. They have no samples, so their results are added up.
type savedAdvice struct {
	items  []report.Advice
	values map[report.Pattern]savedValues
	// lacksUpgrade says that a shard did not price one. Its keys may grow by more than the others' shrink.
	lacksUpgrade bool
}

type savedValues struct {
	values     *report.Values
	valueBytes int64
}

func (v savedValues) plus(other savedValues) savedValues {
	return savedValues{values.Blend(v.values, v.valueBytes, other.values, other.valueBytes), v.valueBytes + other.valueBytes}
}

func (s *savedAdvice) add(r *report.Report) {
	ranked := *r
	ranked.Advice = slices.Clone(r.Advice)
	insight.RankAdvice(&ranked) // only its own report tells whether an older release's item may lose data
	s.items = insight.JoinAdvice(append(s.items, ranked.Advice...))
	s.lacksUpgrade = s.lacksUpgrade || !slices.ContainsFunc(r.Advice, isUpgrade)
	for _, f := range r.Families {
		s.values[f.Pattern] = s.values[f.Pattern].plus(savedValues{f.Values, f.ValueBytes})
	}
}

func (s *savedAdvice) merge(other *savedAdvice) {
	s.items = insight.JoinAdvice(append(s.items, other.items...))
	s.lacksUpgrade = s.lacksUpgrade || other.lacksUpgrade
	for pattern, v := range other.values {
		s.values[pattern] = s.values[pattern].plus(v)
	}
}

// rowOfPattern returns the row that a saved family is counted in, or -1. Where shards
// together have folded it into a broader row, its pattern is like a name of that row.
func (p *pricing) rowOfPattern(pattern report.Pattern) int {
	if row, ok := p.rows[pattern]; ok {
		return row
	}
	return p.RowOf(keyname.AsName(pattern))
}

// savedItems returns the saved items, under the patterns that their families have now.
func (p *pricing) savedItems() []report.Advice {
	present := func(pattern report.Pattern) report.Pattern {
		if row := p.rowOfPattern(pattern); row >= 0 {
			return p.report.Families[row].Pattern
		}
		return pattern
	}
	items := slices.Clone(p.saved.items)
	for i := range items {
		item := &items[i]
		item.Families = slices.Clone(item.Families)
		for j := range item.Families {
			item.Families[j].Pattern = present(item.Families[j].Pattern)
		}
		if item.Facts.Key == "" && item.Kind != report.AdviceUpgrade {
			item.Pattern = present(item.Pattern)
		}
	}
	return items
}

func (p *pricing) addSavedValues() {
	byRow := map[int]savedValues{}
	for _, pattern := range slices.Sorted(maps.Keys(p.saved.values)) {
		row := p.rowOfPattern(pattern)
		byRow[row] = byRow[row].plus(p.saved.values[pattern])
	}
	for row := range p.report.Families {
		f, saved := &p.report.Families[row], byRow[row]
		f.Values = saved.plus(savedValues{f.Values, f.ValueBytes - saved.valueBytes}).values
	}
}
