package insight

import (
	"fmt"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// estimateSplit plans the split of a key from its row alone. KEY stands for a long name.
func estimateSplit(key *report.Key, limits report.BigLimits, separator string) report.Split {
	const longestName = 40
	named := *key
	if len(key.Name()) > longestName {
		named.Key, named.KeyBase64 = "KEY", nil
	}
	return PlanSplit(&named, guessSizes(key, limits), limits, separator)
}

// SplitAdvice says in one printable line how to bring a big key under the limits.
func SplitAdvice(key *report.Key, limits report.BigLimits, separator string) string {
	if remedy := Remedy(key, limits); remedy != "" {
		return remedy
	}
	plan := estimateSplit(key, limits, separator)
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

// Remedy says in one line what suits a big key better than a split. It is empty for a key that is best split.
func Remedy(key *report.Key, limits report.BigLimits) string {
	switch {
	case key.Type == "string":
		return stringRemedy(key)
	case key.Library != "" && key.Type == "list": // the lists of known libraries hold jobs that wait
		return "it is a queue of " + key.Library + ", and cannot be split or trimmed: its workers have fallen behind"
	case key.Library != "":
		return "it cannot be split, since " + key.Library + " finds it by name: have that library keep less in it"
	case moduleRemedies[key.Type] != "":
		return moduleRemedies[key.Type]
	case key.LargestElementBytes > limits.CollectionBytes: // no cap helps until that element has moved out
	case key.Type == "stream":
		return "if nobody needs its old entries, its author can cap it with XADD MAXLEN"
	case key.Type == "list":
		return "if it is a queue, its consumers have fallen behind; if it is a log, its author can cap it"
	}
	return ""
}

const filterRemedy = "its size follows from the capacity that it was reserved with: rdblens show tells how full it is"

var moduleRemedies = map[string]string{
	"ReJSON-RL": "read it by path; its author could move its largest path, which rdblens show names, into keys of its own",
	"TSDB-TYPE": "read it by range; if nobody needs its old samples, its author can cap it with TS.ALTER RETENTION",
	"MBbloom--": filterRemedy, "MBbloomCF": filterRemedy, "bloomfltr": filterRemedy,
}

func stringRemedy(key *report.Key) string {
	switch key.Format {
	case report.FormatHyperLogLog:
		return "leave it: a HyperLogLog never grows past 12 KiB"
	case report.FormatGzip, report.FormatZlib, report.FormatZstd, report.FormatLZ4, report.FormatSnappy:
		return "it is compressed already: store less in it, or keep it outside the server"
	case report.FormatJSON:
		return "its author could compress it, or leave out the paths that readers do not need"
	case report.FormatBinary:
		if key.Library == "" {
			return "" // slices suit a bitmap, or a file that is read by ranges
		}
	case "", report.FormatMixed: // it may be a bitmap or a HyperLogLog, which must not be compressed
		return "what would shrink it depends on its format, which rdblens show tells"
	default:
	}
	return "its author could compress it, or store less in it"
}
