package insight

import "github.com/rdblens/rdblens/report"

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
