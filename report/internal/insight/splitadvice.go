package insight

import (
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// EstimateSplit plans the split of a key from its row alone. KEY stands for a long name.
func EstimateSplit(key *report.Key, limits report.BigLimits, separator string) report.Split {
	const longestName = 40
	named := *key
	if len(key.Name()) > longestName {
		named.Key, named.KeyBase64 = "KEY", nil
	}
	return PlanSplit(&named, GuessSizes(key, limits), limits, separator)
}

// SplitAdvice says in one printable line how to bring a big key under the limits.
func SplitAdvice(key *report.Key, limits report.BigLimits, separator string) string {
	if remedy := Remedy(key, limits); remedy != "" {
		return remedy
	}
	plan := EstimateSplit(key, limits, separator)
	if plan.OversizedElements == 0 {
		return DescribeSplit(key.Type, &plan)
	}
	advice := fmt.Sprintf("one %s alone is %s, and could move out", text.ElementNoun(key.Type), text.Bytes(key.LargestElementBytes))
	if plan.OversizedElements > 1 {
		advice += ", as could the others over " + text.Bytes(limits.CollectionBytes)
	}
	if plan.Parts > 1 {
		advice += "; then " + DescribeSplit(key.Type, &plan)
	}
	return advice
}

// DescribeSplit says in words what parts a plan makes of a key. Only code that owns a key can look for it under other names.
func DescribeSplit(keyType string, plan *report.Split) string {
	names := plan.FirstName + " to " + plan.LastName
	switch {
	case plan.Method == report.SplitNone:
		return "only its module can split it"
	case plan.Parts <= 1:
		return "no split brings it under the limits"
	case plan.Method == report.SplitBuckets:
		return fmt.Sprintf("its author could split it into %s by hash of %s, %s", text.Counted(plan.Parts, "bucket"), text.ElementNoun(keyType), names)
	}
	length := text.Elements(plan.PerSlice, keyType)
	if keyType == "string" {
		length = text.Bytes(plan.PerSlice)
	}
	return fmt.Sprintf("its author could split it into %s of %s, %s", text.Counted(plan.Parts, "slice"), length, names)
}
