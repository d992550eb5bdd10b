package family

import (
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
)

// savedRows are the families of one saved report, which come back as they were saved.
type savedRows[P any] struct {
	families []report.Family
	payloads []P
}

// savedTopShare stands in for what a saved report does not tell.
const savedTopShare = 0.01

// AddFamilies adds the rows of a saved report that was made with the same options.
// The function payload, which may be nil, reads a row's payload.
func (t *Table[P]) AddFamilies(families []report.Family, payload func(*report.Family) P) error {
	other, err := NewTable(t.options, t.mergePayload)
	if err != nil {
		return err
	}
	other.saved = &savedRows[P]{slices.Clone(families), make([]P, len(families))}
	for i := range families {
		f := &families[i]
		if payload != nil {
			other.saved.payloads[i] = payload(f)
		}
		keys := sum[P]{other.saved.payloads[i], statsOf(f)}
		if group := slices.Index(t.options.Groups, f.Pattern); group >= 0 {
			other.merge(&other.groups[group], &keys)
			continue
		}
		pattern, err := keyname.CompilePattern(f.Pattern, t.options.Separator)
		if err != nil {
			return err
		}
		keys.spanning = pattern.Spanning()
		r := row[P]{shape: pattern.Shape(f.FoldedSegments), sum: keys}
		if keyname.IsFolded(string(r.shape)) {
			r.topShare = savedTopShare
		}
		other.add(&r)
	}
	t.Merge(other)
	return nil
}

func statsOf(f *report.Family) keyStats {
	s := keyStats{Stats: f.Stats, largest: f.LargestKeyBytes, approximate: f.Approximate}
	for typ := range parser.Type(parser.TypeCount) {
		if slices.Contains(f.Types, typ.String()) {
			s.types |= 1 << typ
		}
	}
	return s
}
