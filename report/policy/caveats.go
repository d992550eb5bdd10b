package policy

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/redact"
)

// caveats tell of the parts of the policy that hold less than their author may think.
func (c *Check) caveats(keys int64, names *redact.Names) []report.Warning {
	warnings := []report.Warning{}
	warn := func(code, format string, args ...any) {
		warnings = append(warnings, report.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if keys == 0 {
		warn(report.WarningNoKeys, "no key was checked: %s", c.whyNoKeys())
	}
	switch limited := c.hasRule(ruleMaxGrowth); {
	case limited && c.baseline == nil:
		warn("check-baseline", "growth is not checked without --baseline")
	case !limited && c.baseline != nil:
		warn("check-baseline", "--baseline has no effect, since the policy sets no limit on growth")
	case limited && !c.baseline.complete:
		warn("check-baseline", "the baseline is incomplete, so what it left out counts as growth")
	case c.familyHasRule(ruleMaxGrowth) && !c.baseline.samePolicy:
		warn("check-baseline", "the baseline was not saved with this policy's families, so it may divide keys a little differently")
	}

	if c.hasRule(ruleMaxDumpAge) && slices.ContainsFunc(c.origins, func(o report.Origin) bool { return o.SavedAt.IsZero() }) {
		warn("check-undated", "a dump does not say when it was saved, so max-dump-age goes by its file's time, if it has one")
	}

	// Most likely * was taken for a glob's, or an earlier family takes the keys.
	unused := slices.DeleteFunc(slices.Clone(c.declared), func(f declaredFamily) bool {
		return f.counts.keys > 0 || c.options.Owner != "" && f.Owner != c.options.Owner
	})
	if keys > 0 && len(unused) > 0 && len(c.options.Filters) == 0 {
		var others string
		if len(unused) > 1 {
			others = fmt.Sprintf(", nor in %d more of its families", len(unused)-1)
		}
		warn("check-unused", "no key is in the family %#q on line %d of the policy%s", names.Pattern(unused[0].Pattern), unused[0].Line, others)
	}
	return warnings
}

func (c *Check) whyNoKeys() string {
	if len(c.options.Filters) > 0 {
		return "the selection takes none"
	}
	return "the input holds none"
}
