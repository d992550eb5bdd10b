package policy

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/family"
	"github.com/rdblens/rdblens/report/internal/library"
)

// A checkedFamily is a family once every key is in.
type checkedFamily struct {
	report.Family
	declared *declaredFamily // nil if the policy does not name it
	rules    *keyRules
	counts   counts
	examples [keyRuleCount][]example
}

// owner is empty unless the policy gives the family one of its own.
func (f *checkedFamily) owner() string {
	if f.declared == nil {
		return ""
	}
	return f.declared.Owner
}

// families returns the policy's families in order, and then those of all other keys.
// familyOf finds the one that counted a key, or returns nil.
func (c *Check) families() (families []checkedFamily, familyOf func(name []byte) *checkedFamily) {
	result := c.discovered.Result(false)
	families = append(c.declaredFamilies(), c.discoveredFamilies(result)...)
	familyOf = func(name []byte) *checkedFamily {
		if number := c.matcher.First(name); number >= 0 {
			return &families[number]
		}
		if row := result.RowOf(name); row >= 0 { // a name that was cut may have none
			return &families[len(c.declared)+row]
		}
		return nil
	}
	libraries := library.Detect(rowsOf(families))
	for i := range families {
		f := &families[i]
		if f.Keys == 0 {
			continue
		}
		layout := libraries.OfFamily(&f.Family)
		if layout != nil {
			f.Library = string(layout.Library)
		}
		for r := range keyRuleCount {
			if namingRules.Has(r) && c.excusesNames(layout) {
				f.counts.offenders[r] = 0
			}
		}
	}
	return families, familyOf
}

func (c *Check) declaredFamilies() []checkedFamily {
	families := make([]checkedFamily, len(c.declared))
	for i := range c.declared {
		f := &c.declared[i]
		row := report.Family{Pattern: f.Pattern, Types: f.counts.typeNames(), Stats: report.Stats{Keys: f.counts.keys}}
		families[i] = checkedFamily{Family: row, declared: f, rules: f.rules, counts: f.counts}
	}
	for r := range keyRuleCount {
		for _, e := range c.declaredExamples.Of(r) {
			families[e.Bucket].examples[r] = append(families[e.Bucket].examples[r], e)
		}
	}
	return families
}

func (c *Check) discoveredFamilies(result *family.Result[discoveredSums]) []checkedFamily {
	families := make([]checkedFamily, len(result.Families))
	for i, row := range result.Families {
		sums := counts{keys: row.Keys, memory: row.MemoryBytes, offenders: result.Payloads[i].offenders}
		if !hasCapitalInWord(row.Pattern) {
			sums.offenders[ruleKeyLowercase] = 0
		}
		families[i] = checkedFamily{Family: row, rules: c.general, counts: sums}
	}
	for r := range keyRuleCount {
		for _, e := range c.discoveredExamples.Of(r) {
			if row := result.RowOf(e.Name()); row >= 0 {
				families[row].examples[r] = append(families[row].examples[r], e)
			}
		}
	}
	return families
}

// rowsOf returns the families that have keys, as a report would have them.
func rowsOf(families []checkedFamily) (rows []report.Family) {
	for i := range families {
		if families[i].Keys > 0 {
			rows = append(rows, families[i].Family)
		}
	}
	return rows
}

func total(families []checkedFamily) (whole counts) {
	for i := range families {
		whole.add(&families[i].counts)
	}
	return whole
}
