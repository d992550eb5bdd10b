package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
)

// caveats tell of the parts of the policy that hold less than their author may think.
// unchecked is the first that says what could not be checked at all.
func (c *Check) caveats(keys int64) (warnings []report.Warning, unchecked string) {
	warnings = []report.Warning{}
	warn := func(code, format string, args ...any) {
		warnings = append(warnings, report.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	cannotCheck := func(code, message string) {
		warn(code, "%s", message)
		unchecked = cmp.Or(unchecked, message)
	}
	if keys == 0 {
		cannotCheck(report.WarningNoKeys, "no key was checked: "+c.whyNoKeys())
	}
	switch limited := c.hasRule(ruleMaxGrowth); {
	case limited && c.baseline == nil:
		cannotCheck("check-baseline", "growth is not checked without --baseline")
	case !limited && c.baseline != nil:
		warn("check-baseline", "--baseline has no effect, since the policy sets no limit on growth")
	case limited && !c.baseline.complete:
		warn("check-baseline", "the baseline is incomplete, so what it left out counts as growth")
	case c.familyHasRule(ruleMaxGrowth) && !c.baseline.samePolicy:
		warn("check-baseline", "the baseline was not saved with this policy's families, so it may divide keys a little differently")
	}

	isAsked := c.general.ruleSettings[ruleMaxUnevictable] != defaultRules()[ruleMaxUnevictable] || c.options.Limit.Bytes > 0 && c.options.Limit.Policy != ""
	if c.hasRule(ruleMaxUnevictable) && !c.checksEviction() && isAsked {
		cannotCheck("check-eviction", "max-unevictable is not checked without --maxmemory and --maxmemory-policy, or under a selection")
	}
	if c.hasRule(ruleMaxDumpAge) && slices.ContainsFunc(c.origins, func(o report.Origin) bool { return o.SavedAt.IsZero() }) {
		warn("check-undated", "a dump does not say when it was saved, so max-dump-age goes by its file's time, if it has one")
	}

	// Most likely * was taken for a glob's, or an earlier family takes the keys.
	unused := slices.DeleteFunc(slices.Clone(c.declared), func(f declaredFamily) bool {
		return f.counts.keys > 0 || f.Line == 0 || c.options.Owner != "" && f.Owner != c.options.Owner
	})
	if keys > 0 && len(unused) > 0 && len(c.options.Settings.Filters) == 0 {
		var others string
		if len(unused) > 1 {
			others = fmt.Sprintf(", nor in %d more of its families", len(unused)-1)
		}
		warn("check-unused", "no key is in the family on line %d of the policy%s", unused[0].Line, others)
	}
	return warnings, unchecked
}

func (c *Check) whyNoKeys() string {
	if len(c.options.Settings.Filters) > 0 {
		return "the selection takes none"
	}
	return "the input holds none"
}
